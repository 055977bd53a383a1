//! How much value a policy gives up.

use std::collections::BTreeMap;

use morris_tb_core::internal::unsolved;
use serde::Serialize;

use crate::game::{Outcome, Phase};
use crate::lab::choices::{BATCH, Choices};
use crate::{Error, Job, Position, Result, Tables};

/// A policy's losses in some positions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Regret {
    /// Their number.
    pub positions: u64,
    /// The mean of the position's outcome less the move's, where a win is 1, a draw 0 and a loss -1.
    pub regret: f64,
    /// The chance that a move gives up the outcome.
    pub mistakes: f64,
}

/// A policy's losses, in all and by the mover's phase.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Regrets {
    /// In all positions.
    #[serde(flatten)]
    pub all: Regret,
    /// In those of each phase that has any.
    pub by_phase: BTreeMap<Phase, Regret>,
}

impl Regret {
    fn of(choices: &Choices, weights: &[f64]) -> Result<Self, &'static str> {
        let total: f64 = weights.iter().sum();
        if choices.moves.is_empty() {
            return Err("the game is over");
        }
        if !total.is_finite() || weights.iter().any(|&weight| weight < 0.0) {
            return Err("a weight is negative, or not a finite number");
        }
        if total == 0.0 {
            return Err("the policy chooses no legal move");
        }
        let mut found = Self { positions: 1, ..Self::default() };
        for (&(_, outcome), weight) in choices.moves.iter().zip(weights) {
            if outcome < choices.outcome {
                found.regret += weight / total * (points(choices.outcome) - points(outcome));
                found.mistakes += weight / total;
            }
        }
        Ok(found)
    }

    fn add(&mut self, one: Self) {
        self.positions += 1;
        self.regret += (one.regret - self.regret) / self.positions as f64;
        self.mistakes += (one.mistakes - self.mistakes) / self.positions as f64;
    }
}

fn points(outcome: Outcome) -> f64 {
    match outcome {
        Outcome::Win => 1.0,
        Outcome::Draw => 0.0,
        Outcome::Loss => -1.0,
    }
}

impl Regrets {
    /// Judges a policy in these positions, with the clock at 0.
    ///
    /// `weights` has a number for each legal move of each position in turn, in the order of
    /// [`Game::moves`](crate::Game::moves). A move's chance is its share of its position's weights.
    pub fn new(
        tables: &Tables,
        positions: &[Position],
        mut weights: &[f64],
        job: &Job,
    ) -> Result<Self> {
        let mut regrets = Self::default();
        for (first, some) in (0usize..).step_by(BATCH).zip(positions.chunks(BATCH)) {
            let probed = Choices::probe_until(tables, some, job)?;
            for (row, choices) in (first..).zip(probed) {
                let choices = choices.ok_or_else(|| unsolved(tables, &positions[row]))?;
                let named = |fault| Error::input(format!("row {row}: {fault}"));
                let own = weights.split_off(..choices.moves.len());
                let own = own.ok_or_else(|| named("a move has no weight"))?;
                let one = Regret::of(&choices, own).map_err(named)?;
                let phase = Phase::of(tables.game(), &choices.position);
                regrets.all.add(one);
                regrets.by_phase.entry(phase).or_default().add(one);
            }
        }
        Ok(regrets)
    }
}
