//! Positions.

use std::ops::Not;

use super::{Ban, Game, Move, PointSet, Symmetry};
use crate::{Error, Result};

/// A player. White moves first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// The first player.
    #[default]
    White,
    /// The second player.
    Black,
}

impl Side {
    /// 0 for White and 1 for Black.
    #[inline]
    pub const fn index(self) -> usize {
        self as usize
    }
}

impl Not for Side {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        match self {
            Self::White => Self::Black,
            Self::Black => Self::White,
        }
    }
}

/// An unchecked description of a position. [`Game::position`] checks it.
///
/// ```
/// let game = morris_tb_core::Game::standard();
/// let mut setup = game.start().setup();
/// setup.men[0] |= game.board().point("d6");
/// assert!(game.position(setup).is_err(), "White would have ten men");
/// setup.hands[0] -= 1;
/// assert_eq!(game.position(setup)?.mover().len(), 1);
/// # Ok::<(), morris_tb_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Setup {
    /// White's and Black's men on the board.
    pub men: [PointSet; 2],
    /// White's and Black's men in hand.
    pub hands: [u8; 2],
    /// The side to move.
    pub side: Side,
}

/// The men on the board and in hand, the side to move, which is called the mover, and any [`Ban`].
///
/// ```
/// use morris_tb_core::Game;
/// use morris_tb_core::game::Side;
///
/// let game = Game::standard();
/// let start = game.start();
/// let position = start.play(game.parse_move(&start, "d6")?);
/// assert_eq!(position.side(), Side::Black);
/// assert_eq!(position.hand(Side::White), 8);
/// assert_eq!(game.format_position(&position), ".../.W./.../....../.../.../... b 8 9");
/// # Ok::<(), morris_tb_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    mover: PointSet,
    other: PointSet,
    mover_hand: u8,
    other_hand: u8,
    side: Side,
    mover_ban: Option<Ban>,
    other_ban: Option<Ban>,
}

impl Position {
    /// Both pairs are the mover's and then the other side's. The caller vouches for them.
    #[inline]
    #[doc(hidden)]
    pub fn from_parts(men: [PointSet; 2], hands: [u8; 2], side: Side) -> Self {
        let [mover, other] = men;
        let [mover_hand, other_hand] = hands;
        Self { mover, other, mover_hand, other_hand, side, mover_ban: None, other_ban: None }
    }

    /// The same with the mover's and the other side's bans. The caller vouches for them.
    #[inline]
    #[must_use]
    #[doc(hidden)]
    pub fn with_bans(self, [mover_ban, other_ban]: [Option<Ban>; 2]) -> Self {
        Self { mover_ban, other_ban, ..self }
    }

    /// The same men with the other side to move, as if the mover could pass.
    #[must_use]
    pub(crate) fn passed(&self) -> Self {
        let hands = [self.other_hand, self.mover_hand];
        Self::from_parts([self.other, self.mover], hands, !self.side)
            .with_bans([self.other_ban, None])
    }

    /// The side to move.
    #[inline]
    pub fn side(&self) -> Side {
        self.side
    }

    /// The mover's men on the board.
    #[inline]
    pub fn mover(&self) -> PointSet {
        self.mover
    }

    /// The other side's men on the board.
    #[inline]
    pub fn other(&self) -> PointSet {
        self.other
    }

    /// The mover's men in hand.
    #[inline]
    pub fn mover_hand(&self) -> u8 {
        self.mover_hand
    }

    /// The other side's men in hand.
    #[inline]
    pub fn other_hand(&self) -> u8 {
        self.other_hand
    }

    /// The mover's men, board plus hand.
    #[inline]
    pub fn mover_total(&self) -> usize {
        self.mover.len() + usize::from(self.mover_hand)
    }

    /// The other side's men, board plus hand.
    #[inline]
    pub fn other_total(&self) -> usize {
        self.other.len() + usize::from(self.other_hand)
    }

    /// How many men the mover and the other side have on the board.
    #[inline]
    pub fn on_board(&self) -> [usize; 2] {
        [self.mover.len(), self.other.len()]
    }

    /// The points with a man on them.
    #[inline]
    pub fn occupied(&self) -> PointSet {
        self.mover | self.other
    }

    /// A side's men on the board.
    #[inline]
    pub fn men(&self, side: Side) -> PointSet {
        if side == self.side { self.mover } else { self.other }
    }

    /// A side's men in hand.
    #[inline]
    pub fn hand(&self, side: Side) -> u8 {
        if side == self.side { self.mover_hand } else { self.other_hand }
    }

    /// The move that the mover may not make now.
    #[inline]
    pub fn mover_ban(&self) -> Option<Ban> {
        self.mover_ban
    }

    /// The move that the other side may not make in its next turn.
    #[inline]
    pub fn other_ban(&self) -> Option<Ban> {
        self.other_ban
    }

    /// The move that a side may not make next.
    pub fn ban(&self, side: Side) -> Option<Ban> {
        if side == self.side { self.mover_ban } else { self.other_ban }
    }

    /// Whether either side has a ban. No table holds such a position.
    #[inline]
    pub fn has_ban(&self) -> bool {
        self.mover_ban.is_some() | self.other_ban.is_some()
    }

    /// The same men, with no ban.
    #[inline]
    #[must_use]
    pub fn without_bans(self) -> Self {
        self.with_bans([None; 2])
    }

    /// The position by colours, for editing. That has no bans.
    pub fn setup(&self) -> Setup {
        let sides = [Side::White, Side::Black];
        Setup {
            men: sides.map(|side| self.men(side)),
            hands: sides.map(|side| self.hand(side)),
            side: self.side,
        }
    }

    /// The position after a legal move. An illegal one gives a meaningless position.
    #[inline(always)]
    #[must_use]
    pub fn play(&self, mv: Move) -> Self {
        Self {
            mover: self.other - mv.captures() - mv.to(),
            other: (self.mover - mv.from()) | mv.to(),
            mover_hand: self.other_hand.saturating_sub(mv.hand_captures()),
            other_hand: self.mover_hand.saturating_sub(u8::from(mv.is_placement())),
            side: !self.side,
            mover_ban: if mv.lifts_ban() { None } else { self.other_ban },
            other_ban: mv.ban(),
        }
    }

    /// The image under a symmetry of the board.
    #[must_use]
    pub fn image(&self, symmetry: &Symmetry) -> Self {
        Self {
            mover: symmetry.set(self.mover),
            other: symmetry.set(self.other),
            mover_ban: self.mover_ban.map(|ban| ban.image(symmetry)),
            other_ban: self.other_ban.map(|ban| ban.image(symmetry)),
            ..*self
        }
    }
}

impl Game {
    /// The empty board, with White to move.
    pub fn start(&self) -> Position {
        Position::from_parts([PointSet::EMPTY; 2], self.rules().men, Side::White)
    }

    /// Checks a position that is given from the mover's side: its men and the other side's, and then
    /// their hands. White is to move, unless only Black can have that many men.
    pub fn position_for_mover(&self, men: [PointSet; 2], hands: [u8; 2]) -> Result<Position> {
        let swapped =
            Setup { men: [men[1], men[0]], hands: [hands[1], hands[0]], side: Side::Black };
        let as_white = self.position(Setup { men, hands, side: Side::White });
        if as_white.is_err()
            && let Ok(as_black) = self.position(swapped)
        {
            return Ok(as_black);
        }
        as_white
    }

    /// Checks a setup: each man stands alone on a point, and no side has too many.
    pub fn position(&self, setup: Setup) -> Result<Position> {
        let [white, black] = setup.men;
        if !(white & black).is_empty() {
            return Err(Error::input("a point holds two men"));
        }
        if !self.board().points().contains(white | black) {
            return Err(Error::input("a man is off the board"));
        }
        for (side, name) in ["White", "Black"].into_iter().enumerate() {
            let placed = setup.men[side].len();
            let hand = usize::from(setup.hands[side]);
            let most = usize::from(self.rules().men[side]);
            if placed + hand > most {
                return Err(Error::input(format!(
                    "{name} has too many men: {placed} on the board and {hand} in hand, of {most}"
                )));
            }
        }
        let order = [setup.side.index(), (!setup.side).index()];
        let men = order.map(|side| setup.men[side]);
        let hands = order.map(|side| setup.hands[side]);
        Ok(Position::from_parts(men, hands, setup.side))
    }
}
