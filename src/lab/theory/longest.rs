//! The deepest positions.

use std::cmp::Reverse;

use crate::game::{Move, Position, Value};
use crate::{Error, Result, Subspace, Tables};

/// A subspace's deepest position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Deepest {
    /// The position. Play need not be able to reach it.
    pub position: Position,
    /// Its value in the ordinary tables, by which it is the deepest.
    pub unlimited: Value,
    /// Its value under the game's rules.
    pub value: Option<Value>,
    /// Best play to the end, or as far as the tables show it.
    pub line: Vec<Move>,
}

/// A deepest position from each of the `count` deepest subspaces, deepest first.
pub fn longest(tables: &Tables, count: usize) -> Result<Vec<Deepest>> {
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
    let mut deepest = Vec::new();
    for (subspace, value) in depths.into_iter().take(count) {
        for position in tables.find(subspace, value, 1)? {
            let line = tables.best_line(&position, usize::MAX)?;
            deepest.push(Deepest {
                position,
                unlimited: value,
                value: tables.value(&position)?,
                line,
            });
        }
    }
    Ok(deepest)
}
