//! Held-out positions on which a learner is scored.

use serde::Serialize;

use super::choices::Choices;
use super::dataset::Example;
use crate::game::{Game, Move, Position};
use crate::{Result, Tables};

/// Examples, with what the tables say of each of their moves.
///
/// A position is *critical* if the tables cover it, and only some of its moves keep the outcome.
#[derive(Clone, Debug)]
pub struct HeldOut {
    game: Game,
    examples: Vec<Example>,
    /// For each critical example, the moves that keep the outcome.
    keeping: Vec<Option<Vec<Move>>>,
}

/// A learner's answers, counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Answers {
    /// The positions.
    pub positions: u64,
    /// Legal answers.
    pub legal: u64,
    /// Answers that are the example's whole move.
    pub same_move: u64,
    /// The critical positions.
    pub critical: u64,
    /// Answers in critical positions that keep the outcome.
    pub keeps_value: u64,
}

impl HeldOut {
    /// Probes every move of the examples, once.
    pub fn new(tables: &Tables, examples: Vec<Example>) -> Result<Self> {
        let positions: Vec<Position> = examples.iter().map(|example| example.position).collect();
        let keeping = (Choices::probe(tables, &positions)?.into_iter())
            .map(|choices| choices.filter(|c| c.mistakes() > 0).map(|c| c.keeping().collect()))
            .collect();
        Ok(Self { game: tables.game().clone(), examples, keeping })
    }

    /// The examples, in the order in which [`HeldOut::score`] wants their answers.
    pub fn examples(&self) -> &[Example] {
        &self.examples
    }

    /// Scores an answer to each example. `None` is no answer.
    pub fn score(&self, answers: impl IntoIterator<Item = Option<Move>>) -> Answers {
        let mut score = Answers::default();
        for ((example, keeping), mv) in self.examples.iter().zip(&self.keeping).zip(answers) {
            let legal = Example { mv, ..*example }.legal_move(&self.game);
            score.positions += 1;
            score.legal += u64::from(legal.is_some());
            score.same_move += u64::from(mv.is_some() && mv == example.mv);
            if let Some(keeping) = keeping {
                score.critical += 1;
                score.keeps_value += u64::from(legal.is_some_and(|mv| keeping.contains(&mv)));
            }
        }
        score
    }

    /// The share of critical positions in which a random legal move keeps the outcome.
    pub fn chance(&self) -> Option<f64> {
        let share = |(example, keeping): (&Example, &Option<Vec<Move>>)| {
            Some(keeping.as_ref()?.len() as f64 / self.game.moves(&example.position).len() as f64)
        };
        let shares: Vec<f64> = self.examples.iter().zip(&self.keeping).filter_map(share).collect();
        (!shares.is_empty()).then(|| shares.iter().sum::<f64>() / shares.len() as f64)
    }
}
