//! What the tables say of the moves at the root.

use crate::engine::Score;
use crate::{Move, Value};

/// The moves that are worth choosing from.
#[derive(Default)]
pub struct Advice {
    /// Never empty.
    pub moves: Vec<Move>,
    /// What the position is worth, if the tables tell. Then they show no move to be better than `moves`.
    pub score: Option<Score>,
    /// The position's value in the ordinary tables, under a move limit.
    pub unlimited: Option<Value>,
    /// No search could choose better among `moves`.
    pub is_settled: bool,
    /// The moves that are known to draw.
    pub draws: Vec<Move>,
    /// A draw rule may overturn a win or loss that a search meets in the tables.
    pub doubts_tables: bool,
    pub hits: u64,
}

impl Advice {
    /// The score to report, given that of a search among the moves.
    pub fn score(&self, searched: Score) -> Score {
        match (self.score, searched) {
            (Some(score), _) => score,
            // A search gives no distance only where it has ended in a table.
            (None, Score::Forced(value)) if self.doubts_tables && value.plies().is_none() => {
                Score::Unlimited(value)
            }
            (None, searched) => searched,
        }
    }
}
