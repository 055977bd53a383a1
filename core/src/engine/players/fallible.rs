//! A model of a fallible opponent: a shallow search whose scores are blurred.

use super::Player;
use crate::engine::Engine;
use crate::{Game, Move, Position, Result};

/// The plies that it sees.
const SIGHT: u8 = 4;
/// A move that looks worse by this many hundredths of a man is e times less likely.
const BLUR: f64 = 8.0;
/// Moves that look worse than the best by this much are never played on purpose.
const MARGIN: i32 = 20;

#[derive(Debug)]
pub struct Fallible {
    engine: Engine,
}

/// What it is expected to do in a position.
pub struct Expected {
    /// The moves that it may make with their chances, the likeliest first.
    pub moves: Vec<(Move, f64)>,
    /// How the position looks to it, in hundredths of a man.
    pub score: i32,
}

impl Fallible {
    pub fn new(game: &Game) -> Self {
        Self { engine: Engine::new(game) }
    }

    pub fn forget(&mut self) -> Result<()> {
        self.engine.start_game(0)
    }

    /// How a position looks to the side to move without a search, in hundredths of a man.
    pub fn evaluate(&self, position: &Position) -> i32 {
        self.engine.evaluate(position)
    }

    pub fn expect(&mut self, position: &Position) -> Result<Expected> {
        let scored = self.engine.contenders(position, SIGHT, MARGIN)?;
        let top = scored.first().map_or(0, |&(_, score)| score);
        let weight = |score: i32| (f64::from(score - top) / BLUR).exp();
        let total: f64 = scored.iter().map(|&(_, score)| weight(score)).sum();
        let moves = scored.into_iter().map(|(mv, score)| (mv, weight(score) / total)).collect();
        Ok(Expected { moves, score: top })
    }
}
