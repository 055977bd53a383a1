//! The phases of a game.

use std::fmt;

use super::{Game, Position};

/// What the mover does next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Phase {
    /// It has men in hand.
    Placing,
    /// It slides a man.
    Moving,
    /// It flies.
    Flying,
}

impl Phase {
    /// The mover's phase.
    pub fn of(game: &Game, position: &Position) -> Self {
        match position.mover_hand() {
            0 if game.rules().flies(position.mover_total(), 0) => Self::Flying,
            0 => Self::Moving,
            _ => Self::Placing,
        }
    }
}

impl fmt::Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Placing => "placing",
            Self::Moving => "moving",
            Self::Flying => "flying",
        })
    }
}
