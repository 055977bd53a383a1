//! Solving a unit with slides, in which play can go round in circles.
//!
//! Every position starts as a draw, or as the win that an exit gives it. Sweeps then recompute each
//! plane from the one that its slides lead to. A value only moves away from the draw, and towards
//! a shorter distance, so the order of the updates does not matter to the result. Once a sweep
//! changes few cells, the work turns retrograde. Until then it skips no rows, because nearly every
//! row leads to one that has changed.
//!
//! Planes that feed each other form a *circuit*, which is solved apart from the others:
//!
//! | Unit | With distances | With outcomes |
//! |---|---|---|
//! | A and B | A, B | A lost, B not won; then B lost, A not won |
//! | A alone | A | A lost, A not won |

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use morris_tb_core::internal::graph;

use super::retrograde::{Looping, Retrograde};
use super::{Finish, Solver};
use crate::Result;
use crate::game::Subspace;
use crate::index::LANES;
use crate::solve::kernels::word::{Row, Word};
use crate::solve::passes::pass::{Pass, merge};
use crate::solve::passes::steps::Action;
use crate::solve::passes::strips::Strip;
use crate::solve::runtime::workers::Stage;
use crate::solve::sheets::cell::Cell;
use crate::solve::sheets::grid::Spot;
use crate::solve::sheets::locator::Locator;
use crate::solve::sheets::sheet::{Plane, Sheet};

/// The slabs in which a plane that feeds itself is swept. Later ones see the earlier ones' news.
const SLABS: usize = 16;

/// Sweeps go on while they change more than one cell in this many.
fn sparse<C: Cell>() -> u64 {
    if C::SLICED { 6000 } else { 500 }
}

/// Lists the cells that a sweep changes, until there are too many.
struct Changes {
    count: AtomicUsize,
    too_many: usize,
}

impl Solver<'_> {
    /// Solves one subspace that is its own pair, or the two of a pair.
    pub fn iterate<C: Cell>(&self, members: &[Subspace], user: usize) -> Result<Vec<Sheet<C>>> {
        let mut exits = Vec::new();
        for &member in members {
            exits.extend(self.best_exits::<C>(member, Finish::Worth, user)?.planes);
        }
        let mut sheets: Vec<_> = members.iter().map(|_| Sheet { planes: Vec::new() }).collect();
        // The plane that an exit can make a win comes second, as only that one starts from its exits.
        exits.sort_by_key(|plane| C::opposite(plane.number));
        while !exits.is_empty() {
            let first = exits.remove(0);
            let feeder = (first.grid.subspace.turned(), C::opposite(first.number));
            let second =
                exits.iter().position(|plane| (plane.grid.subspace, plane.number) == feeder);
            let mut circuit = Vec::new();
            for exits in [first].into_iter().chain(second.map(|at| exits.remove(at))) {
                let cells = self.plane(&exits.grid, C::opposite(exits.number))?;
                circuit.push(Looping { cells, exits });
            }
            self.settle(&mut circuit)?;
            for Looping { cells, .. } in circuit {
                sheets[usize::from(cells.grid.subspace != members[0])].planes.push(cells);
            }
        }
        for sheet in &mut sheets {
            sheet.planes.sort_by_key(|plane| plane.number);
        }
        Ok(sheets)
    }

    pub(super) fn settle<C: Cell>(&self, circuit: &mut [Looping<C>]) -> Result<()> {
        // The first sweep writes all of the first plane, and reads only the last.
        let last = circuit.len() - 1;
        self.seed(&mut circuit[last])?;
        let grid = circuit[0].cells.grid.clone();
        let mut spare = (last == 0).then(|| self.plane(&grid, 0)).transpose()?;
        let few = (grid.cells() / sparse::<C>()) as usize + 64;
        // Until each plane has been swept, a sweep's changes do not tell all that is out of date.
        let mut unswept = circuit.len();
        for next in (0..circuit.len()).cycle() {
            unswept = unswept.saturating_sub(1);
            let changes = Changes { count: 0.into(), too_many: if unswept == 0 { few } else { 0 } };
            let changed = match (&mut *circuit, &mut spare) {
                ([alone], Some(spare)) => self.sweep_alone(alone, spare, &changes)?,
                ([a, b], _) if next == 0 => self.sweep(a, &b.cells, &changes)?,
                ([a, b], _) => self.sweep(b, &a.cells, &changes)?,
                _ => unreachable!("a circuit has one plane or two"),
            };
            if changes.count.into_inner() < changes.too_many {
                if self.retrograde().run(circuit, next, changed, 2 * few)? {
                    break;
                }
                unswept = circuit.len();
            }
        }
        Ok(())
    }

    pub(super) fn retrograde(&self) -> Retrograde<'_> {
        let locator = self.locator.get_or_init(|| Locator::new(self.index));
        Retrograde { index: self.index, waits: self.waits, locator, workers: &self.workers }
    }

    fn seed<C: Cell>(&self, plane: &mut Looping<C>) -> Result<()> {
        let draw = C::uniform(C::Word::DRAW, plane.exits.number);
        let waits = self.waits;
        let exits = plane.exits.rows();
        self.each_row(Stage::Sweep, &mut plane.cells, &|number, row| {
            let start = move |_, exit| C::parent(C::better(exit, draw), waits);
            merge(self.workers.cpu, row, exits[number], start);
        })
    }

    fn action(&self, subspace: Subspace) -> Action {
        graph::movement(self.index.game(), subspace).map_or(Action::Slide, Action::from)
    }

    /// Recomputes a plane from another.
    fn sweep<C: Cell>(
        &self,
        plane: &mut Looping<C>,
        target: &Plane<C>,
        changes: &Changes,
    ) -> Result<Vec<Spot>> {
        let grid = plane.cells.grid.clone();
        let target_rows = target.rows();
        let pass = self.pass::<C>(self.action(grid.subspace), 0..=0, &target.grid, &target_rows);
        let mut strips =
            self.row_order.strips::<C, _>(&grid, pass.action, plane.cells.rows_mut(), None);
        self.sweep_strips(&pass, &mut strips, &plane.exits.rows(), None, changes)
    }

    /// Recomputes a plane from itself, by way of a spare one.
    fn sweep_alone<C: Cell>(
        &self,
        plane: &mut Looping<C>,
        spare: &mut Plane<C>,
        changes: &Changes,
    ) -> Result<Vec<Spot>> {
        let grid = &plane.cells.grid;
        let exits = plane.exits.rows();
        let mut newest = plane.cells.rows();
        let mut changed = Vec::new();
        let action = self.action(grid.subspace);
        let mut strips = self.row_order.strips::<C, _>(grid, action, spare.rows_mut(), None);
        let size = strips.len().div_ceil(SLABS).max(8 * self.workers.threads.current_num_threads());
        for slab in strips.chunks_mut(size) {
            let pass = self.pass::<C>(action, 0..=0, grid, &newest);
            changed.extend(self.sweep_strips(&pass, slab, &exits, Some(&newest), changes)?);
            for strip in &*slab {
                for (class, row) in strip.classes.iter().zip(&strip.rows) {
                    newest[strip.band.rows.start + class] = row;
                }
            }
        }
        std::mem::swap(&mut plane.cells, spare);
        Ok(changed)
    }

    /// `before` has the old rows, if the strips do not.
    fn sweep_strips<C: Cell>(
        &self,
        pass: &Pass<C>,
        strips: &mut [Strip<&mut Row<C::Word>>],
        exits: &[&Row<C::Word>],
        before: Option<&[&Row<C::Word>]>,
        changes: &Changes,
    ) -> Result<Vec<Spot>> {
        let cpu = self.workers.cpu;
        let waits = self.waits;
        let beside: Vec<_> = before.into_iter().chain([exits]).collect();
        let changed = self.workers.map(Stage::Sweep, strips, |strip, buffers| {
            let width = strip.band.width;
            let mut changed = Vec::new();
            pass.each_row(strip, &beside, buffers, &mut |number, row, new| {
                let old = before.map_or(&*row, |before| before[number]);
                let differs = cpu.run(
                    #[inline(always)]
                    || finish_row::<C>(new, exits[number], old, waits),
                );
                if differs && changes.count.load(Relaxed) < changes.too_many {
                    let listed = changed.len();
                    cpu.run(
                        #[inline(always)]
                        || self.list_changes::<C>(number, width, [old, new], &mut changed),
                    );
                    changes.count.fetch_add(changed.len() - listed, Relaxed);
                }
                if differs || before.is_some() {
                    row.copy_from_slice(new);
                }
            });
            Ok(changed)
        })?;
        Ok(changed.concat())
    }

    #[inline(always)]
    fn list_changes<C: Cell>(
        &self,
        row: usize,
        width: usize,
        [old, new]: [&Row<C::Word>; 2],
        changed: &mut Vec<Spot>,
    ) {
        for (at, (old, new)) in old.iter().zip(new).enumerate() {
            if bytemuck::bytes_of(old) == bytemuck::bytes_of(new) {
                continue;
            }
            let differs = |lane: usize| u32::from(old[lane] != new[lane]) << lane;
            let mut lanes = (0..LANES).fold(0, |lanes, lane| lanes | differs(lane));
            lanes &= (1 << self.index.group.order()) - 1;
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as usize % LANES;
                lanes &= lanes - 1;
                let differing: u16 = (old[lane] ^ new[lane]).into();
                let mut slices = if C::SLICED { differing } else { 1 };
                while slices != 0 {
                    let column = at * C::SLICES + slices.trailing_zeros() as usize;
                    slices &= slices - 1;
                    if column < width {
                        changed
                            .push(Spot { row: row as u32, place: (column * LANES + lane) as u32 });
                    }
                }
            }
        }
    }
}

/// Turns the worths of a row's best slides into its words. Gives whether they differ from the `old`.
#[inline(always)]
fn finish_row<C: Cell>(
    row: &mut Row<C::Word>,
    exits: &Row<C::Word>,
    old: &Row<C::Word>,
    waits: bool,
) -> bool {
    let mut differing = C::Word::NO_MOVE;
    let known = exits.as_flattened().iter().zip(old.as_flattened());
    for (word, (&exit, &old)) in row.as_flattened_mut().iter_mut().zip(known) {
        *word = C::parent(C::better(*word, exit), waits);
        differing = differing | (*word ^ old);
    }
    differing != C::Word::NO_MOVE
}
