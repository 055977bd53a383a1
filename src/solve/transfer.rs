//! Between sheets in memory and tables on the disk.

use std::sync::Arc;

use super::cell::Cell;
use super::gather::gather;
use super::grid::lane_turn;
use super::sheet::Sheet;
use super::solver::Solver;
use super::tally::Tally;
use super::workers::Stage;
use crate::Result;
use crate::index::{Index, LANES, Run, Subspace, Turn};
use crate::table::{CHUNK, Label, SPAN, Span, Table, Writer, derived};

/// How a stored row and a row of a sheet map onto each other.
pub(super) struct Order {
    /// For each stored entry, one of its cells.
    cells: Vec<u32>,
    /// For each cell, its stored entry.
    entries: Vec<u32>,
}

impl Order {
    fn new(index: &Index, run: &Run) -> Self {
        let (half, group) = (&index.columns, &index.group);
        let classes = half.classes(run.columns);
        let cell = |column| {
            let (class, turn) = classes.find(column);
            (class * LANES + turn.index()) as u32
        };
        let cells: Vec<u32> = run.kept(index).columns().map(cell).collect();
        let mut entries = vec![0; classes.list.len() * LANES];
        for (entry, &cell) in (0..).zip(&cells) {
            let (class, lane) = (cell as usize / LANES, Turn::new(cell as usize));
            for right in classes.list[class].stabiliser.map(|fixing| group.product(lane, fixing)) {
                run.stabiliser.for_each(|left| {
                    entries[class * LANES + group.product(left, right).index()] = entry
                });
            }
        }
        for lanes in entries.as_chunks_mut::<LANES>().0 {
            *lanes = std::array::from_fn(|lane| lanes[lane_turn(group, lane).index()]);
        }
        Self { cells, entries }
    }
}

impl Solver<'_> {
    fn order(&self, run: &Run) -> Arc<Order> {
        self.orders.get((run.columns, run.stabiliser), || Arc::new(Order::new(self.index, run)))
    }

    /// Reads a table that stores the build's detail.
    pub fn load<C: Cell>(&self, subspace: Subspace, table: &Table) -> Result<Sheet<C>> {
        let (mut sheet, layout) = (self.sheet::<C>(subspace)?, self.index.layout(subspace));
        self.workers.map(Stage::Load, sheet.strips_mut(), |strip, buffers| {
            let run_of = |class| layout.sections[strip.band.section].run(self.index, class);
            let last = strip.class + strip.rows.len() - 1;
            let start = run_of(strip.class).row_start(strip.class) / SPAN as u64 * SPAN as u64;
            let end =
                run_of(last).row_start(last + 1).next_multiple_of(SPAN as u64).min(layout.len);
            let (entries, mut span) = (
                buffers.cells.get::<C>((end - start) as usize),
                buffers.spans.pop().unwrap_or_default(),
            );
            for (number, entries) in
                ((start / SPAN as u64) as usize..).zip(entries.chunks_mut(SPAN))
            {
                span.read(table, number, self.detail)?;
                C::unpack(self.cpu, &span, self.detail, entries);
            }
            buffers.spans.push(span);
            let mut rows: Vec<_> = (strip.class..)
                .zip(strip.rows)
                .map(|(class, row)| {
                    let run = run_of(class);
                    let stored = &entries[(run.row_start(class) - start) as usize..][..run.width];
                    (run, (stored, row.as_flattened_mut()))
                })
                .collect();
            for same in rows.chunk_by_mut(|a, b| std::ptr::eq(a.0, b.0)) {
                let order = self.order(same[0].0);
                gather(
                    self.cpu,
                    &order.entries,
                    same.iter_mut().map(|(_, (from, to))| (*from, &mut **to)),
                    &mut buffers.kernel,
                );
            }
            Ok(())
        })?;
        Ok(sheet)
    }

    /// Writes a sheet's files, all but their last step.
    pub fn store<C: Cell>(&self, sheet: &Sheet<C>, tally: &Tally) -> Result<Vec<Writer>> {
        let (index, subspace) = (self.index, sheet.grid.subspace);
        let writer = |detail| {
            let derived = derived(index, subspace, detail, tally.outcomes);
            Writer::new(
                self.folder,
                Label::new(index, subspace, detail),
                tally.counts(detail),
                !derived,
            )
        };
        let writers: Vec<Writer> = self.detail.files().map(writer).collect::<Result<_>>()?;
        let stored = || self.detail.files().zip(&writers).filter(|(_, writer)| writer.chunks() > 0);
        let Some((detail, _)) = stored().last() else { return Ok(writers) };
        let (layout, rows) = (index.layout(subspace), sheet.rows());
        self.workers.map(Stage::Store, 0..writers[0].chunks(), |chunk, buffers| {
            let start = chunk as u64 * CHUNK as u64;
            let entries = buffers.cells.get::<C>((layout.len - start).min(CHUNK as u64) as usize);
            let (mut rest, mut pieces) = (&mut *entries, Vec::new());
            for (section, run, class, places) in layout.rows(index, start..start + CHUNK as u64) {
                let out;
                (out, rest) = rest.split_at_mut(places.len());
                pieces.push((
                    run,
                    places,
                    (rows[sheet.grid.row(section.rows, class)].as_flattened(), out),
                ));
            }
            for same in pieces.chunk_by_mut(|a, b| std::ptr::eq(a.0, b.0) && a.1 == b.1) {
                let (order, places) = (self.order(same[0].0), same[0].1.clone());
                gather(
                    self.cpu,
                    &order.cells[places],
                    same.iter_mut().map(|(.., (from, to))| (*from, &mut **to)),
                    &mut buffers.kernel,
                );
            }
            buffers.spans.resize_with(CHUNK / SPAN, Span::default);
            let spans = &mut buffers.spans[..entries.len().div_ceil(SPAN)];
            for (span, entries) in spans.iter_mut().zip(entries.chunks(SPAN)) {
                C::pack(self.cpu, entries, detail, span);
            }
            stored().try_for_each(|(_, writer)| writer.add(chunk, spans))
        })?;
        Ok(writers)
    }
}
