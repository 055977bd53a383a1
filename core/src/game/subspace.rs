//! Subspaces: the positions with given numbers of men.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use crate::game::{Game, PlacingCapture, PointSet, Position, Side, graph};
use crate::words::quoted;
use crate::{Error, Result};

/// Every arrangement of so many men on the board and in hand, seen from the side to move.
/// Written `M-O-MH-OH`.
///
/// ```
/// use morris_tb_core::{Game, Subspace};
///
/// assert_eq!(Subspace::of(&Game::standard().start()), "0-0-9-9".parse()?);
/// assert_eq!(Subspace::all(&Game::standard()).len(), 546);
/// # Ok::<(), morris_tb_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Subspace {
    /// The mover's men on the board.
    pub mover: u8,
    /// The other side's men on the board.
    pub other: u8,
    /// The mover's men in hand.
    pub mover_hand: u8,
    /// The other side's men in hand.
    pub other_hand: u8,
}

impl Subspace {
    /// The plies without a placement or capture that draw its positions, if there is a limit.
    pub fn move_limit(self, game: &Game) -> Option<usize> {
        game.rules().move_limit([self.mover.into(), self.other.into()])
    }

    /// The subspace `M-O-MH-OH`.
    #[inline]
    pub const fn new(mover: u8, other: u8, mover_hand: u8, other_hand: u8) -> Self {
        Self { mover, other, mover_hand, other_hand }
    }

    /// The subspace that holds a position.
    #[inline]
    pub fn of(position: &Position) -> Self {
        let mover = position.mover().len() as u8;
        let other = position.other().len() as u8;
        Self::new(mover, other, position.mover_hand(), position.other_hand())
    }

    /// All subspaces of a game: every pair of hands that play can reach, with three men or more
    /// a side. A placement or a capture always leads to an earlier one.
    ///
    /// Under `placing-capture=hand` most of those have numbers of men that no play can lead to. Such
    /// subspaces are left out, unless both hands are empty.
    pub fn all(game: &Game) -> Vec<Self> {
        let mut all = Self::with_alternate_hands(game);
        if game.rules().placing_capture == PlacingCapture::Hand {
            all.retain(|subspace| subspace.in_hand() == 0);
            all.extend(Self::of(&game.start()).with_all_that_follow(game));
        }
        all.sort_by_key(|s| (s.in_hand(), s.other_hand, s.mover, s.other));
        all.dedup();
        all
    }

    /// Itself, and every subspace that moves lead to from there.
    fn with_all_that_follow(self, game: &Game) -> BTreeSet<Self> {
        let mut all = BTreeSet::new();
        let mut open = vec![self];
        while let Some(subspace) = open.pop() {
            if all.insert(subspace) {
                open.extend(graph::members(game, subspace));
                open.extend(graph::inputs(game, subspace));
            }
        }
        all
    }

    /// Those whose hands come about when only placements empty them. Some may be listed twice.
    fn with_alternate_hands(game: &Game) -> Vec<Self> {
        let rules = game.rules();
        let mut all = Vec::new();
        let mut seen = BTreeSet::new();
        let mut open = vec![(Side::White, rules.men[0], rules.men[1])];
        while let Some(turn @ (side, mover_hand, other_hand)) = open.pop() {
            if !seen.insert(turn) {
                continue;
            }
            open.extend(mover_hand.checked_sub(1).map(|left| (!side, other_hand, left)));
            if rules.may_move(mover_hand) {
                open.push((!side, other_hand, mover_hand));
            }
            let on_board = |side: Side, hand: u8| {
                (0..=rules.men[side.index()] - hand)
                    .filter(move |men| !rules.too_few((men + hand).into()))
            };
            for mover in on_board(side, mover_hand) {
                let with = |other| Self::new(mover, other, mover_hand, other_hand);
                all.extend(on_board(!side, other_hand).map(with));
            }
        }
        all
    }

    /// The same men with the other side to move.
    #[inline]
    #[must_use]
    pub const fn turned(self) -> Self {
        Self::new(self.other, self.mover, self.other_hand, self.mover_hand)
    }

    /// The mover's men, board plus hand.
    #[inline]
    pub const fn mover_total(self) -> usize {
        self.mover as usize + self.mover_hand as usize
    }

    /// Both sides' men in hand. None means the moving phase.
    #[inline]
    pub const fn in_hand(self) -> usize {
        self.mover_hand as usize + self.other_hand as usize
    }

    /// Both sides' men on the board.
    #[inline]
    pub const fn on_board(self) -> usize {
        self.mover as usize + self.other as usize
    }

    /// Both sides' men, board plus hand.
    #[inline]
    pub const fn total(self) -> usize {
        self.on_board() + self.in_hand()
    }

    /// Its four numbers, as files hold them.
    #[doc(hidden)]
    #[inline]
    pub const fn to_bytes(self) -> [u8; 4] {
        [self.mover, self.other, self.mover_hand, self.other_hand]
    }

    /// Its four numbers as the digits of one, if they are all below `radix`.
    #[inline]
    pub(crate) fn number(self, radix: usize) -> Option<usize> {
        let digits = self.to_bytes().map(usize::from);
        let fits = digits.iter().all(|&digit| digit < radix);
        fits.then(|| digits.iter().fold(0, |number, digit| number * radix + digit))
    }

    /// Whether a side has too few men, so that no table is needed.
    #[inline]
    pub(crate) fn is_decided(self, game: &Game) -> bool {
        game.rules().too_few(self.mover_total().min(self.turned().mover_total()))
    }

    /// The number of arrangements, with no symmetry removed.
    pub fn arrangements(self, game: &Game) -> u64 {
        let points = game.board().size();
        let mover = usize::from(self.mover);
        choose(points, mover) * choose(points.saturating_sub(mover), self.other.into())
    }

    /// The position with these men of the mover and of the other side. White is to move, unless
    /// the numbers of men fit Black better.
    #[doc(hidden)]
    pub fn position(self, game: &Game, men: [PointSet; 2]) -> Position {
        let [white, black] = game.rules().men.map(usize::from);
        let fits =
            |mover, other| self.mover_total() <= mover && self.turned().mover_total() <= other;
        let white_is_ahead = !game.rules().lasker
            && white.saturating_sub(self.mover_hand.into())
                != black.saturating_sub(self.other_hand.into())
            && self.in_hand() > 0;
        let black_moves = fits(black, white) && (white_is_ahead || !fits(white, black));
        let side = if black_moves { Side::Black } else { Side::White };
        Position::from_parts(men, [self.mover_hand, self.other_hand], side)
    }
}

/// The binomial coefficient, for `n` up to 32.
pub fn choose(n: usize, k: usize) -> u64 {
    if k > n { 0 } else { (0..k).fold(1, |ways, i| ways * (n - i) as u64 / (i + 1) as u64) }
}

impl fmt::Display for Subspace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}-{}-{}-{}", self.mover, self.other, self.mover_hand, self.other_hand))
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Subspace {
    /// As its text.
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl FromStr for Subspace {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let counts: Result<Vec<u8>, _> = text.trim().split('-').map(str::parse).collect();
        match counts.as_deref() {
            Ok(&[mover, other, mover_hand, other_hand]) => {
                Ok(Self::new(mover, other, mover_hand, other_hand))
            }
            _ => Err(Error::input(format!(
                "a subspace is M-O-MH-OH, as in 4-3-0-0, not {}",
                quoted(text)
            ))),
        }
    }
}
