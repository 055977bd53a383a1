//! The part of a move that happens on the row half.

use super::steps::{Changed, HalfChanges};
use crate::game::{Point, PointSet};
use crate::index::{Index, Shape, Twist};

/// Leads from a row X to the row X′, where the men afterwards are `twist`·X′.
#[derive(Clone, Copy)]
pub(crate) struct Link {
    pub class: u32,
    pub twist: Twist,
    /// These two are as in [`Changed`], with a bit for each place in the half.
    pub end: u16,
    pub own: u16,
}

/// Every link of one part from the classes of one shape.
pub(crate) struct Links {
    pub target: Shape,
    list: Vec<Link>,
    /// Where each class's links start, and where the last ones end.
    starts: Vec<u32>,
}

impl Links {
    /// With `mills_only`, links that can close no mill are left out. `None` if there is no link.
    pub fn new(index: &Index, shape: Shape, part: HalfChanges, mills_only: bool) -> Option<Self> {
        let board = index.game().board();
        let half = &index.rows;
        let in_reach =
            |end| part.crossing.is_none_or(|orbit| !(board.neighbours(end) & orbit).is_empty());
        let place = |point: Point| (half.points & PointSet::first(point.index())).len();
        let places = |points: PointSet| points.fold(0, |bits, point| bits | 1 << place(point));
        let mut links = Self { target: shape, list: Vec::new(), starts: vec![0] };
        for class in &half.classes(shape).list {
            part.rows.each(board, half, class.men, |changed| {
                if changed.end.is_none_or(in_reach)
                    && (!mills_only || may_close(index, part, &changed))
                {
                    let (target, class, twist) = half.classify(part.after(&changed));
                    links.target = target;
                    links.list.push(Link {
                        class: class as u32,
                        twist,
                        end: places(changed.end.into()),
                        own: places(changed.own),
                    });
                }
            });
            links.starts.push(links.list.len() as u32);
        }
        links.list.shrink_to_fit();
        (!links.list.is_empty()).then_some(links)
    }

    #[inline(always)]
    pub fn of(&self, class: usize) -> &[Link] {
        &self.list[self.starts[class] as usize..self.starts[class + 1] as usize]
    }
}

/// Whether a link leaves a chance of closing a mill, whatever stands on the column half.
fn may_close(index: &Index, part: HalfChanges, changed: &Changed) -> bool {
    let board = index.game().board();
    let rows = index.rows.points;
    if !part.rows.has_the_man() {
        return true;
    }
    let Some(end) = changed.end else { return true };
    // A man that slides in from the column half has left one of its neighbours empty.
    let sources = part.crossing.map_or(board.points(), |orbit| board.neighbours(end) & orbit);
    let possible = |&pair: &_| changed.own.contains(pair & rows) && !(sources - pair).is_empty();
    board.mill_partners(end).iter().any(possible)
}
