//! The cache of decompressed outcome blocks.
//!
//! A hit takes no lock and writes nothing, so threads never contend for it. Each slot is a
//! sequence lock: a reader that sees its tag change treats what it read as a miss.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, fence};

use crate::table::OUTCOME_BLOCK;

pub(super) const BLOCK_BYTES: usize = OUTCOME_BLOCK / 4;
const WORDS: usize = BLOCK_BYTES / 8;
/// The slots that a block may take.
const WAYS: usize = 8;
/// A tag is a block's key, and then this many bits that count the blocks the slot has held.
const COUNT_BITS: u32 = 24;
const COUNT: u64 = (1 << COUNT_BITS) - 1;
/// The key of a slot that is being filled. Blocks' keys are below it, and above 0.
const BUSY: u64 = u64::MAX >> COUNT_BITS;

/// Spreads keys over so many slots.
#[inline(always)]
pub(super) fn slot_of(key: u64, slots: usize) -> usize {
    let hash = key.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((u128::from(hash) * slots as u128) >> 64) as usize
}

pub(super) struct BlockCache {
    tags: Box<[[AtomicU64; WAYS]]>,
    /// By way, then by set, so that a cache that is little used touches few pages.
    blocks: Box<[[AtomicU64; WORDS]]>,
}

impl BlockCache {
    /// The memory is not touched until it is used. If it cannot be had, the cache is smaller.
    pub fn new(bytes: usize) -> Self {
        let sets = (bytes / BLOCK_BYTES / WAYS).max(1);
        match (bytemuck::try_zeroed_slice_box(sets), bytemuck::try_zeroed_slice_box(sets * WAYS)) {
            (Ok(tags), Ok(blocks)) => Self { tags, blocks },
            _ => Self::new(bytes / 2),
        }
    }

    /// One byte of a block, if the block is here.
    #[inline(always)]
    pub fn byte(&self, key: u64, at: usize) -> Option<u8> {
        self.read(key, |words| (words[at / 8 % WORDS].load(Relaxed) >> (at % 8 * 8)) as u8)
    }

    /// A whole block, if it is here.
    pub fn block(&self, key: u64) -> Option<[u8; BLOCK_BYTES]> {
        self.read(key, |words| bytemuck::cast(words.each_ref().map(|w| w.load(Relaxed).to_le())))
    }

    #[inline(always)]
    fn read<T>(&self, key: u64, copy: impl FnOnce(&[AtomicU64; WORDS]) -> T) -> Option<T> {
        let set = slot_of(key, self.tags.len());
        let tags = &self.tags[set];
        // All ways are compared, because a branch on the way would be mispredicted.
        let holds = |way: usize| tags[way].load(Relaxed) >> COUNT_BITS == key;
        let way = (1..WAYS)
            .fold(0, |found, way| std::hint::select_unpredictable(holds(way), way, found))
            % WAYS;
        let tag = tags[way].load(Acquire);
        if tag >> COUNT_BITS != key {
            return None;
        }
        let found = copy(&self.blocks[way * self.tags.len() + set]);
        fence(Acquire);
        (tags[way].load(Relaxed) == tag).then_some(found)
    }

    /// Replaces the oldest block of its set, unless another thread is doing so.
    pub fn insert(&self, key: u64, block: &[u8; BLOCK_BYTES]) {
        let set = slot_of(key, self.tags.len());
        let tags = self.tags[set].each_ref().map(|tag| tag.load(Relaxed));
        let way = tags.iter().map(|tag| tag & COUNT).sum::<u64>() as usize % WAYS;
        let tag = &self.tags[set][way];
        let old = tags[way];
        if key >= BUSY
            || old >> COUNT_BITS == BUSY
            || tags.iter().any(|tag| tag >> COUNT_BITS == key)
            || tag.compare_exchange(old, old | !COUNT, Acquire, Relaxed).is_err()
        {
            return;
        }
        fence(Release);
        for (word, &bytes) in
            self.blocks[way * self.tags.len() + set].iter().zip(block.as_chunks().0)
        {
            word.store(u64::from_le_bytes(bytes), Relaxed);
        }
        tag.store(key << COUNT_BITS | old.wrapping_add(1) & COUNT, Release);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn readers_never_see_another_block() {
        let cache = BlockCache::new(0);
        let hits: usize = std::thread::scope(|scope| {
            let work = |start: u64| {
                let cache = &cache;
                scope.spawn(move || {
                    let probe = |&round: &u64| {
                        let key = 1 + (round / 2 + start) % 13;
                        let found = cache.byte(key, round as usize % BLOCK_BYTES);
                        assert!(found.is_none_or(|byte| byte == key as u8));
                        cache.insert(key, &[key as u8; BLOCK_BYTES]);
                        found.is_some()
                    };
                    (0..100_000).filter(probe).count()
                })
            };
            [0, 2, 5].map(work).into_iter().map(|thread| thread.join().unwrap()).sum()
        });
        assert!(hits > 0);
    }
}
