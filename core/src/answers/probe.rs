//! A position's value, and those of its moves.

use serde::Serialize;

use super::Valuation;
use crate::notation::Transcript;
use crate::probe::RankedMove;
use crate::{Game, Position, Result, Tables};

/// The value of a position, and of every move that can be made in it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Probe {
    /// The position, before any unfinished turn.
    pub position: String,
    /// The parts so far of a move that still owes a capture. All else is then about that move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unfinished: Option<String>,
    /// For the side to move.
    #[serde(flatten)]
    pub value: Valuation,
    /// Best first.
    pub moves: Vec<ValuedMove>,
}

/// A move, and what it is worth.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ValuedMove {
    /// The move.
    #[serde(rename = "move")]
    pub mv: String,
    /// For the side that makes it, counting its ply.
    #[serde(flatten)]
    pub value: Valuation,
}

impl Probe {
    /// The answer for the position where a transcript stops.
    pub fn new(tables: &Tables, transcript: &Transcript) -> Result<Self> {
        let game = tables.game();
        let position = transcript.history().position();
        let moves = tables.turn_moves(transcript)?;
        Ok(Self {
            position: game.format_position(&position),
            unfinished: transcript.unfinished().map(str::to_owned),
            value: Valuation(tables.turn_value(transcript)?),
            moves: moves.iter().map(|ranked| ValuedMove::new(game, &position, ranked)).collect(),
        })
    }

    /// Whether more tables could add nothing to it.
    pub fn is_complete(&self) -> bool {
        self.value.is_complete() && self.moves.iter().all(|mv| mv.value.is_complete())
    }
}

impl ValuedMove {
    pub(super) fn new(game: &Game, position: &Position, ranked: &RankedMove) -> Self {
        Self { mv: game.format_move(position, ranked.mv), value: Valuation(ranked.value) }
    }
}
