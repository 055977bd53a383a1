//! The transposition table. An entry holds its whole position, so no two can be mistaken.

use std::cmp::Reverse;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::images::Images;
use crate::game::{MAX_POINTS, Outcome, Position, Subspace};
use crate::index::Index;
use crate::memory::available_memory;
use crate::{Error, Result};

const WAYS: usize = 8;
const MOST_BYTES: u64 = 128 << 20;
const PAGE_BYTES: usize = 4096;
/// From the top, an entry has the stage, the arrangement's number, and these bits for what is known.
const FACT_BITS: u32 = 4;
/// There are fewer than 3³² arrangements.
const NUMBER_BITS: u32 = 51;

/// A position up to symmetry.
#[derive(Clone, Copy)]
pub(super) struct Key(u64);

pub(super) struct Bounds {
    slots: Box<[AtomicU64]>,
    /// The first slot that starts a cache line. A bucket is one line.
    first: usize,
    /// By the mover's hand and the other's, a *stage*: a number that rises as the hands empty. A search
    /// has fewer than 400 pairs of hands.
    stages: [[u16; MAX_POINTS]; MAX_POINTS],
}

/// The bit for "the mover gets this goal or better", or for the opposite.
fn fact(goal: Outcome, reached: bool) -> u64 {
    1 << (2 * u32::from(goal == Outcome::Win) + u32::from(reached))
}

impl Bounds {
    /// A table for a search that starts in `root`.
    pub fn new(index: &Index, root: Subspace) -> Result<Self> {
        let most = root.mover_total().max(root.turned().mover_total()) as u8;
        let boards = (0..=most).flat_map(|a| (0..=most).map(move |b| Subspace::new(a, b, 0, 0)));
        let total: u64 = boards.map(|board| index.len(board)).sum();
        let nodes = total.min(64u64.saturating_mul(3u64.saturating_pow(root.in_hand() as u32)));
        let bytes = nodes.saturating_mul(8).min(MOST_BYTES).min(available_memory() / 4);
        let count = (bytes as usize / 8).next_multiple_of(WAYS) + 2 * WAYS;
        let slots: Box<[AtomicU64]> = bytemuck::try_zeroed_slice_box(count)
            .map_err(|()| Error::TooLarge("out of memory for the search".into()))?;
        // A fresh page that is read before it is written costs two faults, and stops every thread.
        for slot in slots.iter().step_by(PAGE_BYTES / 8) {
            slot.store(0, Relaxed);
        }
        let first = slots.as_ptr().addr().wrapping_neg() / 8 % WAYS;
        Ok(Self { first, slots, stages: stages(root) })
    }

    /// `None` for a position with a ban, which is not kept.
    #[inline(always)]
    pub fn key(&self, position: &Position, images: &Images) -> Option<Key> {
        let stage =
            self.stages[usize::from(position.mover_hand())][usize::from(position.other_hand())];
        let key = Key((u64::from(stage) << NUMBER_BITS | images.number()) << FACT_BITS);
        (!position.has_ban()).then_some(key)
    }

    #[inline(always)]
    fn bucket(&self, key: Key) -> &[AtomicU64; WAYS] {
        let buckets = self.slots[self.first..].as_chunks().0;
        let hash = (key.0 ^ key.0 >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        &buckets[((u128::from(hash) * buckets.len() as u128) >> 64) as usize]
    }

    /// Reads these keys' buckets in one go, so that the waits for memory overlap.
    #[inline(always)]
    pub fn touch(&self, keys: impl Iterator<Item = Key>) {
        std::hint::black_box(keys.fold(0, |all, key| all | self.bucket(key)[0].load(Relaxed)));
    }

    #[inline(always)]
    pub fn reaches(&self, key: Key, goal: Outcome) -> Option<bool> {
        let mut facts = 0;
        for slot in self.bucket(key) {
            let differing = slot.load(Relaxed) ^ key.0;
            facts |= std::hint::select_unpredictable(differing >> FACT_BITS == 0, differing, 0);
        }
        [true, false].into_iter().find(|&reached| facts & fact(goal, reached) != 0)
    }

    /// A race between threads can lose a fact, but never make one up.
    #[inline]
    pub fn learn(&self, key: Key, goal: Outcome, reached: bool) {
        // A win is also a draw or better, and a loss is also no win.
        let implied = fact(if reached { Outcome::Draw } else { Outcome::Win }, reached);
        let slots = self.bucket(key).iter().map(|slot| (slot, slot.load(Relaxed)));
        let same = |entry: u64| (entry ^ key.0) >> FACT_BITS == 0;
        // Its own slot, or else an empty one, or else the deepest, which is the cheapest to redo.
        if let Some((slot, old)) = slots.max_by_key(|&(_, old)| (same(old), old.wrapping_sub(1))) {
            let known = if same(old) { old } else { key.0 };
            slot.store(known | fact(goal, reached) | implied, Relaxed);
        }
    }
}

fn stages(root: Subspace) -> [[u16; MAX_POINTS]; MAX_POINTS] {
    let mut pairs = Vec::new();
    for own in 0..=usize::from(root.mover_hand) {
        for other in 0..=usize::from(root.other_hand) {
            pairs.extend([(own, other), (other, own)]);
        }
    }
    pairs.sort_by_key(|&(mover, other)| (Reverse(mover + other), mover));
    pairs.dedup();
    let mut stages = [[0; MAX_POINTS]; MAX_POINTS];
    for (stage, (mover, other)) in (0..).zip(pairs) {
        stages[mover][other] = stage;
    }
    stages
}
