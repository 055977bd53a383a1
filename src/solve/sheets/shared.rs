//! A plane whose single cells all threads can read and write.

use std::sync::Arc;

use morris_tb_core::internal::instructions::prefetch;

use super::cell::Cell;
use super::grid::{Grid, Spot};
use super::sheet::Plane;
use crate::game::Position;
use crate::index::{Class, Group, Index, LANES, Men, Twist, Twists};
use crate::solve::kernels::word::Word;
use crate::solve::runtime::pages::{self, Shareable};

/// What is held for each position.
#[derive(Clone, Copy)]
pub(crate) enum Held {
    Cells,
    Exits,
}

pub(crate) struct SharedPlane<'a, C: Cell> {
    pub grid: Arc<Grid>,
    group: &'a Group,
    /// These two are by [`Held`].
    plane_numbers: [usize; 2],
    words: [Vec<&'a [<C::Word as Shareable>::Atomic]>; 2],
    /// By row: its class, and those of its columns.
    classes: Vec<(Class, &'a [Class])>,
}

impl<'a, C: Cell> SharedPlane<'a, C> {
    pub fn new(index: &'a Index, cells: &'a mut Plane<C>, exits: Option<&'a mut Plane<C>>) -> Self {
        let grid = cells.grid.clone();
        let mut classes = Vec::with_capacity(grid.height());
        for band in &grid.bands {
            let columns = index.columns.classes(band.column_shape).list.as_slice();
            classes
                .extend(index.rows.classes(band.row_shape).list.iter().map(|&row| (row, columns)));
        }
        let plane_numbers = [cells.number, exits.as_ref().map_or(0, |exits| exits.number)];
        let share = |plane: &'a mut Plane<C>| {
            plane.rows_mut().into_iter().map(|row| pages::shared(row.as_flattened_mut())).collect()
        };
        let words = [share(cells), exits.map(share).unwrap_or_default()];
        Self { grid, group: &index.group, plane_numbers, words, classes }
    }

    #[inline(always)]
    pub fn prefetch(&self, held: Held, spot: Spot) {
        let row = self.words[held as usize][spot.row as usize];
        prefetch(row.as_ptr().wrapping_add(spot.in_row::<C>().0));
    }

    #[inline(always)]
    pub fn get(&self, held: Held, spot: Spot) -> C::Word {
        let (word, slice) = spot.in_row::<C>();
        let word = Shareable::load(&self.words[held as usize][spot.row as usize][word]);
        C::worth(word, self.plane_numbers[held as usize], slice)
    }

    /// Sets all of a position's cells. Gives whether that changed it.
    #[inline(always)]
    pub fn set(&self, spot: Spot, worth: C::Word) -> bool {
        let (word, slice) = spot.in_row::<C>();
        let bundle = &self.words[Held::Cells as usize][spot.row as usize][word - word % LANES..];
        let bit = C::Word::from(1) << slice;
        let is_set = C::uniform(worth, self.plane_numbers[Held::Cells as usize]) != Word::NO_MOVE;
        let mut changed = false;
        for lane in self.twins(spot) {
            let word = &bundle[lane.index()];
            let old = match (C::SLICED, is_set) {
                (true, true) => Shareable::fetch_or(word, bit),
                (true, false) => Shareable::fetch_and(word, !bit),
                (false, _) => Shareable::replace(word, worth),
            };
            changed |= C::worth(old, self.plane_numbers[Held::Cells as usize], slice) != worth;
        }
        changed
    }

    /// The same for any worth, of which the plane holds what it can.
    #[inline(always)]
    pub fn overwrite(&self, spot: Spot, worth: C::Word) {
        let number = self.plane_numbers[Held::Cells as usize];
        if self.get(Held::Cells, spot) != C::worth(C::uniform(worth, number), number, 0) {
            self.set(spot, worth);
        }
    }

    /// The classes of a cell's row and column.
    #[inline(always)]
    fn halves(&self, spot: Spot) -> [Class; 2] {
        let (row, columns) = self.classes[spot.row as usize];
        [row, columns[spot.place as usize / LANES]]
    }

    /// All lanes of a cell's column that hold its position.
    #[inline(always)]
    pub fn twins(&self, spot: Spot) -> Twists {
        let group = self.group;
        let lane = Twist::new(spot.place as usize);
        let [left, right] = self.halves(spot).map(|class| class.stabiliser);
        left.flat_map(|a| right.map(move |b| group.product(a, group.product(lane, b)))).collect()
    }

    /// The men in a cell.
    #[inline(always)]
    pub fn men(&self, spot: Spot) -> Men {
        let [row, column] = self.halves(spot).map(|class| class.men);
        let symmetry = self.group.symmetry(Twist::new(spot.place as usize));
        [row[0] | symmetry.set(column[0]), row[1] | symmetry.set(column[1])]
    }

    #[inline(always)]
    pub fn position(&self, men: Men) -> Position {
        let hands = [self.grid.subspace.mover_hand, self.grid.subspace.other_hand];
        Position::from_parts(men, hands, Default::default())
    }
}
