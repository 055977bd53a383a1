//! Sharing out the rows of a sheet into batches.

use super::cell::Cell;
use super::lanes::{Block, LANES};
use super::sheet::Strip;
use crate::game::PointSet;
use crate::index::{Index, Men, Shape, Twist};

/// Up to [`LANES`] rows in which the mover's men are images of each other.
pub(super) struct Group<'a, C> {
    pub columns: Shape,
    /// For each row: its men, turned so that the mover's are the same in all, and that twist.
    pub turned: Vec<(Men, Twist)>,
    pub rows: Vec<&'a mut [Block<C>]>,
}

/// The groups of the strips of one section.
pub(super) fn groups<'a, C: Cell>(index: &Index, strips: &'a mut [Strip<C>]) -> Vec<Group<'a, C>> {
    let columns = strips[0].columns;
    let least_image = |men: Men| {
        let image = |twist, men| index.group.symmetry(twist).set(men);
        let twists = index.group.twists();
        let twist = twists.min_by_key(|&twist| image(twist, men[0]).bits()).unwrap_or_default();
        (men.map(|men| image(twist, men)), twist)
    };
    let mut rows = Vec::new();
    for strip in strips {
        let turned = strip.classes(index).iter().map(|class| least_image(class.men));
        rows.extend(turned.zip(strip.cells.chunks_mut(strip.width)));
    }
    rows.sort_by_key(|((men, _), _)| men.map(PointSet::bits));
    let mut groups: Vec<Group<C>> = Vec::new();
    for (turned, row) in rows {
        let row = row.as_chunks_mut().0;
        match groups.last_mut() {
            Some(group) if group.rows.len() < LANES && group.turned[0].0[0] == turned.0[0] => {
                group.turned.push(turned);
                group.rows.push(row);
            }
            _ => groups.push(Group { columns, turned: vec![turned], rows: vec![row] }),
        }
    }
    groups
}
