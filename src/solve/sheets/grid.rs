//! The working layout of a subspace.
//!
//! There is a row for each class X of the row half, and a column for each class Y of the column
//! half. They meet in 16 cells, of which lane g holds the position X ∪ g·Y. A half with symmetries
//! of its own repeats within those. Lanes beyond the number of symmetries copy lane 0.

use std::ops::Range;

use super::cell::Cell;
use crate::game::Subspace;
use crate::index::{Group, Index, LANES, Shape, Twist};

/// The rows of one section of the index.
#[derive(Clone)]
pub(crate) struct Band {
    pub section: usize,
    pub row_shape: Shape,
    pub column_shape: Shape,
    pub rows: Range<usize>,
    /// Columns in each row.
    pub width: usize,
}

pub(crate) struct Grid {
    pub subspace: Subspace,
    pub bands: Vec<Band>,
    first_rows: [u32; Shape::COUNT],
}

/// A cell of a grid.
#[derive(Clone, Copy, Default)]
pub(crate) struct Spot {
    pub row: u32,
    /// Counted in cells.
    pub place: u32,
}

impl Spot {
    /// Its word in its row, and its slice of that.
    #[inline(always)]
    pub fn in_row<C: Cell>(self) -> (usize, usize) {
        let column = self.place as usize / LANES;
        (column / C::SLICES * LANES + self.place as usize % LANES, column % C::SLICES)
    }
}

/// The symmetry that a lane stands for.
#[inline]
pub(crate) fn lane_twist(group: &Group, lane: usize) -> Twist {
    if lane < group.order() { Twist::new(lane) } else { Twist::IDENTITY }
}

impl Grid {
    pub fn new(index: &Index, subspace: Subspace) -> Self {
        let mut grid = Self { subspace, bands: Vec::new(), first_rows: [0; Shape::COUNT] };
        let all = index.group.twists();
        let mut row = 0;
        for (number, section) in index.layout(subspace).sections.iter().enumerate() {
            let rows = row..row + index.rows.distinct(all, section.rows);
            grid.first_rows[section.rows.index()] = row as u32;
            row = rows.end;
            let width = index.columns.distinct(all, section.columns);
            grid.bands.push(Band {
                section: number,
                row_shape: section.rows,
                column_shape: section.columns,
                rows,
                width,
            });
        }
        grid
    }

    pub fn height(&self) -> usize {
        self.bands.last().map_or(0, |band| band.rows.end)
    }

    pub fn cells(&self) -> u64 {
        self.bands.iter().map(|band| (band.rows.len() * band.width * LANES) as u64).sum()
    }

    /// The most columns in a row.
    pub fn widest(&self) -> usize {
        self.bands.iter().map(|band| band.width).max().unwrap_or(0)
    }

    /// The pages that a plane fills, when each holds whole rows and `capacity` bundles, and a bundle
    /// holds `slices` columns.
    pub fn pages(&self, capacity: usize, slices: usize) -> usize {
        let mut pages = 0;
        let mut room = 0;
        for band in &self.bands {
            let bundles = band.width.div_ceil(slices);
            let left = band.rows.len().saturating_sub(room / bundles);
            let per_page = capacity / bundles;
            if left == 0 {
                room -= band.rows.len() * bundles;
            } else {
                pages += left.div_ceil(per_page);
                room = capacity - ((left - 1) % per_page + 1) * bundles;
            }
        }
        pages
    }

    #[inline(always)]
    pub fn row(&self, shape: Shape, class: usize) -> usize {
        self.first_rows[shape.index()] as usize + class
    }

    /// One of the cells that hold a position. Each half is a class, and the twist that carries the
    /// class's men to the position's.
    #[inline(always)]
    pub fn spot(
        &self,
        group: &Group,
        row_shape: Shape,
        (row_class, row_twist): (usize, Twist),
        (column, column_twist): (usize, Twist),
    ) -> Spot {
        let lane = group.product(group.inverse(row_twist), column_twist);
        let row = self.row(row_shape, row_class) as u32;
        Spot { row, place: (column * LANES + lane.index()) as u32 }
    }
}
