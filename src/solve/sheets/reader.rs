//! Reading single positions of a sheet.

use super::cell::{Bits, Cell};
use super::grid::Grid;
use super::locator::Locator;
use super::sheet::Sheet;
use crate::game::PointSet;
use crate::index::Men;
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

    /// A position's worth, in 16 bits.
    #[inline(always)]
    pub fn worth(&self, men: Men) -> u16 {
        let spot = self.locator.spot(self.grid, self.locator.numbers(men));
        let (word, slice) = spot.in_row::<C>();
        let in_plane =
            |plane: usize| C::worth(self.rows[spot.row as usize][plane][word], plane, slice);
        if !C::SLICED {
            return in_plane(0).to_wide();
        }
        let lost = in_plane(Bits::LOST);
        std::hint::select_unpredictable(lost == Word::LOST, lost, in_plane(Bits::NOT_WON)).to_wide()
    }

    /// Those of the mover's men with each of `others`.
    #[inline(always)]
    pub fn worths(&self, mover: PointSet, others: &[PointSet]) -> Vec<u16> {
        let mut worths = vec![0; others.len()];
        for (worth, &other) in worths.iter_mut().zip(others) {
            *worth = self.worth([mover, other]);
        }
        worths
    }
}
