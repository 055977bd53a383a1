//! Between a sheet and what a table's files hold: its entries, and the counts in its headers.

use std::ops::Range;

use morris_tb_core::internal::Cpu;
use morris_tb_core::internal::table::{Detail, Table, code, read_wait};

use super::cell::Cell;
use super::columns::Columns;
use super::reader::{Reader, Reading};
use super::sheet::{Sheet, Strip};
use crate::game::Value;
use crate::index::Index;
use crate::verify::Mismatch;
use crate::{Job, Result, parallel};

pub(super) struct Stored<'a> {
    pub index: &'a Index,
    pub columns: &'a Columns<'a>,
    pub table: &'a Table,
    pub cpu: Cpu,
    pub job: &'a Job,
}

/// Takes a row's place in its strip, its entries, and the entry of each of its slots.
type Visit<'a, C> = dyn FnMut(usize, &[C], &[u32]) + 'a;

/// How many strips share a reader. The chunk between two readers is decoded by both.
fn strips_a_reader(strips: usize) -> usize {
    strips.div_ceil(8 * rayon::current_num_threads()).clamp(1, 16)
}

impl Stored<'_> {
    /// Reads a sheet's cells from the table, which stores `detail`, and checks those files' hashes.
    pub fn load<C: Cell>(&self, sheet: &mut Sheet<C>, detail: Detail) -> Result<()> {
        let reading = Reading::new(self.table, detail, self.cpu);
        let size = strips_a_reader(sheet.strips.len());
        parallel::map(sheet.strips.chunks_mut(size), |strips| {
            let reader = &mut reading.reader();
            for Strip { section, classes, width, cells, .. } in strips {
                self.each_row(reader, *section, classes, &mut |row, entries, places| {
                    pick(entries, places, &mut cells[row * *width..][..*width]);
                })?;
            }
            Ok(())
        })?;
        reading.finish()
    }

    /// The first of a sheet's cells that the table, which stores `detail`, contradicts. It checks
    /// those files' hashes.
    pub fn compare<C: Cell>(&self, implied: &Sheet<C>, detail: Detail) -> Result<Option<Mismatch>> {
        let reading = Reading::new(self.table, detail, self.cpu);
        let size = strips_a_reader(implied.strips.len());
        let found = parallel::map(implied.strips.chunks(size), |strips| {
            let reader = &mut reading.reader();
            let mut wrong = None;
            for strip in strips {
                let mut stored = vec![C::DRAW; strip.width];
                self.each_row(
                    reader,
                    strip.section,
                    &strip.classes,
                    &mut |row, entries, places| {
                        pick(entries, places, &mut stored);
                        if wrong.is_none() {
                            wrong = self.first_wrong(strip, row * strip.width, &stored, detail);
                        }
                    },
                )?;
            }
            Ok(wrong)
        })?;
        reading.finish()?;
        Ok(found.into_iter().flatten().next())
    }

    /// The same for a table that has been loaded.
    pub fn compare_loaded<C: Cell>(
        &self,
        implied: &Sheet<C>,
        loaded: &Sheet<C>,
        detail: Detail,
    ) -> Result<Option<Mismatch>> {
        let pairs = implied.strips.iter().zip(&loaded.strips);
        let found = parallel::map(pairs, |(implied, loaded)| {
            Ok(self.first_wrong(implied, 0, &loaded.cells, detail))
        })?;
        Ok(found.into_iter().flatten().next())
    }

    fn each_row<C: Cell>(
        &self,
        reader: &mut Reader<C>,
        section: usize,
        classes: &Range<usize>,
        visit: &mut Visit<C>,
    ) -> Result<()> {
        self.job.go_on()?;
        let layout = self.index.layout(self.table.outcomes.label().subspace);
        for run in layout.sections[section].runs(self.index) {
            let shared = run.classes.start.max(classes.start)..run.classes.end.min(classes.end);
            if shared.is_empty() {
                continue;
            }
            let places = self.columns.places(run);
            let mut entries = vec![C::DRAW; run.width];
            for class in shared {
                reader.read(run.row_start(class), &mut entries)?;
                visit(class - classes.start, &entries, &places);
            }
        }
        Ok(())
    }

    /// Compares `stored` with a strip's cells from `first` on.
    fn first_wrong<C: Cell>(
        &self,
        implied: &Strip<C>,
        first: usize,
        stored: &[C],
        detail: Detail,
    ) -> Option<Mismatch> {
        let differs = |(&stored, &implied): (&C, &C)| {
            stored != if detail == Detail::Outcomes { implied.outcome() } else { implied }
        };
        let pairs = || stored.iter().zip(&implied.cells[first..]);
        // A loop with no early exit is vectorised.
        let any = pairs().fold(false, |any, pair| any | differs(pair));
        let at = first + any.then(|| pairs().position(differs))??;
        let row = implied.classes(self.index)[at / implied.width].men;
        let column = self.columns.slots(implied.columns).men[at % implied.width];
        let men = [row[0] | column[0], row[1] | column[1]];
        let value = |cell: C| {
            let value = cell.value(detail);
            if self.index.kind().has_waits() { read_wait(value) } else { value }
        };
        Some(Mismatch {
            position: self.table.outcomes.label().subspace.position(self.index.game(), men),
            stored: value(stored[at - first]),
            implied: value(implied.cells[at]),
        })
    }

    /// The counts that the headers of a sheet's outcomes and distances should hold.
    pub fn count<C: Cell>(&self, sheet: &Sheet<C>, detail: Detail) -> Result<[Vec<u64>; 2]> {
        let cells = C::LOST.into() + 1;
        let count = |strip: &Strip<C>| {
            let mut totals = vec![0; cells];
            let slots = self.columns.slots(strip.columns);
            let mut rows = strip.cells.chunks(strip.width);
            let mut others = Vec::new();
            let classes = strip.classes(self.index);
            for alike in classes.chunk_by(|a, b| a.stabiliser.size() == b.stabiliser.size()) {
                let images = (self.index.group.order() / alike[0].stabiliser.size()) as u64;
                let mut counts = vec![[0; 8]; cells];
                for row in rows.by_ref().take(alike.len()) {
                    others.clear();
                    others.extend(slots.others.iter().map(|&slot| row[slot as usize]));
                    for run in &slots.distinct {
                        histogram(&row[run.clone()], &mut counts);
                    }
                    histogram(&others, &mut counts);
                }
                for (total, counts) in totals.iter_mut().zip(counts) {
                    *total += images * u64::from(counts.iter().sum::<u32>());
                }
            }
            Ok(totals)
        };
        let parts = parallel::map(&sheet.strips, count)?;
        let mut outcomes = vec![0; 3];
        let mut distances = Vec::new();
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
        Ok([outcomes, distances])
    }
}

/// Counts cells. Each has several counters, so that a run of equal cells does not wait on one.
#[inline(never)]
fn histogram<C: Cell>(cells: &[C], counts: &mut [[u32; 8]]) {
    let counts = &mut counts[..=C::LOST.into()];
    let (eights, rest) = cells.as_chunks::<8>();
    for eight in eights {
        eight.iter().enumerate().for_each(|(lane, &cell)| counts[cell.into()][lane] += 1);
    }
    rest.iter().for_each(|&cell| counts[cell.into()][0] += 1);
}

/// Sets `cells[i]` to `entries[places[i]]`. There is a multiple of eight.
#[inline(never)]
fn pick<C: Cell>(entries: &[C], places: &[u32], cells: &mut [C]) {
    for (cells, places) in cells.as_chunks_mut::<8>().0.iter_mut().zip(places.as_chunks::<8>().0) {
        cells.iter_mut().zip(places).for_each(|(cell, &place)| *cell = entries[place as usize]);
    }
}
