//! Solving a unit with slides, in which play can go round in circles.
//!
//! Every position starts as a draw, or as the win that an exit gives it. Sweeps then recompute one
//! side from the other. A value only moves away from the draw, and towards a shorter distance, so
//! the order of the updates does not matter to the result. Once a sweep changes few cells, the
//! work turns retrograde.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::cell::{Cell, Lanes};
use super::grid::Spot;
use super::kernels::{BATCH_ROWS, prefetch_pages};
use super::pass::{Action, Pass};
use super::sheet::{Sheet, Strip};
use super::solver::{Finish, Solver};
use super::unit;
use super::workers::Stage;
use crate::Result;
use crate::index::{LANES, Subspace};
use crate::table::Detail;

/// Sweeps go on while they change more than one cell in this many.
const SPARSE: u64 = 500;
/// The slabs in which a subspace that is its own pair is swept. Later ones see the earlier ones' news.
const SLABS: usize = 16;

/// One subspace of an iterating unit.
pub(super) struct Side<C> {
    pub cells: Sheet<C>,
    /// The worth of each position's best move that leaves the unit.
    pub exits: Sheet<C>,
}

/// Counts the cells that a sweep changes.
struct Changes {
    count: AtomicUsize,
    /// They are listed as well, while the count is below this.
    room: usize,
}

impl Solver<'_> {
    /// Solves one subspace that is its own pair, or the two of a pair.
    pub fn iterate<C: Cell>(&self, members: &[Subspace], user: usize) -> Result<Vec<Sheet<C>>> {
        let exits = members.iter().map(|&member| self.best_exits(member, Finish::Worth, user));
        let exits: Vec<Sheet<C>> = exits.collect::<Result<_>>()?;
        let mut sides = Vec::new();
        for (&member, exits) in members.iter().zip(exits) {
            sides.push(Side { cells: self.sheet(member)?, exits });
        }
        // The first sweep writes all of the first side, and reads only the last.
        if let Some(last) = sides.last_mut() {
            self.seed(last)?;
        }
        let mut spare = if sides.len() == 1 { Some(self.sheet(members[0])?) } else { None };
        let few = (sides[0].cells.grid.cells() / SPARSE) as usize + 64;
        // Until each side has been swept, a sweep's changes do not tell all that is out of date.
        let (mut unswept, mut last_count) = (sides.len(), usize::MAX);
        for turn in (0..sides.len()).cycle() {
            unswept = unswept.saturating_sub(1);
            let changes =
                Changes { count: 0.into(), room: if last_count <= few { 2 * few } else { 0 } };
            let changed = match (&mut sides[..], &mut spare) {
                ([side], Some(spare)) => self.sweep_alone(side, spare, &changes)?,
                ([a, b], _) if turn == 0 => self.sweep(a, &b.cells, &changes)?,
                ([a, b], _) => self.sweep(b, &a.cells, &changes)?,
                _ => unreachable!("a unit has one side or two"),
            };
            last_count = if unswept == 0 { changes.count.into_inner() } else { usize::MAX };
            if last_count == 0 {
                break;
            }
            if last_count < changes.room {
                if self.retrograde(&mut sides, turn, changed, 2 * few)? {
                    break;
                }
                (unswept, last_count) = (sides.len(), usize::MAX);
            }
        }
        Ok(sides.into_iter().map(|side| side.cells).collect())
    }

    fn seed<C: Cell>(&self, side: &mut Side<C>) -> Result<()> {
        let exits = side.exits.rows();
        self.workers.map(Stage::Sweep, side.cells.strips_mut(), |mut strip, _| {
            for (exits, row) in exits[strip.first_row()..].iter().zip(strip.rows.chunks_mut(1)) {
                match self.detail {
                    Detail::Outcomes => {
                        self.merge(row, exits, |_, exit| exit.max(C::DRAW).parent(Detail::Outcomes))
                    }
                    Detail::Distances => self
                        .merge(row, exits, |_, exit| exit.max(C::DRAW).parent(Detail::Distances)),
                };
            }
            Ok(())
        })?;
        Ok(())
    }

    fn action(&self, subspace: Subspace) -> Action {
        unit::movement(self.index.game(), subspace).unwrap_or(Action::Slide)
    }

    /// Recomputes a side from the other.
    fn sweep<C: Cell>(
        &self,
        side: &mut Side<C>,
        other: &Sheet<C>,
        changes: &Changes,
    ) -> Result<Vec<Spot>> {
        let action = self.action(side.cells.grid.subspace);
        let pass = Pass {
            solver: self,
            action,
            mills: 0..=0,
            target: &other.grid,
            target_rows: &other.rows(),
        };
        self.sweep_strips(&pass, &mut side.cells.strips_mut(), &side.exits.rows(), None, changes)
    }

    /// Recomputes a side from itself, by way of a spare sheet.
    fn sweep_alone<C: Cell>(
        &self,
        side: &mut Side<C>,
        spare: &mut Sheet<C>,
        changes: &Changes,
    ) -> Result<Vec<Spot>> {
        let (grid, exits) = (&side.cells.grid, side.exits.rows());
        let (action, mut rows, mut changed) =
            (self.action(grid.subspace), side.cells.rows(), Vec::new());
        let mut strips = spare.strips_mut();
        let size = strips.len().div_ceil(SLABS).max(8 * self.workers.threads.current_num_threads());
        for slab in strips.chunks_mut(size) {
            let pass =
                Pass { solver: self, action, mills: 0..=0, target: grid, target_rows: &rows };
            changed.extend(self.sweep_strips(&pass, slab, &exits, Some(&rows), changes)?);
            for strip in &*slab {
                rows[strip.first_row()..]
                    .iter_mut()
                    .zip(&strip.rows)
                    .for_each(|(row, new)| *row = new);
            }
        }
        std::mem::swap(&mut side.cells, spare);
        Ok(changed)
    }

    /// `before` has the old cells, if the strips do not.
    fn sweep_strips<C: Cell>(
        &self,
        pass: &Pass<C>,
        strips: &mut [Strip<&mut [Lanes<C>]>],
        exits: &[&[Lanes<C>]],
        before: Option<&[&[Lanes<C>]]>,
        changes: &Changes,
    ) -> Result<Vec<Spot>> {
        let changed = self.workers.map(Stage::Sweep, strips, |strip, buffers| {
            let (pass, width, mut changed) = (pass.band(&strip.band), strip.band.width, Vec::new());
            for (class, rows) in
                (strip.class..).step_by(BATCH_ROWS).zip(strip.rows.chunks_mut(BATCH_ROWS))
            {
                let (best, mut count) = (buffers.cells.get(rows.len() * width), 0);
                pass.best(class, &mut buffers.kernel, best);
                let first = strip.band.rows.start + class;
                rows.iter().for_each(|row| prefetch_pages(row));
                for read in [Some(exits), before].into_iter().flatten() {
                    read[first..][..rows.len()].iter().for_each(|row| prefetch_pages(row));
                }
                let listing = changes.count.load(Relaxed) < changes.room;
                for ((number, row), best) in (first..).zip(rows).zip(best.chunks_mut(width)) {
                    if let Some(before) = before {
                        row.copy_from_slice(before[number]);
                    }
                    let (cells, exits) = (row.as_flattened_mut(), exits[number].as_flattened());
                    count += self.cpu.run(
                        #[inline(always)]
                        || match self.detail {
                            Detail::Outcomes => {
                                update(cells, best.as_flattened_mut(), exits, Detail::Outcomes)
                            }
                            Detail::Distances => {
                                update(cells, best.as_flattened_mut(), exits, Detail::Distances)
                            }
                        },
                    );
                    if listing {
                        self.list_changes(number, best, row, &mut changed);
                    }
                }
                changes.count.fetch_add(count, Relaxed);
            }
            Ok(changed)
        })?;
        Ok(changed.concat())
    }

    fn list_changes<C: Cell>(
        &self,
        row: usize,
        old: &[Lanes<C>],
        new: &[Lanes<C>],
        changed: &mut Vec<Spot>,
    ) {
        for (vector, (old, new)) in old.iter().zip(new).enumerate() {
            if bytemuck::bytes_of(old) != bytemuck::bytes_of(new) {
                let mut differ = (0..LANES)
                    .fold(0u32, |bits, lane| bits | u32::from(old[lane] != new[lane]) << lane);
                differ &= (1 << self.index.group.order()) - 1;
                while differ != 0 {
                    changed.push(Spot {
                        row: row as u32,
                        place: (vector * LANES) as u32 + differ.trailing_zeros(),
                    });
                    differ &= differ - 1;
                }
            }
        }
    }
}

/// Sets each cell from its best move and its exit, and leaves the old cell in `best`.
/// Gives the number of cells that changed.
#[inline(always)]
fn update<C: Cell>(cells: &mut [C], best: &mut [C], exits: &[C], detail: Detail) -> usize {
    const WIDE: usize = 64;
    #[inline(always)]
    fn one<C: Cell>(cell: &mut C, best: &mut C, exit: C, detail: Detail) -> u8 {
        (*cell, *best) = (exit.max(*best).parent(detail), *cell);
        u8::from(*cell != *best)
    }
    let mut count = 0;
    // Counting in bytes keeps the loop in vectors; a piece is too short to overflow them.
    for ((cells, best), exits) in
        cells.chunks_mut(255 * WIDE).zip(best.chunks_mut(255 * WIDE)).zip(exits.chunks(255 * WIDE))
    {
        let ((cells, last_cells), (best, last_best)) =
            (cells.as_chunks_mut::<WIDE>(), best.as_chunks_mut::<WIDE>());
        let ((exits, last_exits), mut counts) = (exits.as_chunks::<WIDE>(), [0u8; WIDE]);
        for ((cells, best), exits) in cells.iter_mut().zip(best).zip(exits) {
            let (mut new, mut old, exits) = (*cells, *best, *exits);
            for i in 0..WIDE {
                counts[i] += one(&mut new[i], &mut old[i], exits[i], detail);
            }
            (*cells, *best) = (new, old);
        }
        for (((cell, best), &exit), count) in
            last_cells.iter_mut().zip(last_best).zip(last_exits).zip(&mut counts)
        {
            *count += one(cell, best, exit, detail);
        }
        count += counts.iter().map(|&count| usize::from(count)).sum::<usize>();
    }
    count
}
