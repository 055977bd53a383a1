//! Solving one subspace from its inputs.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::cache::SheetCache;
use super::cell::{Cell, Lanes};
use super::grid::Grid;
use super::kernels::{BATCH_ROWS, Cpu, prefetch_pages};
use super::links::Links;
use super::masks::{Geometry, MOST_MILLS};
use super::pages::Pool;
use super::pass::{Action, Pass};
use super::plan::Plan;
use super::sheet::Sheet;
use super::steps::{Part, Steps};
use super::transfer::Order;
use super::unflushed::Unflushed;
use super::unit::{self, Exit};
use super::workers::{Stage, Workers};
use crate::Result;
use crate::index::{Index, Shape, Subspace, Turns};
use crate::memo::Memo;
use crate::table::{Detail, Folder, Table};

/// What all the work of a build shares.
pub(super) struct Solver<'a> {
    pub index: &'a Index,
    pub folder: &'a Folder,
    pub detail: Detail,
    pub cpu: Cpu,
    pub geometry: Geometry,
    pub workers: Workers<'a>,
    pub pool: Arc<Pool>,
    /// The bytes of pages beyond which solved sheets are dropped from the cache.
    pub budget: u64,
    pub cache: SheetCache,
    pub unflushed: Unflushed,
    /// Both by shape, by part, and by whether only mills are wanted.
    pub links: Memo<(Shape, Part, bool), Option<Arc<Links>>>,
    pub steps: Memo<(Shape, Part, bool), Option<Arc<Steps>>>,
    pub orders: Memo<(Shape, Turns), Arc<Order>>,
}

/// What to make of the best move that leaves the unit.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Finish {
    /// Keep its worth, for a unit that goes on to iterate.
    Worth,
    /// There is no other move, so it gives the position's cell.
    Cell,
}

impl<'a> Solver<'a> {
    pub fn new(
        plan: &'a Plan,
        folder: &'a Folder,
        cpu: Cpu,
        budget: u64,
        stop: &'a AtomicBool,
    ) -> Result<Self> {
        let uses = plan.units.iter().enumerate().flat_map(|(place, unit)| {
            let inputs =
                unit.subspaces.iter().flat_map(|&member| unit::inputs(plan.game(), member));
            inputs.map(move |input| (input, place))
        });
        Ok(Self {
            index: &plan.index,
            folder,
            detail: plan.detail,
            cpu,
            geometry: Geometry::new(&plan.index),
            workers: Workers::new(stop)?,
            pool: Pool::new(plan.page_bytes),
            budget,
            cache: SheetCache::new(uses),
            unflushed: Unflushed::default(),
            links: Memo::default(),
            steps: Memo::default(),
            orders: Memo::default(),
        })
    }

    /// A sheet whose cells are yet to be written.
    pub fn sheet<C: Cell>(&self, subspace: Subspace) -> Result<Sheet<C>> {
        let grid = Grid::new(self.index, subspace);
        let count = grid.pages(self.pool.page_bytes / size_of::<Lanes<C>>());
        Ok(Sheet::new(grid, self.pool.take(count, self.budget, || self.cache.release())?))
    }

    fn filled<C: Cell>(&self, subspace: Subspace, cell: C) -> Result<Sheet<C>> {
        let mut sheet = self.sheet(subspace)?;
        self.workers.map(Stage::Exit, sheet.strips_mut(), |strip, _| {
            strip.rows.into_iter().for_each(|row| row.as_flattened_mut().fill(cell));
            Ok(())
        })?;
        Ok(sheet)
    }

    /// An input's files, which must have the build's detail.
    pub fn table(&self, subspace: Subspace) -> Result<Table> {
        self.unflushed.wait(subspace, &self.workers)?;
        let table = self.folder.table(self.index, subspace, self.detail)?;
        let whole = table.filter(|table| table.detail() == self.detail);
        whole.ok_or_else(|| unit::unbuilt(&self.folder.path_of(subspace, self.detail)))
    }

    /// A solved subspace, for the unit at place `user` in the plan.
    pub fn input<C: Cell>(&self, subspace: Subspace, user: usize) -> Result<Arc<Sheet<C>>> {
        let sheet = match self.cache.get(subspace) {
            Some(sheet) => sheet,
            None => Arc::new(match self.table(subspace)? {
                table if table.stored(self.detail) => self.load(subspace, &table)?,
                _ => self.best_exits(subspace, Finish::Cell, user)?,
            }),
        };
        self.cache.offer(&sheet, user);
        Ok(sheet)
    }

    /// The best of the moves that leave a subspace's unit, in every position.
    pub fn best_exits<C: Cell>(
        &self,
        subspace: Subspace,
        finish: Finish,
        user: usize,
    ) -> Result<Sheet<C>> {
        let game = self.index.game();
        let (exits, mut best) = (unit::exits(game, subspace), None);
        for (number, exit) in exits.iter().enumerate() {
            let target = self.after_captures(exit, user)?;
            let mut sheet = best.map_or_else(|| self.sheet(subspace), Ok)?;
            let finish = if number + 1 == exits.len() { finish } else { Finish::Worth };
            self.add_exit(exit, &target, &mut sheet, number > 0, finish)?;
            best = Some(sheet);
        }
        let stuck = C::of(game.stuck(subspace.mover_total(), subspace.on_board()).into());
        best.map_or_else(
            || self.filled(subspace, if finish == Finish::Cell { stuck } else { C::NO_MOVE }),
            Ok,
        )
    }

    /// The worth of moving into each position of an exit's target, once the best men are taken.
    fn after_captures<C: Cell>(&self, exit: &Exit, user: usize) -> Result<Arc<Sheet<C>>> {
        let Some(input) = exit.input(self.index.game()) else {
            return self.filled(exit.target, C::LOST).map(Arc::new);
        };
        let mut sheet = self.input(input, user)?;
        for captures in (0..exit.captures).rev() {
            sheet = Arc::new(self.take(exit.after(captures), &sheet)?);
        }
        Ok(sheet)
    }

    /// The best capture of one of the mover's men, valued by `fewer`.
    fn take<C: Cell>(&self, subspace: Subspace, fewer: &Sheet<C>) -> Result<Sheet<C>> {
        let (mut sheet, target_rows) = (self.sheet::<C>(subspace)?, &fewer.rows());
        let pass = |mills| Pass {
            solver: self,
            action: Action::Take,
            mills,
            target: &fewer.grid,
            target_rows,
        };
        let unsafe_mills = if self.index.game().rules().take_from_mills { MOST_MILLS } else { 0 };
        let (loose, any) = (pass(0..=unsafe_mills), pass(0..=MOST_MILLS));
        self.workers.map(Stage::Take, sheet.strips_mut(), |mut strip, buffers| {
            let (loose, width) = (loose.band(&strip.band), strip.band.width);
            for (class, rows) in
                (strip.class..).step_by(BATCH_ROWS).zip(strip.rows.chunks_mut(BATCH_ROWS))
            {
                let best = buffers.cells.get(rows.len() * width);
                loose.best(class, &mut buffers.kernel, best);
                // Only where all men are in mills is there no loose one, and few rows allow that.
                if self.merge(rows, best, |_, new| new) == C::NO_MOVE {
                    any.band(&strip.band).best(class, &mut buffers.kernel, best);
                    self.merge(rows, best, |old, new| if old == C::NO_MOVE { new } else { old });
                }
            }
            Ok(())
        })?;
        Ok(sheet)
    }

    /// Raises `sheet` by the moves of one exit. Unless `keep`, what it held is ignored.
    fn add_exit<C: Cell>(
        &self,
        exit: &Exit,
        target: &Sheet<C>,
        sheet: &mut Sheet<C>,
        keep: bool,
        finish: Finish,
    ) -> Result<()> {
        let (action, mills, target_rows) = (exit.action, exit.mills.clone(), &target.rows());
        let pass = Pass { solver: self, action, mills, target: &target.grid, target_rows };
        self.workers.map(Stage::Exit, sheet.strips_mut(), |mut strip, buffers| {
            let (pass, width) = (pass.band(&strip.band), strip.band.width);
            for (class, rows) in
                (strip.class..).step_by(BATCH_ROWS).zip(strip.rows.chunks_mut(BATCH_ROWS))
            {
                let best = buffers.cells.get(rows.len() * width);
                pass.best(class, &mut buffers.kernel, best);
                // The closures own their copy, or the compiler would not vectorise their loops.
                let most = if keep { C::LOST } else { C::NO_MOVE };
                match (finish, self.detail) {
                    (Finish::Worth, _) if !keep => self.merge(rows, best, |_, new| new),
                    (Finish::Worth, _) => self.merge(rows, best, C::max),
                    (_, Detail::Outcomes) => self.merge(rows, best, move |old, new| {
                        old.min(most).max(new).parent(Detail::Outcomes)
                    }),
                    (_, Detail::Distances) => self.merge(rows, best, move |old, new| {
                        old.min(most).max(new).parent(Detail::Distances)
                    }),
                };
            }
            Ok(())
        })?;
        Ok(())
    }

    /// Sets each cell of `rows` from its old content and its cell of `best`. Gives the least.
    pub fn merge<C: Cell>(
        &self,
        rows: &mut [&mut [Lanes<C>]],
        best: &[Lanes<C>],
        rule: impl Fn(C, C) -> C,
    ) -> C {
        self.cpu.run(
            #[inline(always)]
            move || {
                let (rule, mut least, width) = (rule, C::LOST, rows[0].len());
                rows.iter().for_each(|row| prefetch_pages(row));
                for (row, best) in rows.iter_mut().zip(best.chunks(width)) {
                    for (cell, &best) in row.as_flattened_mut().iter_mut().zip(best.as_flattened())
                    {
                        *cell = rule(*cell, best);
                        least = least.min(*cell);
                    }
                }
                least
            },
        )
    }
}
