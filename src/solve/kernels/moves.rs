//! The move kernel, written once for every width of vector and kind of cell.
//!
//! A vector holds one column of a *batch* of rows. With whole words, each of its groups is a row.
//! With sliced words, each bit of each group is a row: row r is bit r % 8 of group r / 8. In memory
//! those bits are columns, so they are transposed on the way in and out.

use std::marker::PhantomData;
use std::ops::Range;

use bytemuck::Zeroable;
use morris_tb_core::internal::instructions::prefetch;

use super::prefetch::Backlog;
use super::simd::{MOST_GROUPS, Shuffle, Simd, transpose};
use super::step_list::{StepList, TILE_BUNDLES};
use crate::index::LANES;
use crate::solve::kernels::word::{Bundle, Row, Word};

/// The most links that are held in registers at once.
pub const MOST_LINKS: usize = 6;

/// The most sliced columns that are transposed at a time.
const TILE: usize = 8 * TILE_BUNDLES;
/// How many bundles ahead a target row is fetched, with whole words and with sliced ones.
const AHEAD: [usize; 2] = [24, 8];

/// Where a link takes one row of a batch.
#[derive(Clone, Copy)]
pub struct LinkedRow<'a, W> {
    pub row: &'a Row<W>,
    pub shuffle: &'a Shuffle,
}

/// The moves that are one of some links together with one of `steps`.
pub struct Moves<'a, W, V> {
    /// For each of up to [`MOST_LINKS`] links, for each row of the batch.
    pub links: &'a [LinkedRow<'a, W>],
    pub steps: &'a StepList,
    /// For each kind of step, for each link: the cells in which the two make a move.
    pub masks: &'a [V],
    /// By a step's turn.
    pub step_shuffles: &'a [Shuffle; LANES],
}

/// One link's rows, for sliced words.
#[derive(Clone, Copy)]
struct Tile<V> {
    /// By slice.
    shuffles: [V; 8],
    columns: [V; TILE],
}

pub struct MoveKernel<W: Word, S: Simd<W>, const SLICED: bool> {
    simd: S,
    tiles: [Tile<S::Vector>; MOST_LINKS],
    pub backlog: Backlog,
    word: PhantomData<W>,
}

impl<W: Word, S: Simd<W>, const SLICED: bool> MoveKernel<W, S, SLICED> {
    pub const SLICES: usize = if SLICED { 8 } else { 1 };
    /// The rows in a batch.
    pub const ROWS: usize = S::GROUPS * Self::SLICES;

    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let tile = Tile { shuffles: Zeroable::zeroed(), columns: Zeroable::zeroed() };
        Self { simd, tiles: [tile; MOST_LINKS], backlog: Backlog::default(), word: PhantomData }
    }

    /// Raises each column of `best` to the best of its `moves`.
    #[inline(always)]
    pub fn raise(&mut self, moves: &Moves<W, S::Vector>, best: &mut [S::Vector]) {
        match moves.links.len() / Self::ROWS {
            1 => self.raise_apart::<1>(moves, best),
            2 => self.raise_apart::<2>(moves, best),
            3 => self.raise_apart::<3>(moves, best),
            4 => self.raise_apart::<4>(moves, best),
            5 => self.raise_apart::<5>(moves, best),
            _ => self.raise_apart::<MOST_LINKS>(moves, best),
        }
    }

    /// In a function of its own, which leaves the loop all the registers.
    #[inline(never)]
    fn raise_apart<const N: usize>(&mut self, moves: &Moves<W, S::Vector>, best: &mut [S::Vector]) {
        self.simd.run(
            #[inline(always)]
            || self.raise_by::<N>(moves, best),
        );
    }

    #[inline(always)]
    fn raise_by<const N: usize>(&mut self, moves: &Moves<W, S::Vector>, best: &mut [S::Vector]) {
        let Moves { links, steps: list, masks, step_shuffles } = *moves;
        let simd = self.simd;
        let masks = masks.as_chunks::<N>().0;
        assert!(links.len() == N * Self::ROWS && masks.len() == list.kinds);
        assert!(best.len() >= list.sources);
        assert!(links.iter().all(|link| link.row.len() == list.targets.div_ceil(Self::SLICES)));
        let mut rows = [[std::ptr::null::<Bundle<W>>(); MOST_GROUPS]; N];
        let mut shuffles = [S::Vector::zeroed(); N];
        for link in 0..N {
            let linked = &links[link * Self::ROWS..][..Self::ROWS];
            for slice in 0..Self::SLICES {
                let shuffle =
                    |group: usize| W::widen(*linked[group * Self::SLICES + slice].shuffle);
                shuffles[link] = simd.join(shuffle);
                self.tiles[link].shuffles[slice] = shuffles[link];
            }
            for group in 0..S::GROUPS {
                rows[link][group] = linked[group].row.as_ptr();
            }
        }
        let better = |a, b| if SLICED { simd.or(a, b) } else { simd.max(a, b) };
        let mut step = list.steps.as_ptr();
        let mut tiles = list.tiles.iter();
        let mut in_tile = 0..0;
        for (number, &[target, end]) in list.runs.iter().enumerate() {
            let target = target as usize;
            self.backlog.fetch_line();
            if SLICED
                && target >= in_tile.end
                && let Some(bundles) = tiles.next()
            {
                self.fill_tiles(links, bundles.clone());
                in_tile = 8 * bundles.start..8 * bundles.end;
            }
            let mut reached = [S::Vector::zeroed(); N];
            for link in 0..N {
                reached[link] = if SLICED {
                    self.tiles[link].columns[(target - in_tile.start) % TILE]
                } else {
                    // Four bundles fill a cache line, so the rows take turns.
                    prefetch(rows[link][number % S::GROUPS].wrapping_add(target + AHEAD[0]));
                    // SAFETY: `StepList::new` has checked the target, and the rows are that long.
                    let joined = simd.join(|group| unsafe { *rows[link][group].add(target) });
                    simd.shuffle(joined, shuffles[link])
                };
            }
            // SAFETY: `StepList::new` has checked every source and kind against the lengths that
            // are asserted above. Its runs are not empty, and lie within its steps.
            unsafe {
                let end = list.steps.as_ptr().add(end as usize);
                loop {
                    let masks = masks.get_unchecked((*step).kind());
                    let mut worth = simd.and(reached[0], masks[0]);
                    for link in 1..N {
                        worth = better(worth, simd.and(reached[link], masks[link]));
                    }
                    let shuffle = simd.repeat(W::widen(step_shuffles[(*step).twist()]));
                    let best = best.get_unchecked_mut((*step).source());
                    *best = better(*best, simd.shuffle(worth, shuffle));
                    step = step.add(1);
                    if step == end {
                        break;
                    }
                }
            }
        }
    }

    /// Reads, shuffles and transposes the columns of some bundles for every link.
    #[inline(never)]
    fn fill_tiles(&mut self, links: &[LinkedRow<W>], bundles: Range<usize>) {
        let simd = self.simd;
        simd.run(
            #[inline(always)]
            || {
                for (tile, linked) in self.tiles.iter_mut().zip(links.chunks_exact(Self::ROWS)) {
                    for linked in linked {
                        prefetch(linked.row.as_ptr().wrapping_add(bundles.start + AHEAD[1]));
                    }
                    for (columns, at) in
                        tile.columns.as_chunks_mut().0.iter_mut().zip(bundles.clone())
                    {
                        let mut vectors = tile.shuffles;
                        for (slice, vector) in vectors.iter_mut().enumerate() {
                            let row = |group: usize| linked[group * Self::SLICES + slice].row;
                            // SAFETY: the bundles hold targets, and the caller has asserted
                            // that all rows are long enough for those.
                            let joined =
                                simd.join(|group| unsafe { *row(group).get_unchecked(at) });
                            *vector = simd.shuffle(joined, *vector);
                        }
                        transpose(simd, &mut vectors);
                        *columns = vectors;
                    }
                }
            },
        );
    }

    /// Takes some bundles of a batch apart into its rows, which follow each other in `rows`.
    #[inline(always)]
    pub fn split(&self, best: &[S::Vector], bundles: Range<usize>, rows: &mut Row<W>) {
        let width = best.len() / Self::SLICES;
        assert!(rows.len() == Self::ROWS * width);
        let columns = &best[bundles.start * Self::SLICES..bundles.end * Self::SLICES];
        for (at, columns) in bundles.zip(columns.chunks_exact(Self::SLICES)) {
            let mut vectors = [columns[0]; 8];
            if SLICED {
                vectors.copy_from_slice(columns);
                transpose(self.simd, &mut vectors);
            }
            for slice in 0..Self::SLICES {
                let groups: &Row<W> = bytemuck::cast_slice(&vectors[slice..=slice]);
                for (group, &bundle) in groups.iter().enumerate() {
                    let row = group * Self::SLICES + slice;
                    // SAFETY: `row` is below `ROWS`, and `at` below `width`.
                    *unsafe { rows.get_unchecked_mut(row * width + at) } = bundle;
                }
            }
        }
    }
}
