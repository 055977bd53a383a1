//! The result of a search of a table.

use serde::Serialize;

use super::Valuation;
use crate::{Position, Result, Tables};

/// Positions that pass a filter.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Found {
    /// How many there are, or how many are given.
    pub count: u64,
    /// `None` where they were only counted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub positions: Option<Vec<FoundPosition>>,
    /// Under a move limit, how many were left out because it is unknown whether they pass.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub undecided: Option<u64>,
}

/// A position that passes a filter.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FoundPosition {
    /// The position.
    pub position: String,
    /// For the side to move.
    #[serde(flatten)]
    pub value: Valuation,
}

impl Found {
    /// The answer for these positions.
    pub fn new(tables: &Tables, positions: &[Position], undecided: u64) -> Result<Self> {
        let valued = positions.iter().zip(tables.values(positions)?);
        let found = valued.map(|(position, value)| FoundPosition {
            position: tables.game().format_position(position),
            value: Valuation(value),
        });
        Ok(Self {
            count: positions.len() as u64,
            positions: Some(found.collect()),
            undecided: tables.game().rules().move_limits().map(|_| undecided),
        })
    }

    /// The answer for a count alone.
    pub fn counted(count: u64) -> Self {
        Self { count, positions: None, undecided: None }
    }
}
