//! One sweep: recomputing positions from their slides and their exits.

use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use morris_tb_core::internal::graph;

use super::Solver;
use super::retrograde::Looping;
use crate::Result;
use crate::game::Subspace;
use crate::index::{LANES, Parities};
use crate::solve::kernels::word::{Row, Word};
use crate::solve::passes::pass::{Pass, merge};
use crate::solve::passes::steps::Action;
use crate::solve::passes::strips::{Strip, Wanted};
use crate::solve::runtime::workers::Stage;
use crate::solve::sheets::cell::Cell;
use crate::solve::sheets::grid::Spot;
use crate::solve::sheets::sheet::Plane;

/// The slabs in which a plane that feeds itself is swept. Later ones see the earlier ones' news.
const SLABS: usize = 16;

/// Counts the cells that a sweep lists as changed, until there are too many.
pub(super) struct Changes {
    count: AtomicUsize,
    too_many: usize,
}

impl Changes {
    pub fn new(too_many: usize) -> Self {
        Self { count: 0.into(), too_many }
    }

    /// Whether all that have changed so far are in the list.
    pub fn are_listed(&self) -> bool {
        self.count.load(Relaxed) < self.too_many
    }
}

impl Solver<'_> {
    pub(super) fn action(&self, subspace: Subspace) -> Action {
        graph::movement(self.index.game(), subspace).map_or(Action::Slide, Action::from)
    }

    /// Makes a draw of each position of some parities, unless it has an exit that wins.
    pub(super) fn seed<C: Cell>(&self, plane: &mut Looping<C>, parities: Parities) -> Result<()> {
        let draw = C::uniform(C::Word::DRAW, plane.exits.number);
        let waits = self.waits;
        let start = move |_, exit| C::parent(C::better(exit, draw), waits);
        self.each_run(&plane.exits, parities, &mut plane.cells, |exits, cells| {
            merge(self.workers.cpu, cells, exits, start);
        })
    }

    /// Copies the positions of some parities between planes that are not sliced.
    pub(super) fn copy<C: Cell>(
        &self,
        from: &Plane<C>,
        parities: Parities,
        to: &mut Plane<C>,
    ) -> Result<()> {
        self.each_run(from, parities, to, |from, to| to.copy_from_slice(from))
    }

    /// Calls `change` with each run of bundles that holds positions of some parities, in two planes.
    fn each_run<C: Cell>(
        &self,
        from: &Plane<C>,
        parities: Parities,
        to: &mut Plane<C>,
        change: impl Fn(&Row<C::Word>, &mut Row<C::Word>) + Sync,
    ) -> Result<()> {
        let from = from.rows();
        self.workers.map(Stage::Sweep, self.sweep_strips(to, parities), |strip, _| {
            for (number, row) in Vec::from_iter(strip.numbers()).into_iter().zip(strip.rows) {
                for run in &strip.columns.runs {
                    change(&from[number][run.clone()], &mut row[run.clone()]);
                }
            }
            Ok(())
        })?;
        Ok(())
    }

    fn sweep_strips<'p, C: Cell>(
        &self,
        plane: &'p mut Plane<C>,
        parities: Parities,
    ) -> Vec<Strip<&'p mut Row<C::Word>>> {
        let grid = plane.grid.clone();
        let action = self.action(grid.subspace);
        self.cutter.strips::<C, _>(&grid, action, plane.rows_mut(), Wanted::Parities(parities))
    }

    /// Recomputes a plane's positions of some parities from another plane.
    pub(super) fn sweep<C: Cell>(
        &self,
        plane: &mut Looping<C>,
        parities: Parities,
        target: &Plane<C>,
        changes: &Changes,
    ) -> Result<Vec<Spot>> {
        let action = self.action(plane.cells.grid.subspace);
        let target_rows = target.rows();
        let pass = self.pass::<C>(action, 0..=0, &target.grid, &target_rows);
        let mut strips = self.sweep_strips(&mut plane.cells, parities);
        self.recompute(&pass, &mut strips, &plane.exits.rows(), None, changes)
    }

    /// Recomputes a whole plane from itself, by way of a spare one.
    pub(super) fn sweep_alone<C: Cell>(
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
        let mut strips = self.sweep_strips(spare, Parities::ALL);
        let size = strips.len().div_ceil(SLABS).max(8 * self.workers.threads.current_num_threads());
        for slab in strips.chunks_mut(size) {
            let pass = self.pass::<C>(action, 0..=0, grid, &newest);
            changed.extend(self.recompute(&pass, slab, &exits, Some(&newest), changes)?);
            for strip in &*slab {
                for (number, row) in strip.numbers().zip(&strip.rows) {
                    newest[number] = row;
                }
            }
        }
        std::mem::swap(&mut plane.cells, spare);
        Ok(changed)
    }

    /// `before` has the old rows, if the strips do not.
    fn recompute<C: Cell>(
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
            let columns = strip.columns.clone();
            let mut changed = Vec::new();
            pass.each_row(strip, &beside, buffers, &mut |number, row, new| {
                let exits = exits[number];
                for run in &columns.runs {
                    let old = before.map_or(&*row, |before| before[number]);
                    let differs = cpu.run_wide(
                        #[inline(always)]
                        || finish_run::<C>(run.clone(), new, exits, old, &columns.bits, waits),
                    );
                    if differs && changes.are_listed() {
                        let listed = changed.len();
                        cpu.run(
                            #[inline(always)]
                            || self.list_changes::<C>(number, width, run, [old, new], &mut changed),
                        );
                        changes.count.fetch_add(changed.len() - listed, Relaxed);
                    }
                    if differs || before.is_some() {
                        row[run.clone()].copy_from_slice(&new[run.clone()]);
                    }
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
        run: &Range<usize>,
        [old, new]: [&Row<C::Word>; 2],
        changed: &mut Vec<Spot>,
    ) {
        for (at, (old, new)) in run.clone().zip(old[run.clone()].iter().zip(&new[run.clone()])) {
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

/// Turns the worths of the best slides in a run of a row into its words. Gives whether they differ
/// from the `old`. Of sliced words only the `wanted` bits change.
#[inline(always)]
fn finish_run<C: Cell>(
    run: Range<usize>,
    row: &mut Row<C::Word>,
    exits: &Row<C::Word>,
    old: &Row<C::Word>,
    wanted: &Row<u8>,
    waits: bool,
) -> bool {
    let row = row[run.clone()].as_flattened_mut();
    let known = exits[run.clone()].as_flattened().iter().zip(old[run.clone()].as_flattened());
    let mut differing = C::Word::NO_MOVE;
    if C::SLICED {
        for ((word, (&exit, &old)), &wanted) in
            row.iter_mut().zip(known).zip(wanted[run].as_flattened())
        {
            let changed = (C::parent(C::better(*word, exit), waits) ^ old) & wanted.into();
            *word = old ^ changed;
            differing = differing | changed;
        }
    } else {
        for (word, (&exit, &old)) in row.iter_mut().zip(known) {
            *word = C::parent(C::better(*word, exit), waits);
            differing = differing | (*word ^ old);
        }
    }
    differing != C::Word::NO_MOVE
}
