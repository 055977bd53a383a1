//! A finished game of a match.

use crate::Outcome;
use crate::game::{Ending, History, Side};
use crate::notation::Record;

/// Why a game of a match ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Termination {
    /// By the rules.
    Rules(Ending),
    /// It was called a draw after too long without a placement or capture.
    Adjudicated,
    /// This side forfeited, for this reason.
    Forfeit(Side, String),
}

/// A finished game of a match.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Played {
    /// Its number, from 1.
    pub number: u64,
    /// The first player's colour.
    pub first: Side,
    /// The moves, those of the opening included.
    pub history: History,
    /// Why it ended.
    pub termination: Termination,
    /// Each player's moves that the tables could judge.
    pub judged: [u64; 2],
    /// Each player's moves that lost value.
    pub mistakes: [u64; 2],
}

impl Played {
    /// The winner, or `None` for a draw.
    pub fn winner(&self) -> Option<Side> {
        match self.termination {
            Termination::Rules(ending) => ending.winner(),
            Termination::Adjudicated => None,
            Termination::Forfeit(loser, _) => Some(!loser),
        }
    }

    /// Its record, with these names for the first and the second player.
    pub fn record(&self, names: [&str; 2]) -> Record {
        let name = |side| names[usize::from(side != self.first)];
        let record = Record::new(self.history.clone())
            .with_tag("Round", &self.number.to_string())
            .with_tag("White", name(Side::White))
            .with_tag("Black", name(Side::Black))
            .with_result(self.winner());
        match &self.termination {
            Termination::Forfeit(side, reason) => {
                record.with_tag("Termination", &format!("{side} forfeits: {reason}"))
            }
            Termination::Adjudicated => record.with_tag("Termination", "adjudicated: no progress"),
            Termination::Rules(_) => record,
        }
    }

    /// The result for the first player.
    pub fn outcome(&self) -> Outcome {
        match self.winner() {
            Some(side) if side == self.first => Outcome::Win,
            Some(_) => Outcome::Loss,
            None => Outcome::Draw,
        }
    }
}
