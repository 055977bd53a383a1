//! Cutting a plane into tasks, in an order that keeps their targets in the cache.
//!
//! No move shifts the other side's men. So rows that share those men also share their target rows,
//! each of which is wanted about ten times, and such rows are worked on one after another.

use std::ops::Range;
use std::sync::Arc;

use super::steps::Action;
use crate::game::PointSet;
use crate::index::{Index, Shape};
use crate::solve::kernels::MOST_GROUPS;
use crate::solve::sheets::cell::Cell;
use crate::solve::sheets::grid::{Band, Grid};
use morris_tb_core::internal::Memo;

/// Some rows of one band: the work of one task.
pub(crate) struct Strip<R> {
    pub band: Band,
    pub classes: Vec<usize>,
    pub rows: Vec<R>,
}

/// The rows of a band's strips: enough to outweigh the cost of a task, and few enough to share well.
fn height<C: Cell>(band: &Band) -> usize {
    let columns = if C::SLICED { 1 << 17 } else { 1 << 15 };
    usize::div_ceil(columns, band.width + 16).next_multiple_of(MOST_GROUPS * C::SLICES)
}

/// The classes of each strip, for work that follows the order of the files.
pub(crate) fn in_file_order<C: Cell>(grid: &Grid) -> Vec<(&Band, Range<usize>)> {
    let mut strips = Vec::new();
    for band in &grid.bands {
        let height = height::<C>(band);
        let classes = |first: usize| first..band.rows.len().min(first + height);
        strips.extend((0..band.rows.len()).step_by(height).map(|first| (band, classes(first))));
    }
    strips
}

/// What the other side's men of a row have in common with those of its neighbours in the order.
type RowFamily = (usize, usize);

/// The order in which passes work through rows.
pub(crate) struct RowOrder<'a> {
    index: &'a Index,
    /// By shape, and by whether families are large: the classes, with their families.
    sorted: Memo<(Shape, bool), SortedClasses>,
}

type SortedClasses = Arc<[(RowFamily, usize)]>;

impl<'a> RowOrder<'a> {
    pub fn new(index: &'a Index) -> Self {
        Self { index, sorted: Memo::default() }
    }

    /// Shares out those of a plane's `rows` in which the mover's men are `wanted`, which is in order.
    pub fn strips<C: Cell, R: Default>(
        &self,
        grid: &Grid,
        action: Action,
        mut rows: Vec<R>,
        wanted: Option<&[PointSet]>,
    ) -> Vec<Strip<R>> {
        let large = C::SLICED && action == Action::Slide;
        let mut strips = Vec::new();
        for band in &grid.bands {
            let shape = band.row_shape;
            let mut sorted = self.sorted.get((shape, large), || self.sort(shape, large));
            if let Some(wanted) = wanted {
                let classes = &self.index.rows.classes(shape).list;
                let is_wanted = |&(_, class): &(_, usize)| {
                    wanted
                        .binary_search_by_key(&classes[class].men[0].bits(), |men| men.bits())
                        .is_ok()
                };
                sorted = sorted.iter().copied().filter(is_wanted).collect();
            }
            for some in sorted.chunks(height::<C>(band)) {
                let classes: Vec<_> = some.iter().map(|&(_, class)| class).collect();
                let take = |class: &usize| std::mem::take(&mut rows[band.rows.start + class]);
                let rows = classes.iter().map(take).collect();
                strips.push((some[0].0, Strip { band: band.clone(), classes, rows }));
            }
        }
        strips.sort_by_key(|&(family, _)| family);
        strips.into_iter().map(|(_, strip)| strip).collect()
    }

    /// A batch takes as long as its row with the most links, so within a family the rows with like
    /// links come together. Rows differ most in their slides, and sliced batches are tall, so those
    /// want `large` families.
    fn sort(&self, shape: Shape, large: bool) -> Arc<[(RowFamily, usize)]> {
        let Index { rows: half, group, .. } = self.index;
        let board = self.index.game().board();
        let by_orbit = |men: PointSet| {
            half.orbits.iter().fold(0, |key, &orbit| key * (orbit.len() + 1) + (men & orbit).len())
        };
        let key = |[mover, other]: [PointSet; 2]| {
            let images = group.twists().map(|twist| group.symmetry(twist).set(other).bits());
            let least_image = images.min().unwrap_or(0) as usize;
            let empty = half.points - mover - other;
            let slides: usize = mover.map(|man| (board.neighbours(man) & empty).len()).sum();
            let family = (other.len(), if large { by_orbit(other) } else { least_image });
            (family, by_orbit(mover), slides, least_image)
        };
        let classes = half.classes(shape).list.iter();
        let mut keyed: Vec<_> = classes.map(|class| key(class.men)).zip(0..).collect();
        keyed.sort();
        keyed.into_iter().map(|(key, class)| (key.0, class)).collect()
    }
}
