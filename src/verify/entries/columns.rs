//! The order of a row's cells, and what moves and symmetries do to it.
//!
//! A row has a *slot* for each column, and the images of a column lie together in one block. So a
//! symmetry is the same shuffle of every block. A column with symmetries of its own has several slots.
//!
//! The index is not trusted: each number that it gives is turned back into men, and compared.

use std::convert::Infallible;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use quick_cache::{Weighter, sync::Cache};

use super::lanes::{LANES, STEP, Shuffle};
use crate::game::PointSet;
use crate::index::{Index, Men, Run, Shape, Twist, Twists};

/// The slots of successors that are read at a time, so that they stay in the nearest cache.
pub(super) const PIECE: usize = 1 << 9;

/// The part of a placement, slide, flight or capture that lies on the column half.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct ColumnMove {
    /// The columns that it starts from.
    pub shape: Shape,
    /// The mover's man that is lifted or taken, if it is on this half.
    pub from: PointSet,
    /// The point where it lands, if that is on this half.
    pub to: PointSet,
    /// Whether the sides change places, as they do after a move but not after a capture.
    pub passes: bool,
    /// For each mill of that man that the row allows, the points that it needs on this half.
    pub mills: Vec<PointSet>,
}

/// The slot before a move, and the place of the slot after it within its piece.
#[derive(Clone, Copy, Default)]
pub(super) struct Pair(u32);

impl Pair {
    fn new(before: usize, after: usize) -> Self {
        Self((before * PIECE + after % PIECE).try_into().expect("a row has under 2²³ slots"))
    }

    #[inline(always)]
    pub fn slots(self) -> [usize; 2] {
        [self.0 as usize / PIECE, self.0 as usize % PIECE]
    }
}

/// The pairs of a move, by the piece that they lead to.
pub(super) struct Pairs {
    pub all: Vec<Pair>,
    /// Where each piece starts, and where the last one ends.
    starts: Vec<usize>,
}

impl Pairs {
    fn new(list: Vec<[usize; 2]>) -> Self {
        let pieces = list.iter().map(|[_, after]| after / PIECE + 1).max().unwrap_or(0);
        let mut starts = vec![0; pieces + 1];
        for [_, after] in list.iter() {
            starts[after / PIECE] += 1;
        }
        for piece in 1..=pieces {
            starts[piece] += starts[piece - 1];
        }
        let mut all = vec![Pair::default(); list.len()];
        for &[before, after] in list.iter().rev() {
            starts[after / PIECE] -= 1;
            all[starts[after / PIECE]] = Pair::new(before, after);
        }
        Self { all, starts }
    }

    #[inline(always)]
    pub fn in_piece(&self, piece: usize) -> &[Pair] {
        self.starts.get(piece..piece + 2).map_or(&[], |ends| &self.all[ends[0]..ends[1]])
    }
}

#[derive(Clone)]
struct Bytes;

impl Weighter<ColumnMove, Arc<[Pairs]>> for Bytes {
    fn weight(&self, _: &ColumnMove, lists: &Arc<[Pairs]>) -> u64 {
        lists.iter().map(|list| 256 + size_of_val(&*list.all) as u64).sum()
    }
}

/// The slots of the columns of one shape.
pub(super) struct Slots {
    pub men: Vec<Men>,
    /// By a column's rank, its first slot.
    firsts: Vec<u32>,
    /// The runs of whole blocks whose slots are all the first of their columns.
    pub distinct: Vec<Range<usize>>,
    /// A slot of each other column.
    pub others: Vec<u32>,
}

pub(super) struct Columns<'a> {
    index: &'a Index,
    moves: Cache<ColumnMove, Arc<[Pairs]>, Bytes>,
    /// By shape.
    slots: Vec<OnceLock<Slots>>,
    /// By twist: each slot takes the cell of its column's image.
    shuffles: [Shuffle; LANES],
    places: Cache<(Shape, Twists), Arc<[u32]>>,
}

/// The slots of one class of columns. Those beyond the number of symmetries repeat the first ones.
fn stride(index: &Index) -> usize {
    index.group.order().next_power_of_two()
}

/// The slots in a row.
pub(super) fn width(index: &Index, shape: Shape) -> usize {
    let classes = index.columns.distinct(index.group.twists(), shape);
    (classes * stride(index)).next_multiple_of(STEP * LANES)
}

impl<'a> Columns<'a> {
    /// Keeps up to `bytes` of moves.
    pub fn new(index: &'a Index, bytes: u64) -> Self {
        let group = &index.group;
        let symmetry = |number: usize| group.symmetry(Twist::new(number % group.order()));
        let source = |twist: usize, slot: usize| {
            let within = slot % stride(index);
            let wanted = symmetry(twist).after(symmetry(within));
            let found = (0..group.order()).find(|&number| *symmetry(number) == wanted);
            (slot - within + found.expect("the index's symmetries are a group")) as u8
        };
        Self {
            index,
            moves: Cache::with_weighter(1 << 10, bytes, Bytes),
            slots: (0..Shape::COUNT).map(|_| OnceLock::new()).collect(),
            shuffles: std::array::from_fn(|twist| std::array::from_fn(|slot| source(twist, slot))),
            places: Cache::new(1 << 13),
        }
    }

    pub fn slots(&self, shape: Shape) -> &Slots {
        self.slots[shape.index()].get_or_init(|| {
            let Index { columns, group, .. } = self.index;
            let classes = &columns.classes(shape).list;
            let stride = stride(self.index);
            let column = |slot: usize| {
                let symmetry = group.symmetry(Twist::new(slot % stride % group.order()));
                classes[slot / stride % classes.len()].men.map(|men| symmetry.set(men))
            };
            let men: Vec<Men> = (0..width(self.index, shape)).map(column).collect();
            let mut firsts = vec![u32::MAX; columns.distinct(Twists::IDENTITY, shape)];
            let mut distinct: Vec<Range<usize>> = Vec::new();
            let mut others = Vec::new();
            for (start, block) in (0..).step_by(LANES).zip(men.chunks(LANES)) {
                let mut new = Vec::new();
                for (slot, &men) in (start as u32..).zip(block) {
                    let first = &mut firsts[columns.rank(Twist::IDENTITY, men).1];
                    if *first == u32::MAX {
                        *first = slot;
                        new.push(slot);
                    }
                }
                match distinct.last_mut() {
                    _ if new.len() < LANES => others.extend(new),
                    Some(run) if run.end == start => run.end += LANES,
                    _ => distinct.push(start..start + LANES),
                }
            }
            assert!(!firsts.contains(&u32::MAX), "the index has a class for every column");
            Slots { men, firsts, distinct, others }
        })
    }

    /// The slot of a column.
    #[inline(always)]
    pub fn find(&self, men: Men) -> usize {
        let (shape, rank) = self.index.columns.rank(Twist::IDENTITY, men);
        let slots = self.slots(shape);
        let slot = slots.firsts[rank] as usize;
        assert!(slots.men[slot] == men, "the index finds a column");
        slot
    }

    /// By the number of the part's mills that are closed.
    pub fn pairs(&self, part: &ColumnMove) -> Arc<[Pairs]> {
        let list = || {
            let mut lists = vec![Vec::new(); part.mills.len() + 1];
            for (slot, &[mover, other]) in self.slots(part.shape).men.iter().enumerate() {
                if ((mover | other) & part.to).is_empty() & mover.contains(part.from) {
                    let mover = (mover - part.from) | part.to;
                    let closed = part.mills.iter().filter(|&&part| mover.contains(part)).count();
                    let after = if part.passes { [other, mover] } else { [mover, other] };
                    lists[closed].push([slot, self.find(after)]);
                }
            }
            Ok::<_, Infallible>(lists.into_iter().map(Pairs::new).collect())
        };
        let Ok(pairs) = self.moves.get_or_insert_with(part, list);
        pairs
    }

    /// Turns the row of some men into the row of those that `twist` takes to them.
    pub fn shuffle(&self, twist: Twist) -> Shuffle {
        self.shuffles[twist.index()]
    }

    /// Where the row with these men is kept: its shape and class, and the shuffle that gives its cells.
    pub fn locate(&self, row: Men) -> (Shape, usize, Shuffle) {
        let Index { rows, group, .. } = self.index;
        let (shape, class, twist) = rows.classify(row);
        let back = group.inverse(twist);
        let image = row.map(|men| group.symmetry(back).set(men));
        assert!(rows.classes(shape).list[class].men == image, "the index finds a row");
        (shape, class, self.shuffle(back))
    }

    /// For each slot, its entry in a row of this run.
    pub fn places(&self, run: &Run) -> Arc<[u32]> {
        let place = |&men: &Men| run.place(self.index, Twist::IDENTITY, men) as u32;
        let list = || Ok::<_, Infallible>(self.slots(run.columns).men.iter().map(place).collect());
        let Ok(places) = self.places.get_or_insert_with(&(run.columns, run.stabiliser), list);
        places
    }
}
