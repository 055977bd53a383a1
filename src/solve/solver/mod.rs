//! Valuing the moves that leave a work unit, from the subspaces that they lead to.

pub(super) mod bans;
mod iterate;
pub(super) mod long_waits;
mod retrograde;
pub(super) mod schedule;
mod sweep;

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use morris_tb_core::internal::Cpu;
use morris_tb_core::internal::graph::{self, Exit, MOST_MILLS};
use morris_tb_core::internal::table::{Detail, Table, stored_wait};

use self::bans::Bans;
use crate::game::{Outcome, Subspace};
use crate::index::{Index, LANES};
use crate::solve::kernels::word::{Row, Word};
use crate::solve::order;
use crate::solve::passes::pass::{MoveLists, Pass, merge};
use crate::solve::passes::steps::Action;
use crate::solve::passes::strips::{Cutter, Wanted};
use crate::solve::plan::{Plan, Unit};
use crate::solve::runtime::pages::Pool;
use crate::solve::runtime::unflushed::Unflushed;
use crate::solve::runtime::workers::{Stage, Workers};
use crate::solve::sheets::cache::SheetCache;
use crate::solve::sheets::cell::{Bits, Cell};
use crate::solve::sheets::grid::Grid;
use crate::solve::sheets::locator::Locator;
use crate::solve::sheets::sheet::{Plane, Sheet};
use crate::solve::transfer::Transfer;
use crate::store::Folder;
use crate::{Error, Job, Result};

/// The rows that a thread takes at a time, where they need no order.
const ROWS_A_TASK: usize = 256;

/// The error for an input's file that is not there.
pub(crate) fn unbuilt(file: &Path) -> Error {
    Error::Missing(format!("the input {} has not been built", file.display()))
}

/// What all the work of a build shares.
pub(crate) struct Solver<'a> {
    pub index: &'a Index,
    pub folder: &'a Folder,
    /// That of the files which it writes.
    pub detail: Detail,
    /// That of the files which it reads. Where it is less, a move out of a unit ends the count.
    pub input_detail: Detail,
    /// Whether it builds limit tables: see [`Cell::parent`].
    pub waits: bool,
    pub workers: Workers<'a>,
    pub pool: Arc<Pool>,
    /// The bytes of pages beyond which solved sheets are dropped from the cache.
    pub budget: u64,
    pub cache: SheetCache,
    pub unflushed: Unflushed,
    pub lists: MoveLists<'a>,
    pub cutter: Cutter<'a>,
    pub transfer: Transfer<'a>,
    /// Only units with slides need it.
    locator: OnceLock<Locator<'a>>,
    bans: Option<Bans<'a>>,
}

/// A visit of [`Pass::each_row`] that threads can share.
type SharedVisit<'a, W> = dyn Fn(usize, &mut Row<W>, &mut Row<W>) + Sync + 'a;

/// What to make of the best move that leaves the unit.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Finish {
    /// Keep its worth, for a unit that goes on to iterate.
    Worth,
    /// There is no other move, so it gives the position's cell.
    Cell,
}

/// What a plane holds before an exit is added to it.
#[derive(Clone, Copy)]
enum Earlier {
    Unwritten,
    Exits,
}

impl<'a> Solver<'a> {
    /// For the `units` of a plan, in the order in which they will be solved.
    pub fn new(
        plan: &'a Plan,
        units: &[Unit],
        folder: &'a Folder,
        cpu: Cpu,
        budget: u64,
        job: &'a Job,
    ) -> Result<Self> {
        let index = &plan.index;
        Ok(Self {
            index,
            folder,
            detail: plan.detail,
            input_detail: plan.input_detail(),
            waits: index.kind().has_waits(),
            workers: Workers::new(cpu, job)?,
            pool: Pool::new(plan.page_bytes),
            budget,
            cache: SheetCache::new(order::readers(plan.game(), units)),
            unflushed: Unflushed::default(),
            lists: MoveLists::new(index, cpu),
            cutter: Cutter::new(index),
            transfer: Transfer::new(index, cpu),
            locator: OnceLock::new(),
            bans: plan.bans.as_ref().map(|bans| Bans::new(bans, index, units)),
        })
    }

    fn locator(&self) -> &Locator<'a> {
        self.locator.get_or_init(|| Locator::new(self.index))
    }

    /// A plane whose words are yet to be written.
    pub fn plane<C: Cell>(&self, grid: &Arc<Grid>, number: usize) -> Result<Plane<C>> {
        let capacity = self.pool.page_bytes / size_of::<[C::Word; LANES]>();
        let count = grid.pages(capacity, C::SLICES);
        let pages = self.pool.take(count, self.budget, || self.cache.release())?;
        Ok(Plane::new(grid.clone(), number, pages))
    }

    fn sheet<C: Cell>(&self, subspace: Subspace) -> Result<Sheet<C>> {
        let grid = Arc::new(Grid::new(self.index, subspace));
        let planes = (0..C::PLANES).map(|number| self.plane(&grid, number));
        Ok(Sheet { planes: planes.collect::<Result<_>>()? })
    }

    /// Changes every row of a plane, which `change` gets with its number.
    pub fn each_row<C: Cell>(
        &self,
        stage: Stage,
        plane: &mut Plane<C>,
        change: &(dyn Fn(usize, &mut Row<C::Word>) + Sync),
    ) -> Result<()> {
        let mut rows = plane.rows_mut();
        self.workers.map(stage, rows.chunks_mut(ROWS_A_TASK).enumerate(), |(task, rows), _| {
            for (number, row) in (task * ROWS_A_TASK..).zip(rows) {
                change(number, row);
            }
            Ok(())
        })?;
        Ok(())
    }

    fn filled<C: Cell>(&self, subspace: Subspace, worth: C::Word) -> Result<Sheet<C>> {
        let mut sheet = self.sheet::<C>(subspace)?;
        for plane in &mut sheet.planes {
            let word = C::uniform(worth, plane.number);
            self.each_row(Stage::Exit, plane, &|_, row| row.as_flattened_mut().fill(word))?;
        }
        Ok(sheet)
    }

    /// An input's files, which must have the detail that the build reads.
    pub fn table(&self, subspace: Subspace) -> Result<Table> {
        self.table_with(subspace, self.input_detail)
    }

    fn table_with(&self, subspace: Subspace, detail: Detail) -> Result<Table> {
        self.unflushed.wait(subspace, &self.workers)?;
        let table = self.folder.table(self.index, subspace, detail)?;
        let whole = table.filter(|table| table.detail() == detail);
        whole.ok_or_else(|| unbuilt(&self.folder.path_of(subspace, detail)))
    }

    /// Reads a table that stores all that these cells hold.
    fn load<C: Cell>(&self, subspace: Subspace) -> Result<Sheet<C>> {
        let mut sheet = self.sheet(subspace)?;
        self.transfer.load(&self.workers, &mut sheet, &|| self.table_with(subspace, C::DETAIL))?;
        Ok(sheet)
    }

    /// A solved subspace, for the unit at place `user` in the build.
    pub fn input<C: Cell>(&self, subspace: Subspace, user: usize) -> Result<Arc<Sheet<C>>> {
        let sheet = match self.cache.get(subspace) {
            Some(sheet) => sheet,
            None if self.table(subspace)?.stored(self.input_detail) => {
                Arc::new(self.load(subspace)?)
            }
            None => Arc::new(self.best_exits(subspace, Finish::Cell, user)?),
        };
        self.cache.offer(&sheet, user);
        Ok(sheet)
    }

    /// The outcomes in whole words, all so many steps from the least distance.
    pub fn widened<C: Cell>(&self, outcomes: &Sheet<Bits>, steps: u16) -> Result<Sheet<C>> {
        let mut sheet = self.sheet::<C>(outcomes.grid().subspace)?;
        let lost = outcomes.planes[Bits::LOST].rows();
        let not_won = outcomes.planes[Bits::NOT_WON].rows();
        let win = C::Word::of(stored_wait(Outcome::Win, steps));
        let loss = C::Word::of(stored_wait(Outcome::Loss, steps));
        self.each_row(Stage::Load, &mut sheet.planes[0], &|number, row| {
            let bits = lost[number].iter().zip(not_won[number]);
            for (bundles, (lost, not_won)) in row.chunks_mut(Bits::SLICES).zip(bits) {
                for (slice, bundle) in bundles.iter_mut().enumerate() {
                    let bit = 1 << slice;
                    *bundle = std::array::from_fn(|lane| {
                        let unless_lost = if not_won[lane] & bit == 0 { win } else { Word::DRAW };
                        if lost[lane] & bit == 0 { unless_lost } else { loss }
                    });
                }
            }
        })?;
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
        let exits = graph::exits(game, subspace);
        let bans = self.bans.as_ref().filter(|bans| bans.swings(subspace));
        // The worths of swings are corrected after the last pass, from the targets of all exits.
        let last_finish = if bans.is_some() { Finish::Worth } else { finish };
        let mut targets = Vec::new();
        let user = self.first_reader(subspace, user);
        let mut best = None;
        for (number, exit) in exits.iter().enumerate() {
            let target = self.after_captures::<C>(exit, user)?;
            let mut sheet = match best {
                Some(sheet) => sheet,
                None => self.sheet(subspace)?,
            };
            let earlier = if number == 0 { Earlier::Unwritten } else { Earlier::Exits };
            let finish = if number + 1 == exits.len() { last_finish } else { Finish::Worth };
            for (plane, target) in sheet.planes.iter_mut().zip(&target.planes) {
                self.add_exit(exit, target, plane, earlier, finish)?;
            }
            if bans.is_some() {
                targets.push((exit.clone(), target));
            }
            best = Some(sheet);
        }
        if let Some((bans, sheet)) = bans.zip(best.as_mut()) {
            self.correct_exits(bans, sheet, &targets)?;
        }
        let Some(mut sheet) = best else {
            let stuck = C::Word::of(game.stuck(subspace.mover_total(), subspace.on_board()).into());
            let worth = if finish == Finish::Cell { stuck } else { C::Word::NO_MOVE };
            return self.filled(subspace, worth);
        };
        if finish == Finish::Cell {
            for plane in &mut sheet.planes {
                if last_finish == Finish::Worth {
                    self.each_row(Stage::Exit, plane, &|_, row| {
                        for word in row.as_flattened_mut() {
                            *word = C::parent(*word, self.waits);
                        }
                    })?;
                }
                plane.number = C::opposite(plane.number);
            }
            sheet.planes.sort_by_key(|plane| plane.number);
        }
        Ok(sheet)
    }

    /// Raises `plane` by the moves of one exit.
    fn add_exit<C: Cell>(
        &self,
        exit: &Exit,
        target: &Plane<C>,
        plane: &mut Plane<C>,
        earlier: Earlier,
        finish: Finish,
    ) -> Result<()> {
        let cpu = self.workers.cpu;
        let waits = self.waits;
        let target_rows = target.rows();
        let pass = self.pass(exit.kind.into(), exit.mills.clone(), &target.grid, &target_rows);
        self.run_pass(Stage::Exit, &pass, plane, Wanted::ALL, &|_, row, best| match (
            finish, earlier,
        ) {
            (Finish::Worth, Earlier::Unwritten) => row.copy_from_slice(best),
            (Finish::Worth, Earlier::Exits) => merge(cpu, row, best, C::better),
            (Finish::Cell, Earlier::Unwritten) => {
                merge(cpu, row, best, move |_, new| C::parent(new, waits))
            }
            (Finish::Cell, Earlier::Exits) => {
                merge(cpu, row, best, move |old, new| C::parent(C::better(old, new), waits))
            }
        })
    }

    /// The worth of moving into each position of an exit's target, once the best men are taken.
    fn after_captures<C: Cell>(&self, exit: &Exit, user: usize) -> Result<Arc<Sheet<C>>> {
        let Some(input) = exit.input(self.index.game()) else {
            return self.filled(exit.target, C::Word::LOST).map(Arc::new);
        };
        let mut sheet = if C::DETAIL > self.input_detail {
            // A slide that leaves the unit leads to a side that must place, one ply later.
            Arc::new(self.widened(&*self.input(input, user)?, exit.is_quiet().into())?)
        } else {
            self.input(input, user)?
        };
        for captures in (0..exit.captures).rev() {
            sheet = Arc::new(self.take(exit.after(captures), &sheet)?);
        }
        Ok(sheet)
    }

    /// The best slide or flight that closes no mill, valued by the solved sheet that those lead to.
    fn best_slides<C: Cell>(&self, subspace: Subspace, turned: &Sheet<C>) -> Result<Sheet<C>> {
        self.best_of(Stage::Ban, subspace, self.action(subspace), 0..=0, turned)
    }

    /// The worth of each position's best move of one action whose man is in so many mills.
    fn best_of<C: Cell>(
        &self,
        stage: Stage,
        subspace: Subspace,
        action: Action,
        mills: RangeInclusive<usize>,
        target: &Sheet<C>,
    ) -> Result<Sheet<C>> {
        let mut sheet = self.sheet::<C>(subspace)?;
        for (plane, target) in sheet.planes.iter_mut().zip(&target.planes) {
            let target_rows = target.rows();
            let pass = self.pass(action, mills.clone(), &target.grid, &target_rows);
            self.run_pass(stage, &pass, plane, Wanted::ALL, &|_, row, best| {
                row.copy_from_slice(best)
            })?;
        }
        Ok(sheet)
    }

    /// The best capture of one of the mover's men, valued by `fewer`.
    fn take<C: Cell>(&self, subspace: Subspace, fewer: &Sheet<C>) -> Result<Sheet<C>> {
        let mills_protect = !self.index.game().rules().take_from_mills;
        let mills = 0..=if mills_protect { 0 } else { MOST_MILLS };
        let mut sheet = self.best_of(Stage::Take, subspace, Action::Take, mills, fewer)?;
        if mills_protect {
            self.take_from_mills(&mut sheet, fewer)?;
        }
        Ok(sheet)
    }

    /// Where a sheet of captures has none, because every man is in a mill, any man may be taken.
    fn take_from_mills<C: Cell>(&self, sheet: &mut Sheet<C>, fewer: &Sheet<C>) -> Result<()> {
        let cpu = self.workers.cpu;
        // Bits cannot tell a capture that loses from none. So they ask again, as if every capture won.
        let mut has_loose_man = None;
        if C::SLICED {
            let winning = vec![[C::Word::LOST; LANES]; fewer.grid().widest()];
            let like = |row: &&Row<_>| &winning[..row.len()];
            let target_rows: Vec<_> = fewer.planes[0].rows().iter().map(like).collect();
            let pass = self.pass(Action::Take, 0..=0, fewer.grid(), &target_rows);
            let plane = has_loose_man.insert(self.plane::<C>(sheet.grid(), 0)?);
            let copy = |_, row: &mut Row<_>, best: &mut Row<_>| row.copy_from_slice(best);
            self.run_pass(Stage::Take, &pass, plane, Wanted::AllInMills, &copy)?;
        }
        let has_loose_man = has_loose_man.as_ref().map(Plane::rows);
        for (plane, fewer) in sheet.planes.iter_mut().zip(&fewer.planes) {
            let target_rows = fewer.rows();
            let pass = self.pass(Action::Take, 0..=MOST_MILLS, &fewer.grid, &target_rows);
            self.run_pass(Stage::Take, &pass, plane, Wanted::AllInMills, &|number, row, any| {
                if let Some(loose) = &has_loose_man {
                    merge(cpu, any, loose[number], |any, loose| any & !loose);
                    merge(cpu, row, any, C::better);
                } else {
                    merge(cpu, row, any, |old, any| if old == Word::NO_MOVE { any } else { old });
                }
            })?;
        }
        Ok(())
    }

    pub fn pass<'p, C: Cell>(
        &'p self,
        action: Action,
        mills: RangeInclusive<usize>,
        target: &'p Grid,
        target_rows: &'p [&'p Row<C::Word>],
    ) -> Pass<'p, C> {
        Pass { lists: &self.lists, action, mills, target, target_rows }
    }

    /// Runs a pass over the `wanted` rows of a plane.
    fn run_pass<C: Cell>(
        &self,
        stage: Stage,
        pass: &Pass<C>,
        plane: &mut Plane<C>,
        wanted: Wanted,
        visit: &SharedVisit<C::Word>,
    ) -> Result<()> {
        let grid = plane.grid.clone();
        let strips = self.cutter.strips::<C, _>(&grid, pass.action, plane.rows_mut(), wanted);
        self.workers.map(stage, strips, |mut strip, buffers| {
            pass.each_row(&mut strip, &[], buffers, &mut |number, row, best| {
                visit(number, row, best)
            });
            Ok(())
        })?;
        Ok(())
    }
}
