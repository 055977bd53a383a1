//! A position's value, and those of its moves.

use serde::Serialize;

use super::{End, Valuation};
use crate::game::History;
use crate::notation::Transcript;
use crate::probe::{JudgedMove, Resolver, Verdict};
use crate::{Result, Subspace, Tables};

/// The value of a position, and of every move that can be made in it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Probe {
    /// The position, before any unfinished turn.
    pub position: String,
    /// The parts so far of a move that still owes a capture. All else is then about that move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unfinished: Option<String>,
    /// For the side to move, under the rules in force.
    #[serde(flatten)]
    pub value: Valuation,
    /// Under a move limit, its value in the ordinary tables.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unlimited: Option<Valuation>,
    /// Its value in the limit tables, with the plies to the next placement, capture or end. `None`
    /// without a limit or its tables.
    pub limited: Option<Valuation>,
    /// The plies from a win or a loss to the next placement, capture or end, if a pack or the limit
    /// tables have them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wait: Option<u16>,
    /// The plies since the last placement or capture.
    pub clock: usize,
    /// The clock that draws the game in this position, if there is a limit.
    pub limit: Option<usize>,
    /// How the game has ended, if it has. It then has no moves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ending: Option<End>,
    /// Best first.
    pub moves: Vec<ValuedMove>,
    /// Best play to the end, after [`Probe::with_line`]. It is empty for a draw.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<Vec<String>>,
    /// Whether that line stops before the end, as the tables do not show how it goes on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cut_short: Option<bool>,
}

/// A move, and what it is worth.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ValuedMove {
    /// The move.
    #[serde(rename = "move")]
    pub mv: String,
    /// For the side that makes it, counting its ply, under the rules in force.
    #[serde(flatten)]
    pub value: Valuation,
    /// As [`Probe::unlimited`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unlimited: Option<Valuation>,
    /// As [`Probe::limited`].
    pub limited: Option<Valuation>,
}

impl Probe {
    /// The answer for the position where a transcript stops.
    pub fn new(tables: &Tables, transcript: &Transcript) -> Result<Self> {
        Self::resolved(&Resolver::of_game(tables, transcript.history())?, transcript)
    }

    /// The same with its `line`.
    pub fn with_line(tables: &Tables, transcript: &Transcript) -> Result<Self> {
        Self::resolved_with_line(&Resolver::of_game(tables, transcript.history())?, transcript)
    }

    pub(crate) fn resolved(resolver: &Resolver, transcript: &Transcript) -> Result<Self> {
        let (verdict, moves) = resolver.turn(transcript)?;
        Ok(Self::of_turn(transcript, verdict, &moves))
    }

    pub(crate) fn resolved_with_line(resolver: &Resolver, transcript: &Transcript) -> Result<Self> {
        let history = transcript.history();
        let (verdict, moves) = resolver.turn(transcript)?;
        let line = resolver.turn_line(transcript, verdict, &moves)?;
        Ok(Self {
            line: Some(history.game().format_line(&history.position(), &line.moves)),
            cut_short: Some(line.is_cut_short),
            ..Self::of_turn(transcript, verdict, &moves)
        })
    }

    fn of_turn(transcript: &Transcript, verdict: Verdict, moves: &[JudgedMove]) -> Self {
        let history = transcript.history();
        let game = history.game();
        let position = history.position();
        Self {
            position: game.format_position(&position),
            unfinished: transcript.unfinished().map(str::to_owned),
            value: Valuation(verdict.value),
            unlimited: Valuation::under_limit(game, verdict.unlimited),
            limited: Valuation::limited(game, verdict.limited),
            wait: verdict.wait(),
            clock: history.clock(),
            limit: Subspace::of(&position).move_limit(game),
            ending: history.ending().map(End::from),
            moves: moves.iter().map(|judged| ValuedMove::new(history, judged)).collect(),
            line: None,
            cut_short: None,
        }
    }

    /// Whether more tables could add nothing to it.
    pub fn is_complete(&self) -> bool {
        self.value.is_complete() && self.moves.iter().all(|mv| mv.value.is_complete())
    }
}

impl ValuedMove {
    pub(super) fn new(history: &History, &JudgedMove { mv, verdict }: &JudgedMove) -> Self {
        Self {
            mv: history.game().format_move(&history.position(), mv),
            value: Valuation(verdict.value),
            unlimited: Valuation::under_limit(history.game(), verdict.unlimited),
            limited: Valuation::limited(history.game(), verdict.limited),
        }
    }
}
