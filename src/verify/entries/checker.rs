//! Checking one table: its values are worked out from its successors', and compared.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

use super::cache::{Key, SheetCache};
use super::cell::Cell;
use super::columns::Columns;
use super::row::{Row, Targets};
use super::sheet::{Sheet, Strip};
use crate::game::{Outcome, Value};
use crate::index::{Index, Men, Shape, Subspace};
use crate::table::{Detail, SPAN, Span, Table, code, read_wait};
use crate::verify::Wrong;
use crate::verify::catalogue::{Catalogue, files};
use crate::verify::referee::{Referee, Way};
use crate::{Error, Result};

pub(super) struct Checker<'a, C: Cell> {
    pub index: &'a Index,
    pub referee: &'a Referee,
    pub catalogue: &'a Catalogue<'a>,
    pub columns: Columns<'a, C>,
    pub cache: SheetCache<C>,
    pub stop: &'a AtomicBool,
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
    /// Gives the table's first wrong entry. Wrong counts in a header are an error.
    pub fn check(&mut self, subspace: Subspace, detail: Detail) -> Result<Option<Wrong>> {
        let mut sheet = self.implied(subspace, detail)?;
        let table = self.catalogue.read(subspace)?;
        if let Some(stored) = detail.files().filter(|&file| table.stored(file)).last() {
            let compare = |strip| self.compare(subspace, strip, &table, stored).transpose();
            if let Some(found) = sheet.strips.par_iter().find_map_first(compare) {
                return found.map(Some);
            }
        }
        for (file, counts) in files(&table).zip(self.count(&sheet, detail)) {
            if file.label().detail <= detail && file.counts() != counts {
                return Err(Error::corrupt(file.path(), "its header miscounts its values"));
            }
        }
        // Placements lead to such a table, and they read no waits.
        let mut kept = detail;
        if self.referee.limited && !table.stored(detail) {
            kept = Detail::Outcomes;
            sheet
                .strips
                .par_iter_mut()
                .for_each(|strip| strip.cells.iter_mut().for_each(|c| *c = c.outcome()));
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
            self.fill(subspace, |this, strip| {
                let (shape, mut spare) = (strip.columns, Vec::new());
                for (class, best) in strip.classes(this.index).iter().zip(rows(strip)) {
                    this.row(class.men, shape).captures(&fewer, best, &mut spare);
                }
                Ok(())
            })?
        } else {
            let table = self.catalogue.read(subspace)?;
            match table.stored(detail) {
                true => self.fill(subspace, |this, strip| this.load(strip, &table, detail))?,
                false => self.implied(subspace, detail)?,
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
        self.fill(subspace, |this, strip| {
            let shape = strip.columns;
            for (class, best) in strip.classes(this.index).iter().zip(rows(strip)) {
                for (places, targets) in &ways {
                    this.row(class.men, shape).moves(subspace, *places, targets, best);
                }
                match detail {
                    _ if drawn => best.fill(C::DRAW),
                    Detail::Distances if this.referee.limited => {
                        best.iter_mut().for_each(|c| *c = c.before_within(limit))
                    }
                    Detail::Distances => best.iter_mut().for_each(|c| *c = c.before()),
                    Detail::Outcomes => best.iter_mut().for_each(|c| *c = c.before().outcome()),
                }
            }
            Ok(())
        })
    }

    fn row(&self, men: Men, shape: Shape) -> Row<'_, C> {
        let half = self.index.columns.points;
        Row { referee: self.referee, columns: &self.columns, half, men, shape }
    }

    fn go_on(&self) -> Result<()> {
        if self.stop.load(Ordering::Relaxed) { Err(Error::Stopped) } else { Ok(()) }
    }

    fn fill(
        &mut self,
        subspace: Subspace,
        work: impl Fn(&Self, &mut Strip<C>) -> Result<()> + Sync,
    ) -> Result<Sheet<C>> {
        let mut sheet = Sheet::new(self.index, subspace);
        self.cache.make_room(sheet.reserved_bytes());
        // In order, so that the threads work on like rows and share their lists in the cache.
        sheet.strips.iter_mut().par_bridge().try_for_each(|strip| {
            self.go_on()?;
            self.cache.spares.supply(strip);
            work(self, strip)
        })?;
        Ok(sheet)
    }

    /// Reads a strip's cells from a table that stores `detail`.
    fn load(&self, strip: &mut Strip<C>, table: &Table, detail: Detail) -> Result<()> {
        let layout = self.index.layout(table.outcomes.label().subspace);
        let runs = layout.sections[strip.section].runs(self.index);
        let (mut span, mut number) = (Span::default(), None);
        let (mut unpacked, mut kept) = (vec![C::DRAW; SPAN], Vec::new());
        let mut read = |mut at: u64, mut out: &mut [C]| {
            while !out.is_empty() {
                let (wanted, first) = ((at / SPAN as u64) as usize, (at % SPAN as u64) as usize);
                if number.replace(wanted) != Some(wanted) {
                    span.read(table, wanted, detail)?;
                    C::unpack(&mut span, &mut unpacked);
                }
                let piece;
                (piece, out) = out.split_at_mut(out.len().min(SPAN - first));
                piece.copy_from_slice(&unpacked[first..][..piece.len()]);
                at += piece.len() as u64;
            }
            Ok::<_, Error>(())
        };
        for (class, row) in strip.classes.clone().zip(rows(strip)) {
            let run = &runs[runs.partition_point(|run| run.classes.end <= class)];
            if run.width == row.len() {
                read(run.row_start(class), row)?;
                continue;
            }
            kept.resize(run.width, C::DRAW);
            read(run.row_start(class), &mut kept)?;
            for (cell, &place) in row.iter_mut().zip(&*self.columns.places(run)) {
                *cell = kept[place.into() as usize];
            }
        }
        Ok(())
    }

    /// The first of a strip's cells that the table, which stores `detail`, contradicts.
    fn compare(
        &self,
        subspace: Subspace,
        implied: &Strip<C>,
        table: &Table,
        detail: Detail,
    ) -> Result<Option<Wrong>> {
        self.go_on()?;
        let mut stored = Strip { classes: implied.classes.clone(), cells: Vec::new(), ..*implied };
        self.cache.spares.supply(&mut stored);
        self.load(&mut stored, table, detail)?;
        let differs = |(&stored, &implied): (&C, &C)| {
            stored != if detail == Detail::Outcomes { implied.outcome() } else { implied }
        };
        let pairs = || stored.cells.iter().zip(&implied.cells);
        // A loop with no early exit is vectorised.
        let any = pairs().fold(false, |any, pair| any | differs(pair));
        let wrong = any.then(|| pairs().position(differs)).flatten().map(|at| {
            let row = implied.classes(self.index)[at / implied.width].men;
            let column = self.index.columns.arrangements(implied.columns)[at % implied.width];
            let men = [row[0] | column[0], row[1] | column[1]];
            let value = |cell: C| {
                if self.referee.limited {
                    read_wait(cell.value(detail))
                } else {
                    cell.value(detail)
                }
            };
            Wrong {
                position: subspace.position(self.index.game(), men),
                stored: value(stored.cells[at]),
                implied: value(implied.cells[at]),
            }
        });
        self.cache.spares.recycle([stored]);
        Ok(wrong)
    }

    /// The counts that the headers of a sheet's outcomes and distances should hold.
    fn count(&self, sheet: &Sheet<C>, detail: Detail) -> [Vec<u64>; 2] {
        let cells = C::LOST.into() + 1;
        let count = |mut totals: Vec<u64>, strip: &Strip<C>| {
            let (mut rest, classes) = (strip.cells.as_slice(), strip.classes(self.index));
            for alike in classes.chunk_by(|a, b| a.stabiliser.size() == b.stabiliser.size()) {
                let images = (self.index.group.order() / alike[0].stabiliser.size()) as u64;
                let rows;
                (rows, rest) = rest.split_at(alike.len() * strip.width);
                for (total, counts) in totals.iter_mut().zip(histogram(rows)) {
                    *total += images * u64::from(counts.iter().sum::<u32>());
                }
            }
            totals
        };
        let parts: Vec<_> = sheet.strips.par_iter().fold(|| vec![0; cells], count).collect();
        let (mut outcomes, mut distances) = (vec![0; 3], Vec::new());
        for (cell, &count) in parts.iter().flat_map(|part| part.iter().enumerate()) {
            if count > 0 {
                let value: Value = C::new(cell).value(detail);
                outcomes[usize::from(code(value.outcome()))] += count;
                if let Some(plies) = value.plies().map(usize::from) {
                    distances.resize(distances.len().max(plies + 1), 0);
                    distances[plies] += count;
                }
            }
        }
        [outcomes, distances]
    }
}

fn rows<C>(strip: &mut Strip<C>) -> impl Iterator<Item = &mut [C]> {
    strip.cells.chunks_mut(strip.width)
}

/// Each cell has several counters, so that a run of equal cells does not wait on one.
fn histogram<C: Cell>(cells: &[C]) -> Vec<[u32; 8]> {
    let mut counts = vec![[0; 8]; C::LOST.into() + 1];
    let (eights, rest) = cells.as_chunks::<8>();
    for eight in eights {
        eight.iter().enumerate().for_each(|(lane, &cell)| counts[cell.into()][lane] += 1);
    }
    rest.iter().for_each(|&cell| counts[cell.into()][0] += 1);
    counts
}
