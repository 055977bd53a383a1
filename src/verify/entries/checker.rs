//! Checking one table: its values are worked out from its successors', and compared.

use std::sync::Arc;

use morris_tb_core::internal::Cpu;
use morris_tb_core::internal::table::{Detail, Table};

use super::bans::BanTables;
use super::batch::{Batch, Target};
use super::cache::{Key, SheetCache};
use super::cell::Cell;
use super::columns::Columns;
use super::grouping::{Group, groups};
use super::lanes::{Block, LANES, Split};
use super::sheet::Sheet;
use super::stored::Stored;
use crate::game::{Outcome, Subspace};
use crate::index::Index;
use crate::verify::Mismatch;
use crate::verify::headers::Headers;
use crate::verify::referee::{Referee, Way};
use crate::{Error, Job, Result, parallel};

pub(super) struct Checker<'a, C: Cell> {
    pub index: &'a Index,
    pub referee: &'a Referee,
    pub headers: &'a Headers<'a>,
    pub columns: Columns<'a>,
    pub cache: SheetCache<C>,
    pub bans: BanTables<'a, C>,
    pub cpu: Cpu,
    pub job: &'a Job,
}

/// The sheet that values a way's moves, unless they end the game.
pub(super) fn key(referee: &Referee, way: &Way, detail: Detail) -> Option<Key> {
    way.after()?;
    Some(Key { subspace: way.target, captures: way.captures, detail: referee.reads(way, detail) })
}

/// Turns the cells of positions' best moves into their own.
#[inline(always)]
pub(super) fn finish<C: Cell>(
    referee: &Referee,
    subspace: Subspace,
    detail: Detail,
    best: &mut [C],
) {
    let limit = referee.limit(subspace);
    match detail {
        _ if referee.stuck(subspace) == Outcome::Draw => best.fill(C::DRAW),
        Detail::Distances if referee.limited => {
            best.iter_mut().for_each(|c| *c = c.before_within(limit))
        }
        Detail::Distances => best.iter_mut().for_each(|c| *c = c.before()),
        Detail::Outcomes => best.iter_mut().for_each(|c| *c = c.before().outcome()),
    }
}

impl<C: Cell> Checker<'_, C> {
    /// Gives the table's first wrong entry. Mismatch counts in a header are an error, and so is a
    /// wrong content hash of a file whose entries it compares.
    pub fn check(&mut self, subspace: Subspace, detail: Detail) -> Result<Option<Mismatch>> {
        let mut sheet = self.implied(subspace, detail)?;
        let table = self.headers.read(subspace)?;
        if let Some(stored) = detail.files().filter(|&file| table.stored(file)).last() {
            // A sheet of a stored table that is here before its check has been read from the files.
            let wrong = match self.cache.get(Key { subspace, captures: 0, detail: stored }) {
                Some(loaded) => self.stored(&table).compare_loaded(&sheet, &loaded, stored)?,
                None => self.stored(&table).compare(&sheet, stored)?,
            };
            if wrong.is_some() {
                return Ok(wrong);
            }
        }
        for (file, counts) in table.files().zip(self.stored(&table).count(&sheet, detail)?) {
            if file.label().detail <= detail && file.counts() != counts {
                return Err(Error::corrupt(file.path(), "its header miscounts its values"));
            }
        }
        // Placements lead to such a table, and they read no waits.
        let mut kept = detail;
        if self.referee.limited && !table.stored(detail) {
            kept = Detail::Outcomes;
            parallel::map(&mut sheet.strips, |strip| {
                strip.cells.iter_mut().for_each(|cell| *cell = cell.outcome());
                Ok(())
            })?;
        }
        self.cache.keep(Key { subspace, captures: 0, detail: kept }, sheet);
        Ok(None)
    }

    fn sheet(&mut self, key: Key) -> Result<Arc<Sheet<C>>> {
        let Key { subspace, detail, .. } = key;
        if let Some(sheet) = self.cache.get(key) {
            return Ok(sheet);
        }
        let sheet = if let Some(fewer) = key.fewer() {
            let fewer = self.sheet(fewer)?;
            self.fill(subspace, &|batch, best| batch.captures(&fewer, best))?
        } else {
            let table = self.headers.read(subspace)?;
            if table.stored(detail) {
                self.load(&table, detail)?
            } else {
                self.implied(subspace, detail)?
            }
        };
        Ok(self.cache.keep(key, sheet))
    }

    /// The value of every position of a subspace, by its best move.
    fn implied(&mut self, subspace: Subspace, detail: Detail) -> Result<Sheet<C>> {
        let swings = self.positions_with_swings(subspace, detail)?;
        let targets = self.targets(subspace, detail)?;
        let referee = self.referee;
        self.fill(subspace, &|batch, best| {
            batch.moves(subspace, &targets, best);
            finish(referee, subspace, detail, best.as_flattened_mut());
            if let Some(swings) = &swings {
                swings.overwrite(batch, best);
            }
        })
    }

    /// A subspace's ways, each with its sheet.
    pub(super) fn targets(&mut self, subspace: Subspace, detail: Detail) -> Result<Vec<Target<C>>> {
        let mut targets = Vec::new();
        // Captures go first, as making their sheets takes the most room.
        for way in self.referee.ways(subspace).into_iter().rev() {
            let sheet = key(self.referee, &way, detail).map(|key| self.sheet(key)).transpose()?;
            targets.push((way, sheet));
        }
        Ok(targets)
    }

    /// A sheet whose strips have their cells, but no values.
    fn blank(&mut self, subspace: Subspace) -> Result<Sheet<C>> {
        let mut sheet = Sheet::new(self.index, subspace);
        self.cache.make_room(sheet.reserved_bytes());
        self.cache.spares.supply(&mut sheet)?;
        Ok(sheet)
    }

    fn load(&mut self, table: &Table, detail: Detail) -> Result<Sheet<C>> {
        let mut sheet = self.blank(table.outcomes.label().subspace)?;
        self.stored(table).load(&mut sheet, detail)?;
        Ok(sheet)
    }

    fn stored<'a>(&'a self, table: &'a Table) -> Stored<'a> {
        Stored { index: self.index, columns: &self.columns, table, cpu: self.cpu, job: self.job }
    }

    /// Makes a sheet by batches. `work` gets cells without a move.
    pub(super) fn fill(&mut self, subspace: Subspace, work: &Work<C>) -> Result<Sheet<C>> {
        let mut sheet = self.blank(subspace)?;
        let Self { index, referee, ref columns, cpu, job, .. } = *self;
        let sections = sheet.strips.chunk_by_mut(|a, b| a.section == b.section);
        let groups = parallel::map(sections, |strips| Ok(groups(index, strips)))?;
        let one = |mut group: Group<C>| {
            job.go_on()?;
            let batch = Batch {
                referee,
                columns,
                cpu,
                half: index.columns.points,
                mover: group.turned[0].0[0],
                others: group.turned.iter().map(|(men, _)| men[1]).collect(),
                shape: group.columns,
            };
            let mut best = vec![[C::NO_MOVE; LANES]; group.rows[0].len() * LANES];
            work(&batch, &mut best);
            let shuffle = |lane: usize| columns.shuffle(group.turned[lane % group.turned.len()].1);
            let shuffles = &std::array::from_fn(shuffle);
            C::split(cpu, Split { joined: &best, shuffles, rows: &mut group.rows });
            Ok(())
        };
        // In order, so that the threads work on like rows and share their lists in the cache.
        parallel::map(groups.into_iter().flatten(), one)?;
        Ok(sheet)
    }
}

type Work<'a, C> = dyn Fn(&Batch, &mut [Block<C>]) + Sync + 'a;
