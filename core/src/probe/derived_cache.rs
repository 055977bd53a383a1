//! The cache of derived outcomes, which have no block to be cached.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::cache::slot_of;
use crate::game::Outcome;
use crate::table::{Span, code};

/// Each slot is an entry's key, which is above 0, and then the two bits of its outcome.
pub(crate) struct DerivedCache(Box<[AtomicU64]>);

impl DerivedCache {
    /// The memory is not touched until it is used. If it cannot be had, the cache is smaller.
    pub fn new(bytes: usize) -> Self {
        let slots = bytemuck::try_zeroed_slice_box((bytes / size_of::<AtomicU64>()).max(1));
        slots.map_or_else(|()| Self::new(bytes / 2), Self)
    }

    #[inline(always)]
    pub fn get(&self, key: u64) -> Option<Outcome> {
        let slot = self.0[slot_of(key, self.0.len())].load(Relaxed);
        (slot >> 2 == key).then(|| Span::outcome_in(slot as u8, 0))
    }

    pub fn insert(&self, key: u64, outcome: Outcome) {
        self.0[slot_of(key, self.0.len())].store(key << 2 | u64::from(code(outcome)), Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slot_answers_only_for_its_last_key() {
        let cache = DerivedCache::new(0);
        assert_eq!(cache.get(1), None);
        for (key, outcome) in (1..).zip([Outcome::Loss, Outcome::Draw, Outcome::Win]) {
            cache.insert(key, outcome);
            assert_eq!([cache.get(key), cache.get(key + 1)], [Some(outcome), None]);
        }
        assert_eq!(cache.get(1), None);
    }
}
