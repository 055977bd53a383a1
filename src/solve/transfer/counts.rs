//! Counting a solved subspace's values.

use std::ops::Range;

use morris_tb_core::internal::Cpu;
use morris_tb_core::internal::table::{Detail, code, stored_wait};

use crate::Result;
use crate::game::{Outcome, Value};
use crate::index::{Class, Index, LANES};
use crate::solve::kernels::word::{Bundle, Row, Word};
use crate::solve::passes::strips;
use crate::solve::runtime::workers::{Stage, Workers};
use crate::solve::sheets::cell::{Bits, Cell};
use crate::solve::sheets::sheet::Sheet;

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
        let parts = workers.map(Stage::Tally, strips, |(band, classes), _| {
            let columns = by_images(&index.columns.classes(band.column_shape).list, order);
            let first = band.rows.start + classes.start;
            let mut counts = Self::default();
            for (row_images, rows) in
                by_images(&index.rows.classes(band.row_shape).list[classes], order)
            {
                let rows = |plane: usize| &planes[plane][first..][rows.clone()];
                for (column_images, columns) in &columns {
                    let columns = columns.clone();
                    let area = Area { columns, lanes: order, weight: row_images * column_images };
                    if C::SLICED {
                        counts.add_bits(workers.cpu, &area, [Bits::LOST, Bits::NOT_WON].map(rows));
                    } else {
                        counts.add_words(&area, rows(0));
                    }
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

    fn add_words<W: Word>(&mut self, area: &Area, rows: &[&Row<W>]) {
        let bundles = rows.iter().map(|row| &row[area.columns.clone()]);
        if size_of::<W>() > 1 || area.lanes < LANES {
            return self.add_any_words(area, bundles.flatten());
        }
        // Several histograms, so that a run of equal bytes does not wait on one counter.
        let mut histograms = [[0u32; 256]; 8];
        for bundles in bundles {
            for &eight in bytemuck::cast_slice::<_, [u8; 8]>(bundles) {
                for (histogram, byte) in histograms.iter_mut().zip(eight) {
                    histogram[usize::from(byte)] += 1;
                }
            }
        }
        let mut sums = [0; 256];
        for histogram in &histograms {
            for (sum, count) in sums.iter_mut().zip(histogram) {
                *sum += count;
            }
        }
        for (byte, sum) in (0..=u8::MAX).zip(sums).filter(|&(_, sum)| sum > 0) {
            self.add(byte.value(Detail::Distances), u64::from(sum) * area.weight);
        }
    }

    /// For wide words, or a board with idle lanes.
    fn add_any_words<'a, W: Word>(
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
        let Area { columns, lanes, weight } = area;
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

/// Cells of some rows that each stand for `weight` ÷ the number of symmetries arrangements.
struct Area {
    columns: Range<usize>,
    lanes: usize,
    /// The images of a row's men, times those of a column's.
    weight: u64,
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
