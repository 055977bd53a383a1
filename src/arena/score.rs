//! The score of a match.

use serde::Serialize;

use super::{Played, Termination};
use crate::Outcome;

/// The 97.5th percentile of the normal distribution.
const Z: f64 = 1.959_964;

/// The score of a match, for the first player.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MatchResult {
    /// The games played.
    pub games: u64,
    /// Those won.
    pub wins: u64,
    /// Those drawn.
    pub draws: u64,
    /// Those lost.
    pub losses: u64,
    /// The draws that were called for lack of progress.
    pub adjudicated: u64,
    /// The first player's share of the points, from 0 to 1. A draw is half a point.
    pub score: f64,
    /// Its 95% confidence interval, which takes each pair of games as one sample.
    pub interval: (f64, f64),
    /// The first and the second.
    pub players: [MatchPlayer; 2],
    #[serde(skip)]
    pairs: Pairs,
}

/// One player of a match.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MatchPlayer {
    /// Its name.
    pub name: String,
    /// The games that it forfeited.
    pub forfeits: u64,
    /// Its moves that the tables cover.
    pub judged_moves: u64,
    /// Those of them that lost value, if any were judged.
    pub mistakes: Option<u64>,
}

/// The first player's points, by pairs of games that share an opening.
#[derive(Clone, Debug, Default, PartialEq)]
struct Pairs {
    /// The finished pairs of games, by the half points that the first player took from them.
    finished: [u64; 5],
    /// The games that lack the other of their pair, by the first player's half points.
    singles: [u64; 3],
    /// The latest game's pair, counted from 1.
    latest_pair: u64,
    /// The first player's half points in that game.
    latest_half_points: usize,
}

impl MatchResult {
    /// The score before the first game.
    pub(super) fn new(names: [String; 2]) -> Self {
        let pairs = Pairs::default();
        let player = |name| MatchPlayer { name, forfeits: 0, judged_moves: 0, mistakes: None };
        Self {
            games: 0,
            wins: 0,
            draws: 0,
            losses: 0,
            adjudicated: 0,
            score: 0.5,
            interval: pairs.interval(0.5),
            players: names.map(player),
            pairs,
        }
    }

    /// Games come in their order, though some may be missing.
    pub(super) fn add(&mut self, played: &Played) {
        self.games += 1;
        match played.outcome() {
            Outcome::Win => self.wins += 1,
            Outcome::Draw => self.draws += 1,
            Outcome::Loss => self.losses += 1,
        }
        match played.termination {
            Termination::Rules(_) => {}
            Termination::Adjudicated => self.adjudicated += 1,
            Termination::Forfeit(side, _) => {
                self.players[usize::from(side != played.first)].forfeits += 1
            }
        }
        for (number, player) in self.players.iter_mut().enumerate() {
            if played.judged[number] > 0 {
                player.judged_moves += played.judged[number];
                *player.mistakes.get_or_insert(0) += played.mistakes[number];
            }
        }
        self.pairs.add(played);
        self.score = (self.wins as f64 + self.draws as f64 / 2.0) / self.games as f64;
        self.interval = self.pairs.interval(self.score);
    }
}

impl Pairs {
    fn add(&mut self, played: &Played) {
        let half_points = match played.outcome() {
            Outcome::Win => 2,
            Outcome::Draw => 1,
            Outcome::Loss => 0,
        };
        let pair = played.number.div_ceil(2);
        if pair == self.latest_pair {
            self.singles[self.latest_half_points] -= 1;
            self.finished[self.latest_half_points + half_points] += 1;
        } else {
            self.singles[half_points] += 1;
        }
        self.latest_pair = pair;
        self.latest_half_points = half_points;
    }

    /// A 95% confidence interval for the score.
    ///
    /// The two games of an opening are not independent, so a pair is one sample. As in Agresti and
    /// Coull's interval, about two won and two lost pairs are added, so that a short or one-sided
    /// match does not look certain.
    fn interval(&self, score: f64) -> (f64, f64) {
        let mut counts = self.finished.map(|count| count as f64);
        for (half_points, games) in self.singles.into_iter().enumerate() {
            counts[2 * half_points] += games as f64 / 2.0;
        }
        counts[0] += Z * Z / 2.0;
        counts[4] += Z * Z / 2.0;
        let samples: f64 = counts.iter().sum();
        let average = |of: &dyn Fn(f64) -> f64| {
            counts.iter().zip(0..).map(|(n, i)| n * of(f64::from(i) / 4.0)).sum::<f64>() / samples
        };
        let mean = average(&|share| share);
        let spread = Z * (average(&|share| (share - mean).powi(2)) / samples).sqrt();
        ((mean - spread).clamp(0.0, score), (mean + spread).clamp(score, 1.0))
    }
}
