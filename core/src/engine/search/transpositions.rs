//! The transposition table, which the threads share without locks.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::game::Ban;
use crate::{Error, Position, Result};

/// Searches this shallow take less time than a read from main memory, so they have a part of the
/// table to themselves that is small enough to stay in the processor's cache.
const NEAR_DEPTH: u8 = 4;
const NEAR_BUCKETS: usize = 8192;

/// A hash of a position, whatever the colour of its mover.
#[inline]
pub fn key(position: &Position) -> u64 {
    let men = u64::from(position.mover().bits()) << 32 | u64::from(position.other().bits());
    let hands = u64::from(position.mover_hand()) << 8 | u64::from(position.other_hand());
    let hands = if position.has_ban() { hands | bans(position) << 16 } else { hands };
    let mix = |word: u64, odd: u64| (word ^ word >> 32).wrapping_mul(odd);
    let key = mix(men.wrapping_mul(0x9e37_79b9_7f4a_7c15), 0xd6e8_feb8_6659_fd93);
    (key ^ key >> 32).wrapping_add((hands + 1).wrapping_mul(0xa076_1d64_78bd_642f))
}

/// Both sides' bans as one number.
#[cold]
fn bans(position: &Position) -> u64 {
    let number = |ban: Ban| 1 << 10 | ban.from.index() << 5 | ban.to.index();
    let [mover, other] =
        [position.mover_ban(), position.other_ban()].map(|ban| ban.map_or(0, number));
    (mover << 11 | other) as u64
}

/// What a search learned of a position.
#[derive(Clone, Copy)]
pub struct Finding {
    /// The best move's code.
    pub mv: u32,
    pub score: i32,
    pub depth: u8,
    /// The true score is at least `score`.
    pub at_least: bool,
    /// The true score is at most `score`.
    pub at_most: bool,
}

/// One entry.
#[derive(Debug, Default)]
struct Slot {
    /// The key XOR the data, so that a torn write matches no key.
    check: AtomicU64,
    /// From the low bit up: 16 bits of score, 8 of depth, 8 of age, 2 of bounds, and the move.
    data: AtomicU64,
}

/// The first slot keeps the deepest entry of this search, and the second the latest.
#[derive(Debug, Default)]
#[repr(align(32))]
struct Bucket([Slot; 2]);

#[derive(Debug, Default)]
pub struct Transpositions {
    buckets: Vec<Bucket>,
    age: u8,
}

impl Transpositions {
    /// Readies the table for a search. It grows to `bytes`, and then starts empty.
    pub fn prepare(&mut self, bytes: usize) -> Result<()> {
        let buckets = (bytes / size_of::<Bucket>()).max(1);
        if buckets > self.buckets.len() {
            self.buckets = Vec::new();
            self.buckets.try_reserve_exact(buckets).map_err(|_| {
                Error::TooLarge(format!("there is no room for a hash table of {} MiB", bytes >> 20))
            })?;
            self.buckets.resize_with(buckets, Bucket::default);
        }
        self.age = self.age.wrapping_add(1);
        Ok(())
    }

    pub fn clear(&mut self) {
        self.buckets.fill_with(Bucket::default);
        self.age = 0;
    }

    #[inline(always)]
    fn slots(&self, key: u64, depth: u8) -> &[Slot; 2] {
        let all = self.buckets.len();
        let near = NEAR_BUCKETS.min(self.buckets.len() / 2);
        let (first, count) = if depth <= NEAR_DEPTH { (0, near) } else { (near, all - near) };
        &self.buckets[first + ((u128::from(key) * count as u128) >> 64) as usize].0
    }

    /// What is known of a position that is about to be searched to `depth`.
    #[inline(always)]
    pub fn get(&self, key: u64, depth: u8) -> Option<Finding> {
        let found = self.find(key, depth);
        if found.is_none() && depth > NEAR_DEPTH { self.find(key, 0) } else { found }
    }

    #[inline(always)]
    fn find(&self, key: u64, depth: u8) -> Option<Finding> {
        self.slots(key, depth).iter().find_map(|slot| {
            let data = slot.data.load(Relaxed);
            (slot.check.load(Relaxed) ^ data == key).then_some(Finding {
                score: i32::from(data as i16),
                depth: (data >> 16) as u8,
                at_least: data >> 32 & 1 == 1,
                at_most: data >> 33 & 1 == 1,
                mv: (data >> 34) as u32,
            })
        })
    }

    #[inline]
    pub fn put(&self, key: u64, entry: Finding) {
        let data = u64::from(entry.score as u16)
            | u64::from(entry.depth) << 16
            | u64::from(self.age) << 24
            | u64::from(entry.at_least) << 32
            | u64::from(entry.at_most) << 33
            | u64::from(entry.mv) << 34;
        let [deepest, latest] = self.slots(key, entry.depth);
        let old = deepest.data.load(Relaxed);
        let replace = (deepest.check.load(Relaxed) ^ old == key)
            | (entry.depth >= (old >> 16) as u8)
            | ((old >> 24) as u8 != self.age);
        let slot = if replace { deepest } else { latest };
        slot.check.store(key ^ data, Relaxed);
        slot.data.store(data, Relaxed);
    }
}
