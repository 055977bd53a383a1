//! Moves ranked by their values.

use std::cmp::Reverse;

use super::Tables;
use crate::Result;
use crate::game::{Move, Outcome, Position, Value};

/// A legal move and what it is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RankedMove {
    /// The move.
    pub mv: Move,
    /// Its value for the side that makes it, counting its ply; `None` if no table covers it.
    pub value: Option<Value>,
}

impl Tables {
    /// Every legal move with its value, best first. Unknown moves stand between draws and losses.
    pub fn moves(&self, position: &Position) -> Result<Vec<RankedMove>> {
        let rank =
            |mv| Ok(RankedMove { mv, value: self.value(&position.play(mv))?.map(Value::before) });
        let mut ranked =
            self.game().moves(position).into_iter().map(rank).collect::<Result<Vec<_>>>()?;
        ranked.sort_by_key(|m| Reverse((m.value.map_or(Outcome::Draw, Value::outcome), m.value)));
        Ok(ranked)
    }
}
