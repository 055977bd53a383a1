//! The end of an iterating unit: following changed positions back to their predecessors.
//!
//! Changes are taken in order of distance, so each position is settled once. While the losses of
//! one distance are followed only wins are written, and the other way round. So threads need no
//! locks: no decision depends on a cell that another thread may be writing, except to write the
//! same value to it.

use std::collections::BTreeMap;
use std::ops::ControlFlow::{Break, Continue};
use std::ops::Range;

use rayon::prelude::*;

use super::cell::{Cell, Lanes};
use super::grid::{Grid, Spot};
use super::iterate::Side;
use super::pages;
use super::solver::Solver;
use super::workers::Stage;
use crate::Result;
use crate::game::{Move, PointSet, Position};
use crate::index::{Index, LANES, Men, Shape, Turn};
use crate::table::Detail;

/// The changes in a task. Each step is done for all of them, so that their reads overlap.
const GROUP: usize = 128;
const TASK: usize = 8 * GROUP;

/// A position, and one of its cells.
#[derive(Clone, Copy)]
struct Entry {
    men: Men,
    spot: Spot,
}

/// One side, open to all threads.
struct Shared<'a, C: Cell> {
    grid: &'a Grid,
    cells: Vec<&'a [C::Atomic]>,
    exits: Vec<&'a [Lanes<C>]>,
}

/// Changed positions by distance and side, with the cell that each got.
type Queue<C> = BTreeMap<(u16, usize), (C, Vec<Entry>)>;

impl<C: Cell> Shared<'_, C> {
    #[inline(always)]
    fn cell(&self, spot: Spot) -> &C::Atomic {
        &self.cells[spot.row as usize][spot.place as usize]
    }

    #[inline(always)]
    fn exit(&self, spot: Spot) -> &C {
        &self.exits[spot.row as usize].as_flattened()[spot.place as usize]
    }

    #[inline(always)]
    fn position(&self, men: Men) -> Position {
        let hands = [self.grid.subspace.mover_hand, self.grid.subspace.other_hand];
        Position::from_parts(men, hands, Default::default())
    }

    /// Sets all of a position's cells. Gives whether that changed it.
    #[inline(always)]
    fn set(&self, index: &Index, Entry { men, spot }: Entry, new: C) -> bool {
        let vector = spot.place - spot.place % LANES as u32;
        let mut changed = false;
        for lane in Grid::twins(index, men, spot) {
            changed |=
                C::swap(self.cell(Spot { place: vector + lane.index() as u32, ..spot }), new)
                    != new;
        }
        changed
    }
}

/// Positions whose cells are to be read.
#[derive(Default)]
struct Lookups<C> {
    men: Vec<Men>,
    ranks: Vec<[(Shape, usize); 2]>,
    spots: Vec<Spot>,
    cells: Vec<C>,
}

impl<C: Cell> Lookups<C> {
    /// Finds and reads all of `men`. Each loop is short, so that many of its cache misses overlap.
    #[inline(always)]
    fn read(&mut self, index: &Index, side: &Shared<C>) {
        let count = self.men.len();
        self.ranks.resize(count, Default::default());
        self.spots.resize(count, Spot::default());
        self.cells.resize(count, C::NO_MOVE);
        for (ranks, &men) in self.ranks.iter_mut().zip(&self.men) {
            *ranks =
                [index.rows.rank(Turn::IDENTITY, men), index.columns.rank(Turn::IDENTITY, men)];
        }
        for (spot, &ranks) in self.spots.iter_mut().zip(&self.ranks) {
            *spot = side.grid.spot(index, ranks);
        }
        for (cell, &spot) in self.cells.iter_mut().zip(&self.spots) {
            *cell = C::load(side.cell(spot));
        }
    }
}

/// Follows changes from one side to the other.
struct Follower<'a, C: Cell> {
    index: &'a Index,
    detail: Detail,
    from: &'a Shared<'a, C>,
    to: &'a Shared<'a, C>,
    /// The cell that the changed positions got.
    cell: C,
    lookups: Lookups<C>,
    /// Predecessors that may be lost, each with its best move so far and where its look-ups end.
    suspects: Vec<(Entry, C, usize)>,
    changed: Vec<(C, Entry)>,
}

impl<C: Cell> Follower<'_, C> {
    #[inline(always)]
    fn follow(&mut self, entries: &[Entry]) {
        let (index, from, to, lookups) = (self.index, self.from, self.to, &mut self.lookups);
        lookups.men.clear();
        lookups.cells.clear();
        lookups.cells.extend(entries.iter().map(|entry| C::load(from.cell(entry.spot))));
        for (entry, &now) in entries.iter().zip(&lookups.cells) {
            // A position that has since got a shorter distance has been followed already.
            if now == self.cell {
                index.game().for_each_unmove(
                    &from.position(entry.men),
                    #[inline(always)]
                    |before| {
                        lookups.men.push([before.mover(), before.other()]);
                    },
                );
            }
        }
        lookups.read(index, to);
        let offered = self.cell.parent(self.detail);
        self.suspects.clear();
        for ((&men, &spot), &now) in lookups.men.iter().zip(&lookups.spots).zip(&lookups.cells) {
            let entry = Entry { men, spot };
            if self.cell < C::DRAW && (C::DRAW..offered).contains(&now) {
                self.suspects.push((entry, self.cell, 0));
            } else if self.cell > C::DRAW && now > offered && to.set(index, entry, offered) {
                self.changed.push((offered, entry));
            }
        }
        // Most suspects have a way out, and one of the first moves finds it.
        self.acquit(0..1);
        self.acquit(1..3);
        self.acquit(3..usize::MAX);
        for (entry, best, _) in &mut self.suspects {
            *best = (*best).max(*to.exit(entry.spot));
        }
        for &(entry, best, _) in &self.suspects {
            let lost = best.parent(self.detail);
            if best < C::DRAW && to.set(index, entry, lost) {
                self.changed.push((lost, entry));
            }
        }
    }

    /// Looks at some of each suspect's moves within the unit, and drops those that do not lose.
    #[inline(always)]
    fn acquit(&mut self, moves: Range<usize>) {
        let (game, lookups) = (self.index.game(), &mut self.lookups);
        lookups.men.clear();
        for (entry, _, end) in &mut self.suspects {
            let (position, mut seen) = (self.to.position(entry.men), 0);
            let _ = game.try_paths(
                &position,
                game.board().points(),
                #[inline(always)]
                |origin, target| {
                    if origin.is_some()
                        && seen >= moves.start
                        && game.captures_owed(&position, origin, target) == 0
                    {
                        let after = position.play(Move::new(origin, target, PointSet::EMPTY));
                        lookups.men.push([after.mover(), after.other()]);
                    }
                    seen += usize::from(origin.is_some());
                    if seen == moves.end { Break(()) } else { Continue(()) }
                },
            );
            *end = lookups.men.len();
        }
        lookups.read(self.index, self.from);
        let (mut start, mut kept) = (0, 0);
        for number in 0..self.suspects.len() {
            let (entry, mut best, end) = self.suspects[number];
            while start < end {
                (best, start) = (best.max(lookups.cells[start]), start + 1);
            }
            self.suspects[kept] = (entry, best, end);
            kept += usize::from(best < C::DRAW);
        }
        self.suspects.truncate(kept);
    }
}

impl Solver<'_> {
    /// Follows the changes to one side until there are none. Gives up, with `false`, if more than
    /// `most` are waiting.
    pub fn retrograde<C: Cell>(
        &self,
        sides: &mut [Side<C>],
        side: usize,
        changed: Vec<Spot>,
        most: usize,
    ) -> Result<bool> {
        let (index, detail) = (self.index, self.detail);
        let mut shared = Vec::new();
        for Side { cells, exits } in sides {
            let (grid, rows) = cells.rows_mut();
            let cells = rows.into_iter().map(|row| pages::shared(row.as_flattened_mut())).collect();
            shared.push(Shared::<C> { grid, cells, exits: exits.rows() });
        }
        let found = self.workers.map(Stage::Retrograde, changed.chunks(TASK), |spots, _| {
            let entries =
                spots.iter().map(|&spot| Entry { men: shared[side].grid.men(index, spot), spot });
            let first_twin = |e: &Entry| {
                Grid::twins(index, e.men, e.spot).next().map(|t| t.index())
                    == Some(e.spot.place as usize % LANES)
            };
            Ok(by_cell(
                entries
                    .filter(first_twin)
                    .map(|e| (C::load(shared[side].cell(e.spot)), e))
                    .collect(),
            ))
        })?;
        let mut queue = Queue::new();
        enqueue(&mut queue, side, found);
        while let Some(((_, side), (cell, mut entries))) = queue.pop_first() {
            if entries.len() + queue.values().map(|level| level.1.len()).sum::<usize>() > most {
                return Ok(false);
            }
            let other = (side + 1) % shared.len();
            // Neighbouring cells have their predecessors on the same pages.
            self.workers.threads.install(|| {
                entries.par_sort_unstable_by_key(|entry| (entry.spot.row, entry.spot.place));
            });
            let found =
                self.workers.map(Stage::Retrograde, entries.chunks(TASK), |entries, _| {
                    let (lookups, suspects, changed) = Default::default();
                    let (from, to) = (&shared[side], &shared[other]);
                    let mut follower =
                        Follower { index, detail, from, to, cell, lookups, suspects, changed };

                    for entries in entries.chunks(GROUP) {
                        self.cpu.run(
                            #[inline(always)]
                            || follower.follow(entries),
                        );
                    }
                    Ok(by_cell(follower.changed))
                })?;
            enqueue(&mut queue, other, found);
        }
        Ok(true)
    }
}

/// Groups changes by their new cell, so that the one thread that queues them has little to do.
fn by_cell<C: Cell>(mut changed: Vec<(C, Entry)>) -> Vec<(C, Vec<Entry>)> {
    changed.sort_by_key(|change| change.0);
    changed
        .chunk_by(|a, b| a.0 == b.0)
        .map(|same| (same[0].0, same.iter().map(|change| change.1).collect()))
        .collect()
}

fn enqueue<C: Cell>(queue: &mut Queue<C>, side: usize, found: Vec<Vec<(C, Vec<Entry>)>>) {
    for (cell, entries) in found.into_iter().flatten() {
        // A cell turns into a draw only when its distance overflows, and then the unit is redone.
        if let Some(plies) = cell.value(Detail::Distances).plies() {
            queue.entry((plies, side)).or_insert((cell, Vec::new())).1.extend(entries);
        }
    }
}
