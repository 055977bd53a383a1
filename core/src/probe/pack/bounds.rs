//! What the searches of a pack have found, shared between them and between threads.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// As many plies as the rules allow.
pub(super) const ANY: u16 = u16::MAX - 1;
/// More than that.
pub(super) const NEVER: u16 = u16::MAX;

/// Keys have at most so many bits.
pub(super) const KEY_BITS: u32 = 61;
/// A slot has the two bounds in so many bits each, after a part of its key.
const BOUND_BITS: u32 = 9;
const BOUND_MASK: u64 = (1 << BOUND_BITS) - 1;
const TAG_BITS: u32 = 64 - 2 * BOUND_BITS;
/// The number of a slot is the rest of the key, so no two keys are ever taken for each other.
const LEAST_SLOTS: usize = 1 << (KEY_BITS - TAG_BITS);
/// The codes of [`ANY`] and [`NEVER`]. Those below stand for themselves.
const ANY_CODE: u16 = BOUND_MASK as u16 - 1;
const NEVER_CODE: u16 = BOUND_MASK as u16;

/// What is known of the wait with which one side wins a position. It is [`NEVER`] if it does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bounds {
    pub least: u16,
    pub most: u16,
}

impl Bounds {
    pub const UNKNOWN: Self = Self { least: 0, most: NEVER };

    /// Whether the wait is at most so many plies, if they tell.
    #[inline(always)]
    pub fn is_within(self, plies: u16) -> Option<bool> {
        if plies < self.least { Some(false) } else { (plies >= self.most).then_some(true) }
    }

    /// Takes in whether the wait is at most so many plies.
    #[inline(always)]
    pub fn learn(&mut self, plies: u16, is_within: bool) {
        if is_within {
            self.most = self.most.min(plies);
        } else {
            self.least = self.least.max(plies + 1);
        }
    }

    /// A bound that does not fit is loosened. [`Bounds::UNKNOWN`] is 0, as a new slot is.
    fn to_bits(self) -> u64 {
        let code = |bound: u16| if bound == NEVER { NEVER_CODE } else { bound.min(ANY_CODE) };
        u64::from(code(self.least)) << BOUND_BITS | u64::from(NEVER_CODE - code(self.most))
    }

    fn from_bits(bits: u64) -> Self {
        let least = match (bits >> BOUND_BITS & BOUND_MASK) as u16 {
            NEVER_CODE => NEVER,
            least => least,
        };
        let most = match NEVER_CODE - (bits & BOUND_MASK) as u16 {
            NEVER_CODE => NEVER,
            ANY_CODE => ANY,
            most => most,
        };
        Self { least, most }
    }
}

pub(super) struct BoundsCache(Box<[AtomicU64]>);

impl BoundsCache {
    /// The memory is not touched until it is used. If it cannot be had, the cache is smaller.
    pub fn new(bytes: usize) -> Self {
        let slots = (bytes / size_of::<AtomicU64>()).max(LEAST_SLOTS);
        let slots = bytemuck::try_zeroed_slice_box(1 << slots.ilog2());
        slots.map_or_else(|()| Self::new(bytes / 2), Self)
    }

    /// A key's slot, and the tag that tells it from the others of that slot.
    #[inline(always)]
    fn find(&self, key: u64) -> (&AtomicU64, u64) {
        // An odd factor maps the keys one to one.
        let mixed = key.wrapping_mul(0x9e37_79b9_7f4a_7c15) % (1 << KEY_BITS);
        let slot = mixed >> (KEY_BITS - self.0.len().ilog2());
        (&self.0[slot as usize], mixed % (1 << TAG_BITS))
    }

    #[inline(always)]
    pub fn get(&self, key: u64) -> Bounds {
        let (slot, tag) = self.find(key);
        let bits = slot.load(Relaxed);
        if bits >> (2 * BOUND_BITS) == tag { Bounds::from_bits(bits) } else { Bounds::UNKNOWN }
    }

    #[inline(always)]
    pub fn insert(&self, key: u64, bounds: Bounds) {
        let (slot, tag) = self.find(key);
        slot.store(tag << (2 * BOUND_BITS) | bounds.to_bits(), Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kept_bounds_are_never_tighter_and_short_ones_are_exact() {
        let cache = BoundsCache::new(0);
        let all = [0, 1, 188, 509, 510, 511, 600, ANY, NEVER];
        for (least, most) in all.into_iter().flat_map(|least| all.map(|most| (least, most))) {
            cache.insert(7, Bounds { least, most });
            let kept = cache.get(7);
            assert!(kept.least <= least && kept.most >= most, "{least}, {most}");
            assert!(kept.least == least || (511..NEVER).contains(&least));
            assert!(kept.most == most || (510..ANY).contains(&most));
        }
    }

    #[test]
    fn a_slot_answers_only_for_its_last_key() {
        let cache = BoundsCache::new(0);
        let keys = (0..4 * LEAST_SLOTS as u64).map(|number| number << 43 | number);
        let bounds = |key: u64| Bounds { least: (key % 499) as u16, most: ANY };
        keys.clone().for_each(|key| cache.insert(key, bounds(key)));
        let kept = Vec::from_iter(keys.filter(|&key| cache.get(key) != Bounds::UNKNOWN));
        assert!(kept.len() > LEAST_SLOTS / 2 && kept.len() <= LEAST_SLOTS);
        assert!(kept.iter().all(|&key| cache.get(key) == bounds(key)));
    }
}
