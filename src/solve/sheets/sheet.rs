//! A cell for every position of a subspace, in memory.

use std::marker::PhantomData;
use std::sync::Arc;

use super::cell::Cell;
use super::grid::Grid;
use crate::solve::kernels::word::Row;
use crate::solve::runtime::pages::Pages;

pub(crate) struct Sheet<C> {
    /// As many as [`Cell::PLANES`].
    pub planes: Vec<Plane<C>>,
}

impl<C> Sheet<C> {
    pub fn grid(&self) -> &Arc<Grid> {
        &self.planes[0].grid
    }
}

pub(crate) struct Plane<C> {
    pub grid: Arc<Grid>,
    /// Its place in its sheet.
    pub number: usize,
    pages: Pages,
    cell: PhantomData<C>,
}

impl<C: Cell> Plane<C> {
    pub fn new(grid: Arc<Grid>, number: usize, pages: Pages) -> Self {
        Self { grid, number, pages, cell: PhantomData }
    }

    pub fn rows(&self) -> Vec<&Row<C::Word>> {
        let pages = self.pages.list.iter().map(|page| bytemuck::cast_slice(page));
        cut::<C, _>(&self.grid, pages, <[_]>::split_at_checked)
    }

    pub fn rows_mut(&mut self) -> Vec<&mut Row<C::Word>> {
        let pages = self.pages.list.iter_mut().map(|page| bytemuck::cast_slice_mut(page));
        cut::<C, _>(&self.grid, pages, <[_]>::split_at_mut_checked)
    }
}

/// Cuts a grid's rows from its pages, in the way that [`Grid::pages`] counts them.
fn cut<C: Cell, R: Default>(
    grid: &Grid,
    mut pages: impl Iterator<Item = R>,
    split: impl Fn(R, usize) -> Option<(R, R)>,
) -> Vec<R> {
    let mut rows = Vec::with_capacity(grid.height());
    let mut rest = R::default();
    for band in &grid.bands {
        let bundles = band.width.div_ceil(C::SLICES);
        for _ in band.rows.clone() {
            let row;
            (row, rest) = split(rest, bundles)
                .or_else(|| split(pages.next()?, bundles))
                .expect("a plane has the pages that its grid asks for");
            rows.push(row);
        }
    }
    rows
}
