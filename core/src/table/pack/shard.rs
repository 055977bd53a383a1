//! How the entries of a table are divided into *shards*, which are fetched one at a time.
//!
//! An entry's shard follows from the mover's men alone. The other side made the last move, so a
//! search meets many stored positions that differ only in its men, and those lie together.

use super::ribbon::split_mix;
use crate::Subspace;
use crate::game::PointSet;
use crate::table::index::Index;

/// A table has a shard for every so many entries. In version 1 those are the shard's entries.
pub const SHARD: u64 = 1 << 18;

pub fn shard_count(index: &Index, subspace: Subspace) -> usize {
    index.len(subspace).div_ceil(SHARD) as usize
}

/// Which of `count` shards has the entries with these men of the mover's.
#[inline]
pub fn shard_of(index: &Index, count: usize, mover: PointSet) -> usize {
    let hash = split_mix(index.group.least_image(mover).bits().into(), 1);
    (((hash >> 32) * count as u64) >> 32) as usize
}
