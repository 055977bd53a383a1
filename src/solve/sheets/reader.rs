//! Reading the worths of a sheet by position, in 16 bits.

use super::cell::{Bits, Cell};
use super::grid::{Grid, Spot};
use super::locator::Locator;
use super::sheet::Sheet;
use crate::game::{MAX_POINTS, PointSet};
use crate::index::{Index, LANES, Men, Twist};
use crate::solve::kernels::word::Word;

pub(crate) struct SheetReader<'a, C: Cell> {
    locator: &'a Locator<'a>,
    grid: &'a Grid,
    /// By row, its words in the first plane and in the last.
    rows: Vec<[&'a [C::Word]; 2]>,
}

impl<'a, C: Cell> SheetReader<'a, C> {
    pub fn new(locator: &'a Locator<'a>, sheet: &'a Sheet<C>) -> Self {
        let grid = sheet.grid();
        locator.prepare(grid);
        let planes = sheet.planes[0].rows().into_iter().zip(sheet.planes[C::PLANES - 1].rows());
        let rows =
            planes.map(|(first, last)| [first.as_flattened(), last.as_flattened()]).collect();
        Self { locator, grid, rows }
    }

    /// Those of the positions that `position` makes of some sets.
    #[inline(always)]
    pub fn worths(&self, sets: &[PointSet], position: impl Fn(PointSet) -> Men) -> Vec<u16> {
        let mut worths = vec![0; sets.len()];
        for (worth, &set) in worths.iter_mut().zip(sets) {
            let spot = self.locator.spot(self.grid, self.locator.numbers(position(set)));
            let (word, slice) = spot.in_row::<C>();
            *worth = Self::in_row(self.rows[spot.row as usize], word, slice);
        }
        worths
    }

    /// The same for a whole card, several times as fast.
    ///
    /// The sets are all those of one size on some points, in the order of a card. So they come in runs
    /// that lie in one row, and runs with as many men on the row half go through the same columns.
    #[inline(always)]
    pub fn card_worths(&self, sets: &[PointSet], position: impl Fn(PointSet) -> Men) -> Vec<u16> {
        let Index { rows, group, .. } = self.locator.index;
        let numbers = |set| self.locator.numbers(position(set));
        let mut columns = Vec::with_capacity(sets.len().min(1024));
        // By the number of men on the row half, the places of a run's columns.
        let mut runs = [const { 0..0 }; MAX_POINTS];
        let mut worths = vec![0; sets.len()];
        let mut done = 0;
        while let Some(&first) = sets.get(done) {
            let on_row = first & rows.points;
            let run = &mut runs[on_row.len()];
            if run.end == 0 {
                run.start = columns.len();
                for &set in sets[done..].iter().take_while(|&&set| set & rows.points == on_row) {
                    columns.push(Column::new::<C>(self.locator.column_half(numbers(set))));
                }
                run.end = columns.len();
            }
            let columns = &columns[run.clone()];
            let numbers = numbers(first);
            let (class, twist) = self.locator.row_half(numbers);
            let row = self.rows[self.grid.row(numbers.row_shape, class)];
            let untwist = group.inverse(twist);
            for (worth, column) in worths[done..].iter_mut().zip(columns) {
                let lane = group.product(untwist, column.twist).index();
                *worth = Self::in_row(row, column.word as usize + lane, column.slice.into());
            }
            done += columns.len();
        }
        worths
    }

    #[inline(always)]
    fn in_row(row: [&[C::Word]; 2], word: usize, slice: usize) -> u16 {
        if !C::SLICED {
            return row[0][word].to_wide();
        }
        // A table, because a branch here could not be predicted.
        let bit = |plane: usize| usize::from(row[plane][word].into() >> slice & 1);
        [u16::WON, u16::DRAW, u16::LOST, u16::LOST][2 * bit(Bits::LOST) + bit(Bits::NOT_WON)]
    }
}

/// Where the men of a column half lie in a row.
struct Column {
    /// That of the first lane.
    word: u32,
    slice: u8,
    twist: Twist,
}

impl Column {
    #[inline(always)]
    fn new<C: Cell>((class, twist): (usize, Twist)) -> Self {
        let (word, slice) = Spot { row: 0, place: (class * LANES) as u32 }.in_row::<C>();
        Self { word: word as u32, slice: slice as u8, twist }
    }
}
