//! A move: one ply of a game.

use super::{Ban, Point, PointSet, Symmetry};

/// One whole turn: a placement, slide or flight with its captures, or a removal from a full board.
///
/// Taking the same men in another order is the same move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    from: Option<Point>,
    to: Option<Point>,
    captures: PointSet,
    effects: Effects,
}

/// What a move does that nobody chooses. It carries this, so that playing it needs no rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Effects {
    pub hand_captures: u8,
    /// Its man may not go straight back.
    pub sets_ban: bool,
    /// The opponent's ban bars nothing after it.
    pub lifts_ban: bool,
}

impl Effects {
    const NONE: Self = Self { hand_captures: 0, sets_ban: false, lifts_ban: false };
}

impl Move {
    /// A move, legal or not. `from` is `None` for a placement.
    ///
    /// Under `swing-ban` and `placing-capture=hand` a move can do more than its points say.
    /// [`Game::legal_move`](crate::Game::legal_move) adds that.
    #[inline]
    pub const fn new(from: Option<Point>, to: Point, captures: PointSet) -> Self {
        Self { from, to: Some(to), captures, effects: Effects::NONE }
    }

    /// The turn that takes a man from a full board, under `full-board=remove`.
    #[inline]
    pub fn removal(man: Point) -> Self {
        Self { from: None, to: None, captures: man.into(), effects: Effects::NONE }
    }

    /// The point that the man leaves. `None` for a placement or a removal.
    #[inline]
    pub const fn from(self) -> Option<Point> {
        self.from
    }

    /// The point where the man ends. `None` for a removal.
    #[inline]
    pub const fn to(self) -> Option<Point> {
        self.to
    }

    /// The opposing men taken from the board.
    #[inline]
    pub const fn captures(self) -> PointSet {
        self.captures
    }

    /// All the points that it changes.
    pub(crate) fn points(self) -> PointSet {
        self.captures() | self.from() | self.to()
    }

    /// The opposing men taken from the hand.
    #[inline]
    pub const fn hand_captures(self) -> u8 {
        self.effects.hand_captures
    }

    /// The opposing men taken from the board and the hand together.
    #[inline]
    pub const fn men_taken(self) -> usize {
        self.captures.len() + self.effects.hand_captures as usize
    }

    /// Whether its man comes from the hand.
    #[inline]
    pub const fn is_placement(self) -> bool {
        self.from.is_none() && self.to.is_some()
    }

    /// Whether it places or captures, so that no earlier position can recur.
    #[inline]
    pub const fn is_progress(self) -> bool {
        self.from.is_none() || !self.captures.is_empty()
    }

    /// The ban that it puts on its own side.
    #[inline]
    pub fn ban(self) -> Option<Ban> {
        if !self.effects.sets_ban {
            return None;
        }
        Some(Ban { from: self.to?, to: self.from? })
    }

    #[inline]
    pub(super) const fn lifts_ban(self) -> bool {
        self.effects.lifts_ban
    }

    #[inline]
    pub(super) const fn with_effects(self, effects: Effects) -> Self {
        Self { effects, ..self }
    }

    /// Whether the two have the same points, whatever the rules make of them.
    pub(crate) fn has_points_of(self, other: Self) -> bool {
        self.with_effects(other.effects) == other
    }

    /// The image under a symmetry of the board.
    #[must_use]
    pub fn image(self, symmetry: &Symmetry) -> Self {
        self.renamed(|point| symmetry.point(point))
    }

    /// The same move on other points.
    #[must_use]
    #[doc(hidden)]
    pub fn renamed(self, image: impl Fn(Point) -> Point) -> Self {
        Self {
            from: self.from.map(&image),
            to: self.to.map(&image),
            captures: self.captures.map(&image).collect(),
            ..self
        }
    }
}
