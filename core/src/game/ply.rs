//! A move: one ply of a game.

use super::{Point, PointSet, Symmetry};

/// One whole turn: a placement, slide or flight, with its captures.
///
/// Taking the same men in another order is the same move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    from: Option<Point>,
    to: Point,
    captures: PointSet,
}

impl Move {
    /// A move, legal or not. `from` is `None` for a placement.
    #[inline]
    pub const fn new(from: Option<Point>, to: Point, captures: PointSet) -> Self {
        Self { from, to, captures }
    }

    /// The point that the man leaves, or `None` if it comes from the hand.
    #[inline]
    pub const fn from(self) -> Option<Point> {
        self.from
    }

    /// The point where the man ends.
    #[inline]
    pub const fn to(self) -> Point {
        self.to
    }

    /// The opposing men taken.
    #[inline]
    pub const fn captures(self) -> PointSet {
        self.captures
    }

    /// Whether it places or captures, so that no earlier position can recur.
    #[inline]
    pub const fn is_progress(self) -> bool {
        self.from.is_none() || !self.captures.is_empty()
    }

    /// The image under a symmetry of the board.
    #[must_use]
    pub fn image(self, symmetry: &Symmetry) -> Self {
        let from = self.from.map(|point| symmetry.point(point));
        Self::new(from, symmetry.point(self.to), symmetry.set(self.captures))
    }
}
