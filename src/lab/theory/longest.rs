//! The deepest positions.

use std::cmp::Reverse;

use morris_tb_core::answers::Valuation;
use serde::Serialize;

use crate::{Error, Result, Subspace, Tables, Value};

/// A deepest position from each of the deepest subspaces.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LongLines {
    /// The deepest first.
    pub longest: Vec<LongLine>,
}

/// A position, and best play from it to the end.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LongLine {
    /// Its subspace.
    pub subspace: Subspace,
    /// The position. Play need not be able to reach it.
    pub position: String,
    /// For the side to move.
    #[serde(flatten)]
    pub value: Valuation,
    /// Under a move limit, its value in the ordinary tables.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unlimited: Option<Valuation>,
    /// The moves.
    pub line: Vec<String>,
}

impl LongLines {
    /// The answer for the `count` deepest subspaces.
    pub fn new(tables: &Tables, count: usize) -> Result<Self> {
        let game = tables.game();
        let mut longest = Vec::new();
        for (subspace, unlimited) in deepest_values(tables)?.into_iter().take(count) {
            for position in tables.find(subspace, unlimited, 1)? {
                let line = tables.best_line(&position, usize::MAX)?;
                longest.push(LongLine {
                    subspace,
                    position: game.format_position(&position),
                    value: Valuation(tables.value(&position)?),
                    unlimited: Valuation::under_limit(game, Some(unlimited)),
                    line: game.format_line(&position, &line),
                });
            }
        }
        Ok(Self { longest })
    }
}

/// Each subspace's longest win or loss in the ordinary tables, the longest first.
fn deepest_values(tables: &Tables) -> Result<Vec<(Subspace, Value)>> {
    let mut depths = Vec::new();
    for subspace in Subspace::all(tables.game()) {
        let Some(stats) = tables.stats(subspace)? else { continue };
        let ends = [stats.longest_win.map(Value::win), stats.longest_loss.map(Value::loss)];
        let deepest = ends.into_iter().flatten().max_by_key(|value| value.plies());
        depths.extend(deepest.map(|value| (subspace, value)));
    }
    if depths.is_empty() {
        return Err(Error::Missing(format!(
            "no table has distances; `{}` makes them",
            tables.build_command(tables.game())
        )));
    }
    depths.sort_by_key(|&(_, value)| Reverse(value.plies()));
    Ok(depths)
}
