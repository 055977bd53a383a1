//! Between sheets in memory and tables on the disk.

pub(super) mod counts;
mod gather;
mod outcome_rows;

use std::ops::Range;
use std::sync::Arc;

use morris_tb_core::internal::Cpu;
use morris_tb_core::internal::table::{CHUNK, Detail, Label, SPAN, Span, Table, derived};

use self::counts::Counts;
use self::gather::gather;
use crate::Result;
use crate::index::{Index, LANES, Run, Shape, Twist, Twists};
use crate::solve::kernels::Kernels;
use crate::solve::kernels::word::Row;
use crate::solve::passes::strips;
use crate::solve::runtime::scratch::Buffers;
use crate::solve::runtime::workers::{Stage, Workers};
use crate::solve::sheets::cell::{Bits, Cell};
use crate::solve::sheets::grid::{Band, Grid, lane_twist};
use crate::solve::sheets::sheet::Sheet;
use crate::store::{Folder, TableWriter};
use morris_tb_core::internal::Memo;

/// The strips that are loaded from one mapping of a file, whose pages count as the build's memory.
const STRIPS_A_MAPPING: usize = 64;

/// How stored rows and the rows of sheets map onto each other, by columns and stabiliser.
pub(crate) struct Transfer<'a> {
    index: &'a Index,
    cpu: Cpu,
    cells: Memo<(Shape, Twists), Arc<[u32]>>,
    entries: Memo<(Shape, Twists), Arc<[u32]>>,
}

/// The part of a row that lies in a chunk.
struct Piece<'a> {
    run: &'a Run,
    /// Its number in the grid.
    row: usize,
    places: Range<usize>,
}

impl<'a> Transfer<'a> {
    pub fn new(index: &'a Index, cpu: Cpu) -> Self {
        Self { index, cpu, cells: Memo::default(), entries: Memo::default() }
    }

    /// For each entry of a run's rows, one of its cells.
    fn cells(&self, run: &Run) -> Arc<[u32]> {
        self.cells.get((run.columns, run.stabiliser), || {
            let classes = self.index.columns.classes(run.columns);
            let cell = |rank| {
                let (class, twist) = classes.find(rank);
                (class * LANES + twist.index()) as u32
            };
            run.kept(self.index).columns().map(cell).collect()
        })
    }

    /// For each cell of a run's rows, its entry.
    fn entries(&self, run: &Run) -> Arc<[u32]> {
        self.entries.get((run.columns, run.stabiliser), || {
            let group = &self.index.group;
            let classes = &self.index.columns.classes(run.columns).list;
            let mut entries = vec![[0; LANES]; classes.len()];
            for (entry, &cell) in (0..).zip(&*self.cells(run)) {
                let class = cell as usize / LANES;
                let lane = Twist::new(cell as usize);
                for right in classes[class].stabiliser.map(|fixing| group.product(lane, fixing)) {
                    for left in run.stabiliser {
                        entries[class][group.product(left, right).index()] = entry;
                    }
                }
            }
            for lanes in &mut entries {
                *lanes = std::array::from_fn(|lane| lanes[lane_twist(group, lane).index()]);
            }
            entries.as_flattened().into()
        })
    }

    /// Fills a sheet from the table that `open` gives, which stores the cells' detail.
    pub fn load<C: Cell>(
        &self,
        workers: &Workers,
        sheet: &mut Sheet<C>,
        open: &dyn Fn() -> Result<Table>,
    ) -> Result<()> {
        let grid = sheet.grid().clone();
        let mut planes: Vec<_> =
            sheet.planes.iter_mut().map(|p| p.rows_mut().into_iter()).collect();
        let size = STRIPS_A_MAPPING.max(8 * workers.threads.current_num_threads());
        for strips in strips::in_file_order::<C>(&grid).chunks(size) {
            let table = open()?;
            let with_rows = |(band, classes): &(_, Range<usize>)| {
                let rows = planes.iter_mut().map(|rows| rows.take(classes.len()).collect());
                (*band, classes.clone(), rows.collect())
            };
            workers.map(
                Stage::Load,
                strips.iter().map(with_rows),
                |(band, classes, rows), buffers| {
                    self.load_strip::<C>(&table, band, classes, rows, buffers)
                },
            )?;
        }
        Ok(())
    }

    /// `planes` has the strip's rows in each plane.
    fn load_strip<C: Cell>(
        &self,
        table: &Table,
        band: &Band,
        classes: Range<usize>,
        mut planes: Vec<Vec<&mut Row<C::Word>>>,
        buffers: &mut Buffers,
    ) -> Result<()> {
        let layout = self.index.layout(table.outcomes.label().subspace);
        let section = &layout.sections[band.section];
        let row_start = |class| section.run(self.index, class).row_start(class);
        let last_run = section.run(self.index, classes.end - 1);
        let first_span = (row_start(classes.start) / SPAN as u64) as usize;
        let spans = first_span..last_run.row_start(classes.end).div_ceil(SPAN as u64) as usize;

        // Outcomes stay packed, four to a word.
        let span_words = if C::SLICED { SPAN / 4 } else { SPAN };
        let words = buffers.plain.get::<C::Word>(spans.len() * span_words + 1);
        buffers.spans.resize_with(CHUNK / SPAN, Span::default);
        let span = &mut buffers.spans[0];
        for (number, words) in spans.zip(words.chunks_mut(span_words)) {
            span.read(table, number, C::DETAIL)?;
            if C::SLICED {
                words[..span.outcomes.len()].copy_from_slice(bytemuck::cast_slice(&span.outcomes));
            } else {
                C::Word::unpack(self.cpu, span, words);
            }
        }

        for run in section.runs(self.index) {
            let shared = run.classes.start.max(classes.start)..run.classes.end.min(classes.end);
            if shared.is_empty() {
                continue;
            }
            let entries = self.entries(run);
            let start = (run.row_start(shared.start) - (first_span * SPAN) as u64) as usize;
            let rows = shared.start - classes.start..shared.end - classes.start;
            if let [lost, not_won] = &mut planes[..] {
                let rows = lost[rows.clone()].iter_mut().zip(&mut not_won[rows]);
                let rows = rows.map(|(lost, not_won)| {
                    [lost, not_won].map(|row| bytemuck::cast_slice_mut(row))
                });
                let packed = bytemuck::cast_slice(words);
                let stored = outcome_rows::Stored { packed, start, width: run.width };
                outcome_rows::unpack(
                    self.cpu,
                    stored,
                    &entries,
                    rows.collect(),
                    &mut buffers.joined,
                );
            } else {
                let rows = planes[0][rows].iter_mut().map(|row| row.as_flattened_mut());
                let stored = words[start..].chunks(run.width);
                gather(self.cpu, &entries, stored.zip(rows), &mut buffers.joined);
            }
        }
        Ok(())
    }

    /// Calls `visit` with the rank and the word of each of some entries, given a plane of whole words.
    pub fn each_entry<W: Copy>(
        &self,
        grid: &Grid,
        rows: &[&Row<W>],
        ranks: Range<u64>,
        mut visit: impl FnMut(u64, W),
    ) {
        let mut rank = ranks.start;
        for (section, run, class, places) in
            self.index.layout(grid.subspace).rows(self.index, ranks)
        {
            let words = rows[grid.row(section.rows, class)].as_flattened();
            for &cell in &self.cells(run)[places] {
                visit(rank, words[cell as usize]);
                rank += 1;
            }
        }
    }

    /// Writes a sheet's files, all but their last step.
    pub fn store<C: Cell>(
        &self,
        workers: &Workers,
        folder: &Folder,
        sheet: &Sheet<C>,
        counts: &Counts,
    ) -> Result<Vec<TableWriter>> {
        let index = self.index;
        let grid = sheet.grid();
        let writer = |detail| {
            let label = Label::new(index, grid.subspace, detail);
            let stored = !derived(index, grid.subspace, detail, counts.outcomes);
            TableWriter::new(folder, label, counts.in_header(detail), stored)
        };
        let files = index.kind().written_detail(C::DETAIL).files();
        let writers: Vec<TableWriter> = files.map(writer).collect::<Result<_>>()?;
        let stored: Vec<_> = writers.iter().filter(|writer| writer.chunks() > 0).collect();
        // Distances are stored only beside outcomes.
        let detail = if stored.len() == 2 { Detail::Distances } else { Detail::Outcomes };
        let layout = index.layout(grid.subspace);
        let planes: Vec<_> = sheet.planes.iter().map(|plane| plane.rows()).collect();
        workers.map(Stage::Store, 0..writers[0].chunks(), |chunk, buffers| {
            let start = chunk as u64 * CHUNK as u64;
            let pieces = layout.rows(index, start..start + CHUNK as u64).map(
                |(section, run, class, places)| Piece {
                    run,
                    row: grid.row(section.rows, class),
                    places,
                },
            );
            let pieces: Vec<_> = pieces.collect();
            let length = (layout.len - start).min(CHUNK as u64) as usize;
            buffers.spans.resize_with(CHUNK / SPAN, Span::default);
            if C::SLICED {
                self.pack_bits::<C>(&planes, &pieces, length, buffers);
            } else {
                self.pack_words::<C>(&planes[0], &pieces, length, detail, buffers);
            }
            let spans = &buffers.spans[..length.div_ceil(SPAN)];
            for writer in &stored {
                writer.add(self.cpu, chunk, spans)?;
            }
            Ok(())
        })?;
        Ok(writers)
    }

    /// Makes the spans of a chunk of `length` entries.
    fn pack_words<C: Cell>(
        &self,
        rows: &[&Row<C::Word>],
        pieces: &[Piece],
        length: usize,
        detail: Detail,
        buffers: &mut Buffers,
    ) {
        let worths = buffers.plain.get::<C::Word>(length);
        let mut rest = &mut *worths;
        for same in pieces.chunk_by(|a, b| std::ptr::eq(a.run, b.run) && a.places == b.places) {
            let places = same[0].places.clone();
            let out;
            (out, rest) = rest.split_at_mut(same.len() * places.len());
            let rows = same.iter().map(|piece| rows[piece.row].as_flattened());
            let pairs = rows.zip(out.chunks_mut(places.len()));
            gather(self.cpu, &self.cells(same[0].run)[places], pairs, &mut buffers.joined);
        }
        for (span, worths) in buffers.spans.iter_mut().zip(worths.chunks(SPAN)) {
            C::Word::pack(self.cpu, worths, detail, span);
        }
    }

    /// The same from planes of bits. It packs whole rows, and then cuts the chunk out of them.
    fn pack_bits<C: Cell>(
        &self,
        planes: &[Vec<&Row<C::Word>>],
        pieces: &[Piece],
        length: usize,
        buffers: &mut Buffers,
    ) {
        // The rows start where the chunk then starts on a whole byte.
        let chunk_start = pieces[0].places.start.next_multiple_of(4);
        let mut start = chunk_start - pieces[0].places.start;
        let entries: usize = pieces.iter().map(|piece| piece.run.width).sum();
        let packed = buffers.plain.get::<u8>((start + entries) / 4 + 2);
        packed.fill(0);
        for same in pieces.chunk_by(|a, b| std::ptr::eq(a.run, b.run)) {
            let width = same[0].run.width;
            let both = |piece: &Piece| {
                [Bits::LOST, Bits::NOT_WON]
                    .map(|plane| bytemuck::cast_slice(planes[plane][piece.row]))
            };
            let rows: Vec<_> = same.iter().map(both).collect();
            let stored = outcome_rows::Stored { packed: &mut *packed, start, width };
            outcome_rows::pack(
                self.cpu,
                &rows,
                &self.cells(same[0].run),
                stored,
                &mut buffers.joined,
            );
            start += same.len() * width;
        }
        let chunk = &packed[chunk_start / 4..][..length.div_ceil(4)];
        for (span, outcomes) in buffers.spans.iter_mut().zip(chunk.chunks(SPAN / 4)) {
            outcomes.clone_into(&mut span.outcomes);
        }
    }
}
