//! The score of a match.

use super::{Played, Termination};
use crate::Outcome;

/// The 97.5th percentile of the normal distribution.
const Z: f64 = 1.959_964;

/// A match's results, for its first player.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// Games won.
    pub wins: u64,
    /// Games drawn.
    pub draws: u64,
    /// Games lost.
    pub losses: u64,
    /// The draws that were called for lack of progress.
    pub adjudicated: u64,
    /// Each player's forfeits.
    pub forfeits: [u64; 2],
    /// Each player's moves that the tables could judge.
    pub judged: [u64; 2],
    /// Each player's moves that lost value.
    pub mistakes: [u64; 2],
    /// The finished pairs of games, by the half points that the first player took from them.
    pairs: [u64; 5],
    /// The games that lack the other of their pair, by the first player's half points.
    singles: [u64; 3],
    /// The latest game's pair, counted from 1, and its half points.
    latest: (u64, usize),
}

impl Tally {
    /// Games come in their order, though some may be missing.
    pub(super) fn add(&mut self, played: &Played) {
        let (count, half_points) = match played.outcome() {
            Outcome::Win => (&mut self.wins, 2),
            Outcome::Draw => (&mut self.draws, 1),
            Outcome::Loss => (&mut self.losses, 0),
        };
        *count += 1;
        let pair = played.number.div_ceil(2);
        let (latest_pair, latest_points) = std::mem::replace(&mut self.latest, (pair, half_points));
        if pair == latest_pair {
            self.singles[latest_points] -= 1;
            self.pairs[latest_points + half_points] += 1;
        } else {
            self.singles[half_points] += 1;
        }
        match played.termination {
            Termination::Rules(_) => {}
            Termination::Adjudicated => self.adjudicated += 1,
            Termination::Forfeit(..) => self.forfeits[half_points / 2] += 1,
        }
        for player in 0..2 {
            self.judged[player] += played.judged[player];
            self.mistakes[player] += played.mistakes[player];
        }
    }

    /// The games played.
    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// The first player's share of the points, a draw being half a point.
    pub fn score(&self) -> f64 {
        match self.games() {
            0 => 0.5,
            games => (self.wins as f64 + self.draws as f64 / 2.0) / games as f64,
        }
    }

    /// A 95% confidence interval for the score.
    ///
    /// The two games of an opening are not independent, so a pair is one sample. As in Agresti and
    /// Coull's interval, about two won and two lost pairs are added, so that a short or one-sided
    /// match does not look certain.
    pub fn interval(&self) -> (f64, f64) {
        let mut counts = self.pairs.map(|count| count as f64);
        for (half_points, games) in self.singles.into_iter().enumerate() {
            counts[2 * half_points] += games as f64 / 2.0;
        }
        counts[0] += Z * Z / 2.0;
        counts[4] += Z * Z / 2.0;
        let samples: f64 = counts.iter().sum();
        let average = |of: &dyn Fn(f64) -> f64| {
            counts.iter().zip(0..).map(|(n, i)| n * of(f64::from(i) / 4.0)).sum::<f64>() / samples
        };
        let mean = average(&|score| score);
        let spread = Z * (average(&|score| (score - mean).powi(2)) / samples).sqrt();
        ((mean - spread).clamp(0.0, self.score()), (mean + spread).clamp(self.score(), 1.0))
    }
}
