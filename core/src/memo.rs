//! Values that are costly to make, and are kept once made.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Mutex, PoisonError};

pub struct Memo<K, V>(Mutex<HashMap<K, V>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    /// Two threads may both make a value; neither waits for the other.
    pub fn get(&self, key: K, make: impl FnOnce() -> V) -> V {
        let map = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = map().get(&key).cloned();
        known.unwrap_or_else(|| {
            let value = make();
            map().entry(key).or_insert(value).clone()
        })
    }
}
