//! Counting a solved subspace's values.

use std::ops::Range;

use morris_tb_core::internal::Cpu;
use morris_tb_core::internal::table::{Detail, code, stored_wait};

use crate::Result;
use crate::game::{Outcome, Value};
use crate::index::{Class, Index, LANES};
use crate::solve::kernels::word::{Bundle, Row, Word};
use crate::solve::passes::strips;
use crate::solve::runtime::scratch::Scratch;
use crate::solve::runtime::workers::{Stage, Workers};
use crate::solve::sheets::cell::{Bits, Cell};
use crate::solve::sheets::grid::Band;
use crate::solve::sheets::sheet::Sheet;

/// Enough to outweigh the clearing of [`Pairs`], and too few to overflow them.
const STRIPS_A_TASK: usize = 8;

/// Counts of arrangements, as the headers of a table's files hold them.
#[derive(Default)]
pub(crate) struct Counts {
    pub outcomes: [u64; 3],
    /// By plies, up to the longest.
    pub distances: Vec<u64>,
}

impl Counts {
    pub fn of<C: Cell>(index: &Index, workers: &Workers, sheet: &Sheet<C>) -> Result<Self> {
        let order = index.group.order();
        let planes: Vec<_> = sheet.planes.iter().map(|plane| plane.rows()).collect();
        let strips = strips::in_file_order::<C>(sheet.grid());
        let in_pairs = !C::SLICED && size_of::<C::Word>() == 1 && order == LANES;
        let parts =
            workers.map(Stage::Tally, strips.chunks(STRIPS_A_TASK), |strips, buffers| {
                let mut counts = Self::default();
                let mut pairs = in_pairs.then(|| Pairs::new(&mut buffers.plain));
                for area in strips.iter().flat_map(|(band, classes)| areas(index, band, classes)) {
                    let rows = |plane: usize| &planes[plane][area.rows.clone()];
                    let bundles = rows(0).iter().map(|row| &row[area.columns.clone()]);
                    if C::SLICED {
                        counts.add_bits(workers.cpu, &area, [Bits::LOST, Bits::NOT_WON].map(rows));
                    } else if let Some(pairs) = &mut pairs {
                        bundles.for_each(|row| {
                            pairs.add(bytemuck::cast_slice(row), area.weight as u32)
                        });
                    } else {
                        counts.add_words(&area, bundles.flatten());
                    }
                }
                if let Some(pairs) = pairs {
                    for (byte, count) in (0..=u8::MAX).zip(pairs.by_byte()) {
                        counts.add(byte.value(Detail::Distances), count);
                    }
                }
                Ok(counts)
            })?;
        let mut total = Self::default();
        total.distances.resize(parts.iter().map(|part| part.distances.len()).max().unwrap_or(0), 0);
        for part in parts {
            for (all, some) in total.outcomes.iter_mut().zip(part.outcomes) {
                *all += some;
            }
            for (all, some) in total.distances.iter_mut().zip(part.distances) {
                *all += some;
            }
        }
        for count in total.outcomes.iter_mut().chain(&mut total.distances) {
            *count /= order as u64;
        }
        if let Some(wait) = index.kind().fixed_distance(index.game(), sheet.grid().subspace) {
            let outcomes = std::mem::take(&mut total).outcomes;
            for outcome in [Outcome::Loss, Outcome::Draw, Outcome::Win] {
                total.add(stored_wait(outcome, wait), outcomes[usize::from(code(outcome))]);
            }
        }
        Ok(total)
    }

    pub fn in_header(&self, detail: Detail) -> Vec<u64> {
        if detail == Detail::Outcomes { self.outcomes.into() } else { self.distances.clone() }
    }

    fn add(&mut self, value: Value, count: u64) {
        self.outcomes[usize::from(code(value.outcome()))] += count;
        if count > 0
            && let Some(plies) = value.plies().map(usize::from)
        {
            self.distances.resize(self.distances.len().max(plies + 1), 0);
            self.distances[plies] += count;
        }
    }

    /// For wide words, or a board with idle lanes.
    fn add_words<'a, W: Word>(
        &mut self,
        area: &Area,
        bundles: impl Iterator<Item = &'a Bundle<W>>,
    ) {
        // Nearly every word is a draw, or a short win or loss. A table of the last word that was
        // seen with each low byte counts those without decoding them.
        let mut seen = [[(W::DRAW, 0u32); 256]; 4];
        let mut add = |(word, count): (W, u32)| {
            self.add(word.value(Detail::Distances), u64::from(count) * area.weight);
        };
        for bundle in bundles {
            for (lane, &word) in bundle[..area.lanes].iter().enumerate() {
                let number: u16 = word.into();
                let counter = &mut seen[lane % 4][usize::from(number as u8)];
                if counter.0 != word {
                    add(std::mem::replace(counter, (word, 0)));
                }
                counter.1 += 1;
            }
        }
        seen.into_iter().flatten().filter(|&(_, count)| count > 0).for_each(add);
    }

    fn add_bits<W: Word>(&mut self, cpu: Cpu, area: &Area, [lost, not_won]: [&[&Row<W>]; 2]) {
        let Area { columns, lanes, weight, .. } = area;
        let bundles = columns.start / Bits::SLICES..columns.end.div_ceil(Bits::SLICES);
        let mask = |slices: u8| -> u128 {
            let bundle: Bundle<u8> = std::array::from_fn(|lane| slices * u8::from(lane < *lanes));
            bytemuck::cast(bundle)
        };
        // The first and last bundles may have columns that are not the area's.
        let before = mask(!(u8::MAX << (columns.start % Bits::SLICES)));
        let after = mask(!(u8::MAX >> (columns.end.wrapping_neg() % Bits::SLICES)));
        let all = mask(u8::MAX);
        let ones = |rows: &[&Row<W>]| {
            cpu.run(
                #[inline(always)]
                || {
                    let mut ones = 0;
                    for row in rows {
                        let row: &Row<u8> = bytemuck::cast_slice(&row[bundles.clone()]);
                        let count = |bundle: Bundle<u8>, mask: u128| {
                            u64::from((bytemuck::cast::<_, u128>(bundle) & mask).count_ones())
                        };
                        for &bundle in row {
                            ones += count(bundle, all);
                        }
                        ones -= count(row[0], before) + count(row[row.len() - 1], after);
                    }
                    ones
                },
            )
        };
        let cells = (lost.len() * columns.len() * lanes) as u64;
        let [lost, not_won] = [lost, not_won].map(ones);
        self.add(Outcome::Loss.into(), lost * weight);
        self.add(Value::DRAW, (not_won - lost) * weight);
        self.add(Outcome::Win.into(), (cells - not_won) * weight);
    }
}

/// Counts bytes two at a time, which halves the increments. There are four histograms, so that a run
/// of equal pairs does not wait on one counter.
struct Pairs<'a>([&'a mut [u32; 1 << 16]; 4]);

impl<'a> Pairs<'a> {
    /// The histograms lie a little more than their size apart, so that they do not contend for the
    /// same places in the cache.
    const SPACING: usize = (1 << 16) + 272;

    fn new(scratch: &'a mut Scratch) -> Self {
        let counters = scratch.get(4 * Self::SPACING);
        counters.fill(0);
        let mut parts = counters.chunks_mut(Self::SPACING).filter_map(<[u32]>::first_chunk_mut);
        Self(std::array::from_fn(|_| parts.next().expect("there is room for four")))
    }

    fn add(&mut self, bundles: &[[[u8; 2]; LANES / 2]], weight: u32) {
        for bundle in bundles {
            for (number, &pair) in bundle.iter().enumerate() {
                self.0[number % 4][usize::from(u16::from_le_bytes(pair))] += weight;
            }
        }
    }

    fn by_byte(self) -> [u64; 256] {
        let mut counts = [0; 256];
        for histogram in self.0 {
            for (high, row) in histogram.as_chunks::<256>().0.iter().enumerate() {
                if row.iter().fold(0, |any, count| any | count) == 0 {
                    continue;
                }
                for (total, &count) in counts.iter_mut().zip(row) {
                    *total += u64::from(count);
                }
                counts[high] += row.iter().map(|&count| u64::from(count)).sum::<u64>();
            }
        }
        counts
    }
}

/// Cells of some rows that each stand for `weight` ÷ the number of symmetries arrangements.
struct Area {
    rows: Range<usize>,
    columns: Range<usize>,
    lanes: usize,
    /// The images of a row's men, times those of a column's.
    weight: u64,
}

/// Cuts some rows of a band into areas.
fn areas(index: &Index, band: &Band, classes: &Range<usize>) -> Vec<Area> {
    let lanes = index.group.order();
    let columns = by_images(&index.columns.classes(band.column_shape).list, lanes);
    let first = band.rows.start + classes.start;
    let mut areas = Vec::new();
    for (row_images, rows) in
        by_images(&index.rows.classes(band.row_shape).list[classes.clone()], lanes)
    {
        areas.extend(columns.iter().map(|(column_images, columns)| Area {
            rows: first + rows.start..first + rows.end,
            columns: columns.clone(),
            lanes,
            weight: row_images * column_images,
        }));
    }
    areas
}

/// The runs of classes that have equally many images, with that number.
fn by_images(classes: &[Class], order: usize) -> Vec<(u64, Range<usize>)> {
    let mut end = 0;
    let run = |same: &[Class]| {
        end += same.len();
        ((order / same[0].stabiliser.size()) as u64, end - same.len()..end)
    };
    classes.chunk_by(|a, b| a.stabiliser.size() == b.stabiliser.size()).map(run).collect()
}
