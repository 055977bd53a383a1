//! What a search found.

use std::fmt;
use std::time::Duration;

use super::search::scale;
use crate::{Move, Outcome, Value};

/// What a position is worth to the side to move, and how that is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Score {
    /// The evaluation's guess, in hundredths of a man.
    Estimate(i32),
    /// A win or loss that is proved. The game may end sooner than its distance says.
    Forced(Value),
    /// The value under the rules in force, from the tables or from the end of the game.
    Exact(Value),
    /// The value is unknown. This is a win or loss in the tables, which a draw rule may overturn.
    Unlimited(Value),
}

impl Score {
    /// The public form of a search's score at the root.
    pub(super) fn of_search(score: i32) -> Self {
        if !scale::is_decided(score) {
            return Self::Estimate(score);
        }
        let outcome = if score > 0 { Outcome::Win } else { Outcome::Loss };
        if score.abs() <= scale::TABLE_WIN {
            // The line ends in a table, which gives the search no distance.
            return Self::Forced(outcome.into());
        }
        Self::Forced(outcome.in_plies((scale::WIN - score.abs()) as u16))
    }

    /// The value, if it is known.
    pub fn value(self) -> Option<Value> {
        match self {
            Self::Estimate(_) | Self::Unlimited(_) => None,
            Self::Forced(value) | Self::Exact(value) => Some(value),
        }
    }

    /// One number, of which more is better: an estimate as it is, 0 for a draw, 30,000 less the
    /// distance for a win, 25,000 for a win of unknown distance, 20,000 for one that is in doubt,
    /// and their negatives for losses.
    pub fn number(self) -> i32 {
        let (value, size) = match self {
            Self::Estimate(hundredths) => return hundredths,
            Self::Unlimited(value) => (value, scale::DOUBTED_WIN),
            Self::Forced(value) | Self::Exact(value) => {
                (value, value.plies().map_or(scale::TABLE_WIN, |n| scale::WIN - i32::from(n)))
            }
        };
        scale::of(value.outcome(), size, 0)
    }
}

impl fmt::Display for Score {
    /// `+0.35` in men, or a value as in `win 9` or `unknown -`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self {
            Self::Estimate(hundredths) => format!("{:+.2}", f64::from(*hundredths) / 100.0),
            Self::Forced(value) | Self::Exact(value) => value.to_string(),
            Self::Unlimited(_) => "unknown -".to_owned(),
        })
    }
}

/// The result of a search.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The move chosen, or `None` if there is no legal move.
    pub best: Option<Move>,
    /// What the position is worth to the side to move.
    pub score: Score,
    /// Under a move limit, the position's value in the ordinary tables.
    pub unlimited: Option<Value>,
    /// The plies searched in full.
    pub depth: u8,
    /// The positions visited.
    pub nodes: u64,
    /// How many of them a table answered.
    pub table_hits: u64,
    /// The time taken.
    pub elapsed: Duration,
    /// The play expected, from `best` on.
    pub pv: Vec<Move>,
}

impl Report {
    /// A result that took no search.
    pub(super) fn of(best: Option<Move>, score: Score) -> Self {
        let depth = best.is_some().into();
        let pv = best.into_iter().collect();
        Self {
            best,
            score,
            unlimited: None,
            depth,
            nodes: 0,
            table_hits: 0,
            elapsed: Duration::ZERO,
            pv,
        }
    }
}
