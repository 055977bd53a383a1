//! The rows that a pass works on, in an order that keeps their targets in the cache.
//!
//! No move shifts the other side's men. So rows that share those men also share their target rows,
//! each of which is wanted about ten times, and such rows are worked on one after another.

use std::collections::HashSet;

use crate::game::PointSet;
use crate::index::{Index, Men, Parities, Shape};

/// What the other side's men of a row have in common with those of its neighbours in the order.
pub(crate) type Family = (usize, usize);

/// Which rows of a shape are meant.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Filter {
    Parities(Parities),
    /// Those in which the mover's men, so many in all, can all be in mills.
    AllInMills(u8),
}

/// All that a list of rows follows from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Selection {
    pub shape: Shape,
    pub filter: Filter,
    /// Rows differ most in their slides, and sliced batches are tall, so those want large families
    /// from which to choose like rows.
    pub large_families: bool,
}

pub(crate) struct RowList {
    pub selection: Selection,
    pub classes: Vec<usize>,
    /// That of each class.
    pub families: Vec<Family>,
}

impl RowList {
    /// A batch takes as long as its row with the most links, so within a family the rows with like
    /// links come together.
    pub fn new(index: &Index, selection: Selection) -> Self {
        let Index { rows: half, group, .. } = index;
        let board = index.game().board();
        let key = |[mover, other]: Men| {
            let least_image = group.least_image(other).bits() as usize;
            let empty = half.points - mover - other;
            let slides: usize = mover.map(|man| (board.neighbours(man) & empty).len()).sum();
            let likeness =
                if selection.large_families { half.men_by_orbit(other) } else { least_image };
            ((other.len(), likeness), half.men_by_orbit(mover), slides, least_image)
        };
        let mut rows: Vec<_> =
            half.classes(selection.shape).list.iter().map(|class| class.men).zip(0..).collect();
        match selection.filter {
            Filter::Parities(parities) => {
                rows.retain(|&(men, _)| parities.include(index.dark, men))
            }
            Filter::AllInMills(count) => {
                let possible = all_in_mills(index, count.into());
                rows.retain(|([mover, _], _)| possible.contains(mover));
            }
        }
        let mut keyed: Vec<_> = rows.into_iter().map(|(men, class)| (key(men), class)).collect();
        keyed.sort();
        let (families, classes) = keyed.into_iter().map(|(key, class)| (key.0, class)).unzip();
        Self { selection, classes, families }
    }

    pub fn men(&self, index: &Index) -> Vec<Men> {
        let all = &index.rows.classes(self.selection.shape).list;
        self.classes.iter().map(|&class| all[class].men).collect()
    }
}

/// What can stand on the row half when so many men are all in mills.
fn all_in_mills(index: &Index, men: usize) -> HashSet<PointSet> {
    let mut unions = HashSet::from([PointSet::EMPTY]);
    for &mill in index.game().board().mills() {
        let larger = unions.iter().map(|&union| union | mill);
        let larger: Vec<_> = larger.filter(|union| union.len() <= men).collect();
        unions.extend(larger);
    }
    let whole = unions.into_iter().filter(|union| union.len() == men);
    whole.map(|union| union & index.rows.points).collect()
}
