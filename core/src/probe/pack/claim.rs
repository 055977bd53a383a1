//! The one kind of question that a pack's search answers: "this side wins, and waits at most so many
//! plies".
//!
//! An outcome is two claims with any number of plies, and a wait is the least number for which the
//! claim holds. A placement or capture starts a fresh claim, and any other move uses up a ply.

use super::bounds::{ANY, KEY_BITS};
use crate::table::pack::MOST_SHORT;
use crate::{Game, Move, Outcome, Position};

/// The most plies without a placement or capture before a stored position comes.
pub(super) const MOST_UNSTORED: u8 = 3;
/// A claim of so many plies is settled by the first stored positions that it meets.
pub(super) const LONG_CLAIM: u16 = MOST_SHORT + MOST_UNSTORED as u16;
/// A claim of up to so many plies is first held against the rules.
const BRIEF_CLAIM: u16 = 2;
/// A key has the place of a subspace, a rank, and the side that is to win.
const RANK_BITS: u32 = KEY_BITS - u16::BITS - 1;

#[derive(Clone, Copy)]
pub(super) struct Claim {
    /// The mover's, which is a win or a loss.
    pub outcome: Outcome,
    pub plies: u16,
    /// Whether the outcome is certain, so that only the plies are in question.
    pub is_decided: bool,
    /// How many positions in a row have not been stored.
    pub unstored: u8,
}

impl Claim {
    pub fn new(outcome: Outcome, plies: u16) -> Self {
        Self { outcome, plies, is_decided: false, unstored: 0 }
    }

    /// Whether one good move proves it. If not, one good move refutes it.
    pub fn is_winners_turn(self) -> bool {
        self.outcome == Outcome::Win
    }

    /// Whether the first stored positions that it meets may leave it open.
    pub fn is_short(self) -> bool {
        self.plies <= LONG_CLAIM - u16::from(self.unstored)
    }

    /// The key of a position's bounds, given its rank and the place of its subspace.
    pub fn key(self, place: usize, rank: u64) -> u64 {
        ((place as u64) << RANK_BITS | rank) << 1 | u64::from(self.is_winners_turn())
    }

    /// What is left of it after a move.
    pub fn after(self, mv: Move) -> Self {
        let is_decided = self.is_decided && !self.is_winners_turn();
        if mv.is_progress() {
            return Self { is_decided, ..Self::new(-self.outcome, ANY) };
        }
        let plies = if self.plies == ANY { ANY } else { self.plies - 1 };
        Self { outcome: -self.outcome, plies, is_decided, unstored: self.unstored }
    }

    /// Whether it is seen to fail by the rules alone. That is quick, and true of most brief claims.
    pub fn fails_by_the_rules(self, game: &Game, position: &Position) -> bool {
        self.plies <= BRIEF_CLAIM && !self.may_hold(game, position)
    }

    /// Whether it would hold if every placement and capture were good for the winner.
    fn may_hold(self, game: &Game, position: &Position) -> bool {
        if let Some(outcome) = game.final_outcome(position) {
            return outcome == self.outcome;
        }
        if self.plies == 0 {
            return false;
        }
        let mut has_deciding_move = false;
        game.for_each_move(position, |mv| {
            let holds = || mv.is_progress() || self.after(mv).may_hold(game, &position.play(mv));
            has_deciding_move = has_deciding_move || holds() == self.is_winners_turn();
        });
        has_deciding_move == self.is_winners_turn()
    }
}
