//! A player's move.

use serde::Serialize;

use super::Valuation;
use crate::Move;
use crate::engine::{Report, Score};
use crate::game::History;

/// The engine's move, and what it found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Search {
    /// `None` if the game is over.
    #[serde(rename = "move")]
    pub mv: Option<String>,
    /// [`Score::number`].
    pub score: i32,
    /// Unknown, unless it is proved.
    #[serde(flatten)]
    pub value: Valuation,
    /// Under a move limit, the value in the ordinary tables.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unlimited: Option<Valuation>,
    /// How the score is known.
    pub source: Evidence,
    /// Whether that is [`Evidence::Exact`].
    pub exact: bool,
    /// The plies searched in full.
    pub depth: u8,
    /// The positions visited.
    pub nodes: u64,
    /// How many of them a table answered.
    pub table_hits: u64,
    /// The time taken, in milliseconds.
    pub time_ms: u64,
    /// The play expected, from the move on.
    pub pv: Vec<String>,
}

/// The kind of a [`Score`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Evidence {
    /// The evaluation's guess.
    Estimate,
    /// A proof by search.
    Forced,
    /// The tables, or the end of the game.
    Exact,
    /// A win or loss in the tables that a draw rule may overturn. The value is unknown.
    Unlimited,
}

impl Search {
    /// The answer for a search of a game's current position.
    pub fn new(history: &History, report: &Report) -> Self {
        let pv = history.game().format_line(&history.position(), &report.pv);
        let source = match report.score {
            Score::Estimate(_) => Evidence::Estimate,
            Score::Forced(_) => Evidence::Forced,
            Score::Exact(_) => Evidence::Exact,
            Score::Unlimited(_) => Evidence::Unlimited,
        };
        Self {
            mv: pv.first().cloned(),
            score: report.score.number(),
            value: Valuation(report.score.value()),
            unlimited: Valuation::under_limit(history.game(), report.unlimited),
            source,
            exact: source == Evidence::Exact,
            depth: report.depth,
            nodes: report.nodes,
            table_hits: report.table_hits,
            time_ms: report.elapsed.as_millis() as u64,
            pv,
        }
    }
}

/// The move of a player that gives no score.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ChosenMove {
    /// The move.
    #[serde(rename = "move")]
    pub mv: String,
    /// Whether the player is [sure to finish a win](crate::engine::Perfect::always_converts).
    pub perfect: bool,
}

impl ChosenMove {
    /// The answer for a move in a game's current position.
    pub fn new(history: &History, mv: Move) -> Self {
        Self { mv: history.game().format_move(&history.position(), mv), perfect: true }
    }
}
