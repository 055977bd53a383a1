//! Counts of outcomes.

use std::ops::AddAssign;

use serde::Serialize;

use crate::game::Outcome;

/// How many games or positions are won, drawn and lost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Tally {
    /// Those won.
    pub wins: u64,
    /// Those drawn.
    pub draws: u64,
    /// Those lost.
    pub losses: u64,
}

impl Tally {
    /// All three together.
    pub fn total(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// The share of the points, a draw being half a point. `None` if there are no games.
    pub fn score(&self) -> Option<f64> {
        if self.total() == 0 {
            return None;
        }
        Some((self.wins as f64 + self.draws as f64 / 2.0) / self.total() as f64)
    }

    /// Half the width of the score's 95% confidence interval, by the normal approximation for
    /// independent games. `None` if there are fewer than two.
    pub fn margin(&self) -> Option<f64> {
        if self.total() < 2 {
            return None;
        }
        let games = self.total() as f64;
        let mean = self.score()?;
        let mean_square = (self.wins as f64 + self.draws as f64 / 4.0) / games;
        let variance = (mean_square - mean * mean).max(0.0);
        Some(1.96 * (variance / (games - 1.0)).sqrt())
    }

    pub(super) fn add(&mut self, outcome: Outcome) {
        match outcome {
            Outcome::Win => self.wins += 1,
            Outcome::Draw => self.draws += 1,
            Outcome::Loss => self.losses += 1,
        }
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, more: Self) {
        self.wins += more.wins;
        self.draws += more.draws;
        self.losses += more.losses;
    }
}
