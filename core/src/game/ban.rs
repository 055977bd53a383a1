//! The rule `swing-ban`: a man that has closed a mill may not go straight back into another.
//!
//! ```text
//! W---W---W      White has played d6-d7 and closed the upper mill. d7-d6 would close the lower
//!     |          one, so it is banned for White's next turn.
//!   W-.-W
//! ```
//!
//! Only a *swing*, which goes from one mill into another, sets a ban. A position holds a ban only
//! while it bars a move, so two positions with the same moves ahead of them are equal.

use super::{Game, Point, PointSet, Position, SwingBan, Symmetry};
use crate::{Error, Result};

/// A slide or flight that its side may not make in its next turn.
///
/// ```
/// let game = morris_tb_core::Game::named("morabaraba")?;
/// let position = game.parse_position("WWW/W.W/.../....../B.B/.B./B.B w 0 0 moves d7-d6xd2 a1-d1")?;
/// let ban = position.mover_ban().unwrap();
/// assert_eq!([ban.from, ban.to].map(|point| game.board().name(point)), ["d6", "d7"]);
/// assert!(game.parse_move(&position, "d6-d7xd1").is_err());
/// # Ok::<(), morris_tb_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ban {
    /// Where the man stands.
    pub from: Point,
    /// The point that it has come from, and may not go back to.
    pub to: Point,
}

impl Ban {
    /// The image under a symmetry of the board.
    #[inline]
    #[must_use]
    pub fn image(self, symmetry: &Symmetry) -> Self {
        Self { from: symmetry.point(self.from), to: symmetry.point(self.to) }
    }
}

impl Game {
    /// Whether bringing one of `men` from `from` to `to` goes from one mill into another.
    #[inline]
    #[doc(hidden)]
    pub fn is_swing(&self, men: PointSet, from: Point, to: Point) -> bool {
        let staying = men - from;
        self.board().mills_at(staying, to) > 0 && self.board().mills_at(staying, from) > 0
    }

    /// Whether a ban on one of `men` bars a move, where the other side has `opposing`.
    #[doc(hidden)]
    pub fn ban_holds(&self, ban: Ban, men: PointSet, opposing: PointSet) -> bool {
        if !men.contains(ban.from) || (men | opposing).contains(ban.to) {
            return false;
        }
        match self.rules().swing_ban {
            SwingBan::Off => false,
            SwingBan::Always => self.board().mills_at(men - ban.from, ban.to) > 0,
            SwingBan::InMill => self.is_swing(men, ban.from, ban.to),
        }
    }

    /// The position with a ban on the side that has the man. It is an error if that bars no move.
    pub fn with_ban(&self, position: Position, ban: Ban) -> Result<Position> {
        let is_movers = position.mover().contains(ban.from);
        let side = if is_movers { position.side() } else { !position.side() };
        let men = position.men(side);
        let hand = position.hand(side);
        let rules = self.rules();
        let reaches = self.board().neighbours(ban.from).contains(ban.to)
            || rules.flies(men.len() + usize::from(hand), hand);
        let reason = if rules.swing_ban == SwingBan::Off {
            "the rule swing-ban is off"
        } else if position.ban(side).is_some() {
            "its side has a ban already"
        } else if !(rules.may_move(hand)
            && reaches
            && self.ban_holds(ban, men, position.men(!side)))
        {
            "it is no move from one mill into another"
        } else if is_movers {
            return Ok(position.with_bans([Some(ban), position.other_ban()]));
        } else {
            return Ok(position.with_bans([position.mover_ban(), Some(ban)]));
        };
        Err(Error::input(format!("{} cannot be banned: {reason}", self.format_ban(ban))))
    }
}
