//! Cutting a plane into tasks.

use std::ops::Range;
use std::sync::Arc;

use morris_tb_core::internal::Memo;

use super::columns::Columns;
use super::rows::{Filter, RowList, Selection};
use super::steps::Action;
use crate::index::{Index, Parities, Shape};
use crate::solve::kernels::MOST_GROUPS;
use crate::solve::sheets::cell::Cell;
use crate::solve::sheets::grid::{Band, Grid};

/// Some columns of some rows of one band: the work of one task.
pub(crate) struct Strip<R> {
    pub band: Band,
    pub columns: Arc<Columns>,
    /// Its rows are those of this list from `first` on.
    pub list: Arc<RowList>,
    pub first: usize,
    pub rows: Vec<R>,
}

impl<R> Strip<R> {
    /// The numbers of its rows in the grid.
    pub fn numbers(&self) -> impl Iterator<Item = usize> {
        let classes = &self.list.classes[self.first..][..self.rows.len()];
        classes.iter().map(|class| self.band.rows.start + class)
    }
}

/// The positions of a plane that a pass works on.
#[derive(Clone, Copy)]
pub(crate) enum Wanted {
    Parities(Parities),
    /// The whole rows in which all the mover's men can be in mills.
    AllInMills,
}

impl Wanted {
    pub const ALL: Self = Self::Parities(Parities::ALL);

    /// Sets of rows, each with the parities of its wanted columns.
    fn parts(self, grid: &Grid) -> Vec<(Filter, Parities)> {
        match self {
            Self::Parities(parities) => {
                let halves = parities.split().into_iter();
                halves.map(|[rows, columns]| (Filter::Parities(rows), columns)).collect()
            }
            Self::AllInMills => vec![(Filter::AllInMills(grid.subspace.mover), Parities::ALL)],
        }
    }
}

/// The rows in a strip of so many columns: enough to outweigh the cost of a task, and few enough to
/// share well.
fn height<C: Cell>(width: usize) -> usize {
    let columns = if C::SLICED { 1 << 17 } else { 1 << 15 };
    usize::div_ceil(columns, width + 16).next_multiple_of(MOST_GROUPS * C::SLICES)
}

/// The classes of each strip, for work that follows the order of the files.
pub(crate) fn in_file_order<C: Cell>(grid: &Grid) -> Vec<(&Band, Range<usize>)> {
    let mut strips = Vec::new();
    for band in &grid.bands {
        let height = height::<C>(band.width);
        let classes = |first: usize| first..band.rows.len().min(first + height);
        strips.extend((0..band.rows.len()).step_by(height).map(|first| (band, classes(first))));
    }
    strips
}

/// Cuts planes into strips, and keeps the lists of rows and columns that they are made from.
pub(crate) struct Cutter<'a> {
    index: &'a Index,
    rows: Memo<Selection, Arc<RowList>>,
    /// By shape, parities and the columns in a bundle.
    columns: Memo<(Shape, Parities, usize), Arc<Columns>>,
}

impl<'a> Cutter<'a> {
    pub fn new(index: &'a Index) -> Self {
        Self { index, rows: Memo::default(), columns: Memo::default() }
    }

    /// Shares out those of a plane's `rows` that have `wanted` positions, family by family.
    pub fn strips<C: Cell, R: Default>(
        &self,
        grid: &Grid,
        action: Action,
        mut rows: Vec<R>,
        wanted: Wanted,
    ) -> Vec<Strip<R>> {
        let large_families = C::SLICED && action == Action::Slide;
        let parts = wanted.parts(grid);
        let mut strips = Vec::new();
        for band in &grid.bands {
            for &(filter, parities) in &parts {
                let columns = self.columns::<C>(band.column_shape, parities);
                if columns.runs.is_empty() {
                    continue;
                }
                let list = self.rows(Selection { shape: band.row_shape, filter, large_families });
                let height = height::<C>(columns.bundles() * C::SLICES);
                for (first, classes) in (0..).step_by(height).zip(list.classes.chunks(height)) {
                    let take = |class: &usize| std::mem::take(&mut rows[band.rows.start + class]);
                    strips.push(Strip {
                        band: band.clone(),
                        columns: columns.clone(),
                        list: list.clone(),
                        first,
                        rows: classes.iter().map(take).collect(),
                    });
                }
            }
        }
        strips.sort_by_key(|strip| strip.list.families[strip.first]);
        strips
    }

    fn rows(&self, selection: Selection) -> Arc<RowList> {
        self.rows.get(selection, || Arc::new(RowList::new(self.index, selection)))
    }

    fn columns<C: Cell>(&self, shape: Shape, parities: Parities) -> Arc<Columns> {
        let make = || Arc::new(Columns::new(self.index, shape, parities, C::SLICES));
        self.columns.get((shape, parities, C::SLICES), make)
    }
}
