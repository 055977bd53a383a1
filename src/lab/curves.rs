//! Learning curves.

use serde::Serialize;

use crate::lab::matchbox::Matchbox;
use crate::lab::{Answers, HeldOut, Tally};

/// A matchbox's training.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct MatchboxCurve {
    /// Before the first round, and after each.
    pub curve: Vec<MatchboxRound>,
}

/// A matchbox after a round of games.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MatchboxRound {
    /// All the games that it has played.
    pub games: u64,
    /// The round's, for White.
    pub results: Tally,
    /// The positions that it has met.
    pub boxes: usize,
    /// Its score on positions of other games.
    pub held_out: Answers,
}

impl MatchboxCurve {
    /// Examines the learner after a round with these results.
    pub fn add(&mut self, learner: &Matchbox, results: Tally, exam: &HeldOut) {
        let answers = (0..).zip(exam.examples()).map(|(seed, e)| learner.choose(&e.position, seed));
        self.curve.push(MatchboxRound {
            games: learner.games(),
            results,
            boxes: learner.boxes(),
            held_out: exam.score(answers),
        });
    }
}

/// A network's training.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct NetworkCurve {
    /// Before the first epoch, and after each.
    pub curve: Vec<NetworkEpoch>,
    /// The score of the held-out examples' own moves.
    pub labels: Answers,
    /// The share of random moves that keep the value there.
    pub chance_keeps_value: Option<f64>,
}

/// A network after an epoch.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct NetworkEpoch {
    /// All the examples that it has seen.
    pub examples: u64,
    /// The epoch's mean loss.
    pub loss: Option<f64>,
    /// Its score on the held-out examples.
    pub held_out: Answers,
}

impl NetworkCurve {
    /// A curve with no points yet.
    pub fn new(exam: &HeldOut) -> Self {
        Self {
            curve: Vec::new(),
            labels: exam.score(exam.examples().iter().map(|example| example.mv)),
            chance_keeps_value: exam.chance(),
        }
    }

    /// Adds a point.
    pub fn add(&mut self, examples: u64, loss: Option<f64>, held_out: Answers) {
        self.curve.push(NetworkEpoch { examples, loss, held_out });
    }
}
