//! Values as text: `win 9`, `loss ?`, `draw -`.

use std::fmt;

use crate::game::{Ending, Outcome, Side, Value};

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Loss => "loss",
            Self::Draw => "draw",
            Self::Win => "win",
        })
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.outcome(), self.plies()) {
            (Outcome::Draw, _) => f.write_str("draw -"),
            (outcome, Some(plies)) => write!(f, "{outcome} {plies}"),
            (outcome, None) => write!(f, "{outcome} ?"),
        }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::White => "White",
            Self::Black => "Black",
        })
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::TooFewMen(loser) => {
                write!(f, "{} wins: {loser} has fewer than three men", !loser)
            }
            Self::Blocked(loser) => write!(f, "{} wins: {loser} is blocked", !loser),
            Self::FullBoard => f.write_str("Draw: the board is full"),
            Self::Repetition => f.write_str("Draw by repetition"),
            Self::NoProgress => f.write_str("Draw: too long without a placement or capture"),
        }
    }
}
