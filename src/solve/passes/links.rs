//! The part of a move that happens on the row half.
//!
//! The kernel works on a *batch* of rows at once. Their first links go side by side, then their
//! second, and so on. Narrow rows take longer to arrange like that than to work on, so it is done once.

use super::masks::LinkSet;
use super::steps::{Changed, HalfChanges};
use crate::game::{Point, PointSet};
use crate::index::{Index, LANES, Men, Shape, Twist};
use crate::solve::kernels::MOST_LINKS;

/// Leads from a row X to the row X′, where the men afterwards are `twist`·X′.
#[derive(Clone, Copy)]
pub(crate) struct Link {
    /// The class of X′, then four bits for the twist.
    class_and_twist: u32,
}

impl Link {
    #[inline(always)]
    pub fn class(self) -> usize {
        self.class_and_twist as usize / LANES
    }

    #[inline(always)]
    pub fn twist(self) -> Twist {
        Twist::new(self.class_and_twist as usize)
    }
}

/// A link, with what its masks depend on.
#[derive(Clone, Copy)]
struct Described {
    link: Link,
    /// These two are as in [`Changed`], with a bit for each place in the half.
    end: u16,
    own: u16,
}

/// How the rows of a batch share a vector: see [`crate::solve::kernels::MoveKernel`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Batching {
    pub groups: usize,
    pub slices: usize,
}

impl Batching {
    fn rows(self) -> usize {
        self.groups * self.slices
    }
}

/// As many links of each row of a batch as the kernel takes at once.
pub(crate) struct Helping<'a> {
    /// By link, and then by row. A row with fewer links than the others is given one of theirs,
    /// which is in no set.
    pub links: &'a [Link],
    /// With whole words there is a set for each row. With sliced ones there is a set for each link
    /// and group, in that order.
    pub sets: &'a [LinkSet],
}

/// Every link of one part from some rows of one shape.
pub(crate) struct Links {
    pub target: Shape,
    links: Vec<Link>,
    sets: Vec<LinkSet>,
    /// Where each helping starts in those two, and where the last one ends.
    helpings: Vec<[u32; 2]>,
    /// The first helping of each batch, and the end of the last.
    batches: Vec<u32>,
}

impl Links {
    /// With `mills_only`, links that can close no mill are left out. `None` if there is no link.
    pub fn new(
        index: &Index,
        rows: &[Men],
        batching: Batching,
        part: HalfChanges,
        mills_only: bool,
    ) -> Option<Self> {
        let mut links = Self {
            target: Shape::default(),
            links: Vec::new(),
            sets: Vec::new(),
            helpings: vec![[0, 0]],
            batches: vec![0],
        };
        for batch in rows.chunks(batching.rows()) {
            let by_row: Vec<_> =
                batch.iter().map(|&men| links.describe(index, men, part, mills_only)).collect();
            links.add_batch(&by_row, batching);
        }
        links.links.shrink_to_fit();
        links.sets.shrink_to_fit();
        (!links.links.is_empty()).then_some(links)
    }

    /// One row's links. It notes their target's shape.
    fn describe(
        &mut self,
        index: &Index,
        men: Men,
        part: HalfChanges,
        mills_only: bool,
    ) -> Vec<Described> {
        let board = index.game().board();
        let half = &index.rows;
        let in_reach =
            |end| part.crossing.is_none_or(|orbit| !(board.neighbours(end) & orbit).is_empty());
        let place = |point: Point| (half.points & PointSet::first(point.index())).len();
        let places = |points: PointSet| points.fold(0, |bits, point| bits | 1 << place(point));
        let mut found = Vec::new();
        part.rows.each(board, half, men, |changed| {
            if changed.end.is_none_or(in_reach) && (!mills_only || may_close(index, part, &changed))
            {
                let (target, class, twist) = half.classify(part.after(&changed));
                self.target = target;
                found.push(Described {
                    link: Link { class_and_twist: (class * LANES + twist.index()) as u32 },
                    end: places(changed.end.into()),
                    own: places(changed.own),
                });
            }
        });
        found
    }

    fn add_batch(&mut self, by_row: &[Vec<Described>], batching: Batching) {
        let Batching { groups, slices } = batching;
        let longest = by_row.iter().max_by_key(|links| links.len()).map_or(&[][..], Vec::as_slice);
        // The helpings get equal shares, so that the last one is not nearly empty.
        let helpings = longest.len().div_ceil(MOST_LINKS);
        for helping in 0..helpings {
            let first = longest.len() * helping / helpings;
            let fillers = &longest[first..longest.len() * (helping + 1) / helpings];
            let mut sets =
                vec![LinkSet::default(); groups * if slices > 1 { fillers.len() } else { 1 }];
            for (number, filler) in fillers.iter().enumerate() {
                for row in 0..batching.rows() {
                    let described = by_row.get(row).and_then(|links| links.get(first + number));
                    self.links.push(described.unwrap_or(filler).link);
                    let (set, bit) = if slices > 1 {
                        (number * groups + row / slices, row % slices)
                    } else {
                        (row, number)
                    };
                    if let Some(&Described { own, end, .. }) = described {
                        sets[set].insert(bit, own, end);
                    }
                }
            }
            self.sets.extend(sets);
            self.helpings.push([self.links.len() as u32, self.sets.len() as u32]);
        }
        self.batches.push(self.helpings.len() as u32 - 1);
    }

    /// The helpings of the batch with this number.
    #[inline(always)]
    pub fn of(&self, batch: usize) -> impl Iterator<Item = Helping<'_>> {
        let bounds =
            &self.helpings[self.batches[batch] as usize..=self.batches[batch + 1] as usize];
        bounds.iter().zip(&bounds[1..]).map(|(start, end)| Helping {
            links: &self.links[start[0] as usize..end[0] as usize],
            sets: &self.sets[start[1] as usize..end[1] as usize],
        })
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
