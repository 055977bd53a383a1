//! Between a sheet and what a table's files hold: its entries, and the counts in its headers.

use super::cell::Cell;
use super::columns::Columns;
use super::sheet::{Sheet, Spares, Strip};
use crate::game::Value;
use crate::index::Index;
use crate::parallel;
use crate::table::{Detail, SPAN, Span, Table, code, read_wait};
use crate::verify::Wrong;
use crate::{Error, Result};

pub(super) struct Stored<'a> {
    pub index: &'a Index,
    pub columns: &'a Columns<'a>,
    pub table: &'a Table,
}

impl Stored<'_> {
    /// Reads a strip's cells from the table, which stores `detail`.
    pub fn load<C: Cell>(&self, strip: &mut Strip<C>, detail: Detail) -> Result<()> {
        let table = self.table;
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
        let mut rows = strip.cells.chunks_mut(strip.width);
        for run in runs {
            let classes =
                run.classes.start.max(strip.classes.start)..run.classes.end.min(strip.classes.end);
            if classes.is_empty() {
                continue;
            }
            let places = self.columns.places(run);
            kept.resize(run.width, C::DRAW);
            for (class, row) in classes.zip(&mut rows) {
                read(run.row_start(class), &mut kept)?;
                pick(&kept, &places, row);
            }
        }
        Ok(())
    }

    /// The first of a strip's cells that the table, which stores `detail`, contradicts. `loaded`
    /// has the table's cells, if they have been read.
    pub fn compare<C: Cell>(
        &self,
        implied: &Strip<C>,
        loaded: Option<&Strip<C>>,
        detail: Detail,
        spares: &Spares<C>,
    ) -> Result<Option<Wrong>> {
        let Some(stored) = loaded else {
            let mut stored =
                Strip { classes: implied.classes.clone(), cells: Vec::new(), ..*implied };
            spares.supply(&mut stored);
            self.load(&mut stored, detail)?;
            let wrong = self.compare(implied, Some(&stored), detail, spares);
            spares.recycle([stored]);
            return wrong;
        };
        let differs = |(&stored, &implied): (&C, &C)| {
            stored != if detail == Detail::Outcomes { implied.outcome() } else { implied }
        };
        let pairs = || stored.cells.iter().zip(&implied.cells);
        // A loop with no early exit is vectorised.
        let any = pairs().fold(false, |any, pair| any | differs(pair));
        let wrong = any.then(|| pairs().position(differs)).flatten().map(|at| {
            let row = implied.classes(self.index)[at / implied.width].men;
            let column = self.columns.slots(implied.columns).men[at % implied.width];
            let men = [row[0] | column[0], row[1] | column[1]];
            let value = |cell: C| {
                if self.index.limits().is_some() {
                    read_wait(cell.value(detail))
                } else {
                    cell.value(detail)
                }
            };
            Wrong {
                position: self.table.outcomes.label().subspace.position(self.index.game(), men),
                stored: value(stored.cells[at]),
                implied: value(implied.cells[at]),
            }
        });
        Ok(wrong)
    }

    /// The counts that the headers of a sheet's outcomes and distances should hold.
    pub fn count<C: Cell>(&self, sheet: &Sheet<C>, detail: Detail) -> Result<[Vec<u64>; 2]> {
        let cells = C::LOST.into() + 1;
        let count = |strip: &Strip<C>| {
            let mut totals = vec![0; cells];
            let slots = self.columns.slots(strip.columns);
            let (mut rows, mut others) = (strip.cells.chunks(strip.width), Vec::new());
            let classes = strip.classes(self.index);
            for alike in classes.chunk_by(|a, b| a.stabiliser.size() == b.stabiliser.size()) {
                let images = (self.index.group.order() / alike[0].stabiliser.size()) as u64;
                let mut counts = vec![[0; 8]; cells];
                for row in rows.by_ref().take(alike.len()) {
                    others.clear();
                    others.extend(slots.others.iter().map(|&slot| row[slot as usize]));
                    histogram(&row[..slots.distinct], &mut counts);
                    histogram(&others, &mut counts);
                }
                for (total, counts) in totals.iter_mut().zip(counts) {
                    *total += images * u64::from(counts.iter().sum::<u32>());
                }
            }
            Ok(totals)
        };
        let parts = parallel::map(&sheet.strips, count)?;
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
