//! Checking one table: its values are worked out from its successors', and compared.

use std::sync::Arc;

use morris_tb_core::internal::Cpu;
use morris_tb_core::internal::table::{Detail, Table};

use super::batch::{Batch, Targets};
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
    pub cpu: Cpu,
    pub job: &'a Job,
}

/// By the number of men taken: the sheets that value a way's moves.
pub(super) fn keys(
    referee: &Referee,
    way: &Way,
    detail: Detail,
) -> impl DoubleEndedIterator<Item = Option<Key>> {
    let key = move |captures| Key {
        subspace: way.target,
        captures,
        detail: referee.reads(way, captures, detail),
    };
    (0..=way.captures).map(move |captures| way.after(captures).map(|_| key(captures)))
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
        let mut ways = Vec::new();
        for way in self.referee.ways(subspace) {
            // Captures go first, as making their sheets takes the most room.
            let sheets = keys(self.referee, &way, detail)
                .rev()
                .map(|key| key.map(|k| self.sheet(k)).transpose());
            let mut targets: Targets<C> = sheets.collect::<Result<_>>()?;
            targets.reverse();
            ways.push((way.places, targets));
        }
        let drawn = self.referee.stuck(subspace) == Outcome::Draw;
        let limit = self.referee.limit(subspace);
        let limited = self.referee.limited;
        self.fill(subspace, &|batch, best| {
            for (places, targets) in &ways {
                batch.moves(subspace, *places, targets, best);
            }
            let best = best.as_flattened_mut();
            match detail {
                _ if drawn => best.fill(C::DRAW),
                Detail::Distances if limited => {
                    best.iter_mut().for_each(|c| *c = c.before_within(limit))
                }
                Detail::Distances => best.iter_mut().for_each(|c| *c = c.before()),
                Detail::Outcomes => best.iter_mut().for_each(|c| *c = c.before().outcome()),
            }
        })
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
    fn fill(&mut self, subspace: Subspace, work: &Work<C>) -> Result<Sheet<C>> {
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
