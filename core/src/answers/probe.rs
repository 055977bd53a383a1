//! A position's value, and those of its moves.

use serde::Serialize;

use super::Valuation;
use crate::game::History;
use crate::notation::Transcript;
use crate::probe::{LimitTables, RankedMove};
use crate::{Result, Subspace, Tables};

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
    /// Its value under the move limit, with the plies to the next placement, capture or end. `None`
    /// without a limit or its tables.
    pub limited: Option<Valuation>,
    /// The plies since the last placement or capture.
    pub clock: usize,
    /// The clock that draws the game in this position, if there is a limit.
    pub limit: Option<usize>,
    /// Best first, by the values that ignore any move limit.
    pub moves: Vec<ValuedMove>,
    /// Best play to the end, after [`Probe::with_line`]. It is empty for a draw, and stops where
    /// distances do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<Vec<String>>,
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
    /// Its value under the move limit, with the plies to the next placement, capture or end. `None`
    /// without a limit or its tables.
    pub limited: Option<Valuation>,
}

impl Probe {
    /// The answer for the position where a transcript stops.
    pub fn new(tables: &Tables, transcript: &Transcript) -> Result<Self> {
        let game = tables.game();
        let history = transcript.history();
        let position = history.position();
        let limited = tables.limited(history.game().rules());
        let moves = tables.turn_moves(transcript)?;
        let valued = |ranked| ValuedMove::new(history, limited.as_ref(), ranked);
        Ok(Self {
            position: game.format_position(&position),
            unfinished: transcript.unfinished().map(str::to_owned),
            value: Valuation(tables.turn_value(transcript)?),
            limited: Valuation::known(
                limited.as_ref().map(|tables| tables.turn_value(transcript)),
            )?,
            clock: history.clock(),
            limit: Subspace::of(&position).move_limit(history.game()),
            moves: moves.iter().map(valued).collect::<Result<_>>()?,
            line: None,
        })
    }

    /// The same with its `line`.
    pub fn with_line(tables: &Tables, transcript: &Transcript) -> Result<Self> {
        let probe = Self::new(tables, transcript)?;
        let position = transcript.history().position();
        let mut line = Vec::new();
        if probe.value.plies().is_some()
            && let Some(best) = tables.turn_moves(transcript)?.first()
        {
            line.push(best.mv);
            line.extend(tables.best_line(&position.play(best.mv), usize::MAX)?);
        }
        Ok(Self { line: Some(tables.game().format_line(&position, &line)), ..probe })
    }

    /// Whether more tables could add nothing to it.
    pub fn is_complete(&self) -> bool {
        self.value.is_complete() && self.moves.iter().all(|mv| mv.value.is_complete())
    }
}

impl ValuedMove {
    pub(super) fn new(
        history: &History,
        limited: Option<&LimitTables>,
        ranked: &RankedMove,
    ) -> Result<Self> {
        let position = history.position();
        let under_limit =
            |tables: &LimitTables| tables.move_value(&position, history.clock(), ranked.mv);
        Ok(Self {
            mv: history.game().format_move(&position, ranked.mv),
            value: Valuation(ranked.value),
            limited: Valuation::known(limited.map(under_limit))?,
        })
    }
}
