//! Solved sheets that are kept in memory for the units that will need them.

use std::any::Any;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::cell::Cell;
use super::sheet::Sheet;
use crate::game::Subspace;

struct Cached {
    /// The places in the build of the units that have yet to read it, in order.
    users: Vec<usize>,
    sheet: Option<Arc<dyn Any + Send + Sync>>,
}

pub(crate) struct SheetCache(Mutex<HashMap<Subspace, Cached>>);

impl SheetCache {
    /// `readers` has, for each input, the places of the units that read it.
    pub fn new(readers: HashMap<Subspace, Vec<usize>>) -> Self {
        let unmade = |(input, users)| (input, Cached { users, sheet: None });
        Self(Mutex::new(readers.into_iter().map(unmade).collect()))
    }

    fn items(&self) -> MutexGuard<'_, HashMap<Subspace, Cached>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get<C: Cell>(&self, subspace: Subspace) -> Option<Arc<Sheet<C>>> {
        self.items().get(&subspace)?.sheet.clone()?.downcast().ok()
    }

    /// Keeps a sheet that `user` has made or read, if any other unit is still to read it.
    pub fn offer<C: Cell>(&self, sheet: &Arc<Sheet<C>>, user: usize) {
        if let Some(item) = self.items().get_mut(&sheet.grid().subspace) {
            item.users.retain(|&other| other != user);
            item.sheet = (!item.users.is_empty()).then(|| sheet.clone() as _);
        }
    }

    /// Drops the idle sheet that is needed last, if there is one.
    pub fn release(&self) -> bool {
        let mut items = self.items();
        let idle = items
            .values_mut()
            .filter(|item| item.sheet.as_ref().is_some_and(|s| Arc::strong_count(s) == 1));
        idle.max_by_key(|item| item.users.first().copied())
            .and_then(|item| item.sheet.take())
            .is_some()
    }
}
