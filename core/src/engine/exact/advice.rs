//! What the tables say of the moves at the root.

use super::Oracle;
use super::past::Past;
use crate::engine::Score;
use crate::{Move, Position, Result, Value};

/// The moves that are worth choosing from.
pub struct Advice {
    /// Never empty.
    pub moves: Vec<Move>,
    /// The value of the position, if the tables give it. Then each of `moves` keeps the outcome.
    pub value: Option<Value>,
    /// A move of unknown value or distance may win sooner than `value` says.
    pub bound: bool,
    /// No search could choose better among `moves`.
    pub settled: bool,
    /// The moves that are known to draw.
    pub draws: Vec<Move>,
    /// The game has a move limit, which may turn what the tables call won or lost into a draw.
    pub ignores_limit: bool,
    pub hits: u64,
}

impl Advice {
    /// The score to report, given that of a search among the moves.
    pub fn score(&self, searched: Score) -> Score {
        match (self.value, searched) {
            (Some(value), _) if self.ignores_limit => Score::Unlimited(value),
            (Some(value), _) if self.bound => Score::Forced(value),
            (Some(value), _) => Score::Exact(value),
            // A search gives no distance only where it has ended in a table.
            (None, Score::Forced(value)) if self.ignores_limit && value.plies().is_none() => {
                Score::Unlimited(value)
            }
            (None, searched) => searched,
        }
    }
}

/// Those of `moves` that have the best known value, and that value.
pub fn best(oracle: &Oracle, position: &Position, moves: &[Move]) -> Result<(Vec<Move>, Value)> {
    let value = |&mv| Ok(oracle.value(&position.play(mv))?.map(Value::before));
    let values = moves.iter().map(value).collect::<Result<Vec<_>>>()?;
    let top = values.iter().flatten().copied().max().unwrap_or(Value::DRAW);
    let moves = moves.iter().zip(values).filter(|(_, value)| *value == Some(top));
    Ok((moves.map(|(&mv, _)| mv).collect(), top))
}

/// Whether following the distances from a win of this value can meet no draw rule.
pub fn is_safe(oracle: &Oracle, past: &Past, win: Value) -> Result<bool> {
    let Some(plies) = win.plies().filter(|_| past.outruns_limit(win)) else {
        return Ok(false);
    };
    for barred in past.barred() {
        if oracle.value(barred)?.and_then(Value::plies).is_some_and(|left| left < plies) {
            return Ok(false);
        }
    }
    Ok(true)
}
