//! What moves and symmetries do to the columns, worked out once and used for every row.
//!
//! The index is not trusted: each number that it gives is turned back into men, and compared.

use std::sync::{Arc, OnceLock};

use quick_cache::{Weighter, sync::Cache};

use super::cell::Cell;
use crate::game::PointSet;
use crate::index::{Index, LANES, Men, Run, Shape, Twist, Twists};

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
    /// Only columns in which the other side holds these points count.
    pub given: PointSet,
    /// For each mill of that man that the row allows, the points that it needs on this half.
    pub mills: Vec<PointSet>,
}

/// By the number of the part's mills that are closed: the columns before and after it.
pub(super) type Pairs<C> = Arc<[Box<[[<C as Cell>::Column; 2]]>]>;
type Map<C> = Arc<[<C as Cell>::Column]>;

#[derive(Clone)]
struct Bytes;

impl<T> Weighter<ColumnMove, Arc<[Box<[T]>]>> for Bytes {
    fn weight(&self, _: &ColumnMove, lists: &Arc<[Box<[T]>]>) -> u64 {
        lists.iter().map(|list| 256 + size_of_val(&**list) as u64).sum()
    }
}

pub(super) struct Columns<'a, C: Cell> {
    index: &'a Index,
    moves: Cache<ColumnMove, Pairs<C>, Bytes>,
    /// By shape, then by twist.
    turned: Vec<OnceLock<Map<C>>>,
    places: Cache<(Shape, Twists), Map<C>>,
}

fn column<C: Cell>(number: usize) -> C::Column {
    number.try_into().ok().expect("the cell was chosen for the widest row")
}

impl<'a, C: Cell> Columns<'a, C> {
    /// Keeps up to `bytes` of moves.
    pub fn new(index: &'a Index, bytes: u64) -> Self {
        let turned = (0..Shape::COUNT * LANES).map(|_| OnceLock::new()).collect();
        let moves = Cache::with_weighter(1 << 10, bytes, Bytes);
        Self { index, moves, turned, places: Cache::new(1 << 13) }
    }

    fn find(&self, men: Men) -> C::Column {
        let (shape, rank) = self.index.columns.rank(Twist::IDENTITY, men);
        assert!(self.index.columns.arrangements(shape)[rank] == men, "the index finds a column");
        column::<C>(rank)
    }

    pub fn pairs(&self, part: &ColumnMove) -> Pairs<C> {
        let list = || {
            let mut lists = vec![Vec::new(); part.mills.len() + 1];
            let columns = self.index.columns.arrangements(part.shape);
            for (number, &[mover, other]) in columns.iter().enumerate() {
                let free = ((mover | other) & part.to).is_empty();
                if free & mover.contains(part.from) & other.contains(part.given) {
                    let mover = (mover - part.from) | part.to;
                    let closed = part.mills.iter().filter(|&&part| mover.contains(part)).count();
                    let after = if part.passes { [other, mover] } else { [mover, other] };
                    lists[closed].push([column::<C>(number), self.find(after)]);
                }
            }
            Ok::<_, std::convert::Infallible>(
                lists.into_iter().map(Vec::into_boxed_slice).collect(),
            )
        };
        let Ok(pairs) = self.moves.get_or_insert_with(part, list);
        pairs
    }

    /// Where the row with these men is kept: its shape and class, and for each column of
    /// `shape`, the column that the same symmetry takes it to.
    pub fn locate(&self, row: Men, shape: impl Fn(Shape) -> Shape) -> (Shape, usize, &[C::Column]) {
        let Index { rows, columns, group, .. } = self.index;
        let (row_shape, class, twist) = rows.classify(row);
        let (back, shape) = (group.symmetry(group.inverse(twist)), shape(row_shape));
        let image = |men: Men| men.map(|set| back.set(set));
        assert!(rows.classes(row_shape).list[class].men == image(row), "the index finds a row");
        let map = self.turned[shape.index() * LANES + twist.index()].get_or_init(|| {
            columns.arrangements(shape).iter().map(|&men| self.find(image(men))).collect()
        });
        (row_shape, class, map)
    }

    /// For each column, its entry in a row of this run, which stores only some of them.
    pub fn places(&self, run: &Run) -> Map<C> {
        let place = |&men: &Men| column::<C>(run.place(self.index, Twist::IDENTITY, men));
        let list = || {
            let columns = self.index.columns.arrangements(run.columns);
            Ok::<_, std::convert::Infallible>(columns.iter().map(place).collect())
        };
        let Ok(places) = self.places.get_or_insert_with(&(run.columns, run.stabiliser), list);
        places
    }
}
