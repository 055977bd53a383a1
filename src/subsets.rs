//! Numbering the ways to put so many men on some points.
//!
//! The points are taken in a given order, and a set of them is first read as a *code*, with a bit for
//! each. Its *rank* is the place of that code among all with as many bits set:
//!
//! | Two men on a1, d1, g1 and d2 | a1 d1 | a1 g1 | d1 g1 | a1 d2 | d1 d2 | g1 d2 |
//! |---|---|---|---|---|---|---|
//! | Code | 0011 | 0101 | 0110 | 1001 | 1010 | 1100 |
//! | Rank | 0 | 1 | 2 | 3 | 4 | 5 |
//!
//! So two symmetric sets have one rank, if the points are taken in symmetric orders.

use std::sync::Arc;

use morris_tb_core::internal::{Memo, choose};

use crate::game::{MAX_POINTS, Point, PointSet};

/// All codes of one length that have so many bits set.
pub(crate) struct Subsets {
    /// By rank.
    codes: Vec<u32>,
    /// A rank is the sum of what the low bits and the high bits of its code add.
    low: Vec<u32>,
    high: Vec<u32>,
    low_bits: usize,
}

impl Subsets {
    pub fn new(points: usize, men: usize) -> Self {
        let low_bits = points / 2;
        let mut codes = Vec::new();
        let mut low = vec![0; 1 << low_bits];
        let mut high = vec![None; 1 << (points - low_bits)];
        let mut code = (1u64 << men) - 1;
        for rank in 0..choose(points, men) as u32 {
            let first = *high[code as usize >> low_bits].get_or_insert(rank);
            low[code as usize % (1 << low_bits)] = rank - first;
            codes.push(code as u32);
            code = next_with_as_many_bits(code);
        }
        let high = high.into_iter().map(Option::unwrap_or_default).collect();
        Self { codes, low, high, low_bits }
    }

    pub fn len(&self) -> usize {
        self.codes.len()
    }

    #[inline(always)]
    pub fn rank(&self, code: u32) -> usize {
        let code = code as usize;
        (self.low[code & (self.low.len() - 1)] + self.high[code >> self.low_bits]) as usize
    }
}

/// Gosper's method: the lowest run of ones carries, and the rest of it drops to the bottom.
fn next_with_as_many_bits(code: u64) -> u64 {
    let carried = code + (code & code.wrapping_neg());
    carried | (code ^ carried).unbounded_shr(code.trailing_zeros() + 2)
}

/// Each [`Subsets`] that has been asked for.
#[derive(Default)]
pub(crate) struct AllSubsets(Memo<[usize; 2], Arc<Subsets>>);

impl AllSubsets {
    pub fn of(&self, points: usize, men: usize) -> Arc<Subsets> {
        self.0.get([points, men], || Arc::new(Subsets::new(points, men)))
    }
}

/// The code of those of `men` that are among `points`, which are in reading order. For one set, this
/// is quicker than making a [`Numbering`].
#[inline(always)]
pub(crate) fn code_among(points: PointSet, men: PointSet) -> u32 {
    let place = |man: Point| (points & PointSet::first(man.index())).len();
    (men & points).fold(0, |code, man| code | 1 << place(man))
}

/// Moves the bits of a word to other places, with a table for each byte.
struct BitMover([[u32; 256]; 4]);

impl BitMover {
    /// `images` has what each bit becomes.
    #[inline(always)]
    fn new(images: [u32; MAX_POINTS]) -> Self {
        let mut tables = [[0; 256]; 4];
        for (table, images) in tables.iter_mut().zip(images.chunks(8)) {
            if images == [0; 8] {
                continue;
            }
            for (bit, image) in images.iter().enumerate() {
                let (without, with) = table.split_at_mut(1 << bit);
                for (with, without) in with.iter_mut().zip(without) {
                    *with = *without | image;
                }
            }
        }
        Self(tables)
    }

    #[inline(always)]
    fn apply(&self, word: u32) -> u32 {
        let [a, b, c, d] = word.to_le_bytes().map(usize::from);
        self.0[0][a] | self.0[1][b] | self.0[2][c] | self.0[3][d]
    }
}

/// The ranks of the sets of men on some points.
pub(crate) struct Numbering<'a> {
    subsets: &'a Subsets,
    codes: BitMover,
}

impl<'a> Numbering<'a> {
    #[inline(always)]
    pub fn new(subsets: &'a Subsets, points: impl Iterator<Item = Point>) -> Self {
        let mut bits = [0; MAX_POINTS];
        for (place, point) in points.enumerate() {
            bits[point.index()] = 1 << place;
        }
        Self { subsets, codes: BitMover::new(bits) }
    }

    #[inline(always)]
    pub fn rank(&self, men: PointSet) -> usize {
        self.subsets.rank(self.codes.apply(men.bits()))
    }
}

/// The sets of men on some points, by rank.
#[inline(always)]
pub(crate) fn sets(subsets: &Subsets, points: impl Iterator<Item = Point>) -> Vec<PointSet> {
    let mut bits = [0; MAX_POINTS];
    for (bit, point) in bits.iter_mut().zip(points) {
        *bit = PointSet::from(point).bits();
    }
    let mover = BitMover::new(bits);
    subsets.codes.iter().map(|&code| PointSet::from_bits(mover.apply(code))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_set_has_its_own_rank_in_any_order_of_the_points() {
        let points = PointSet::from_bits(0x8421_93c5);
        let mut reversed = Vec::from_iter(points);
        reversed.reverse();
        for men in 0..=points.len() + 1 {
            let subsets = Subsets::new(points.len(), men);
            assert_eq!(subsets.len() as u64, choose(points.len(), men));
            let backwards = Numbering::new(&subsets, reversed.iter().copied());
            for (rank, set) in sets(&subsets, reversed.iter().copied()).into_iter().enumerate() {
                assert!(set.len() == men && points.contains(set));
                assert_eq!(backwards.rank(set), rank);
            }
            for (rank, set) in sets(&subsets, points).into_iter().enumerate() {
                assert_eq!(subsets.rank(code_among(points, set)), rank);
            }
        }
    }
}
