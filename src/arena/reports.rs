//! How well players did, and what they have learned.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;

use crate::arena::{Experience, Fit, Marks, Tally};
use crate::{Game, Result};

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
    /// From 0 to 1.
    pub score: f64,
    /// Its 95% confidence interval.
    pub interval: (f64, f64),
    /// The first and the second.
    pub players: [MatchPlayer; 2],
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

impl MatchResult {
    /// The answer for a match between players of these names.
    pub fn new(tally: &Tally, names: [&str; 2]) -> Self {
        let player = |n: usize| MatchPlayer {
            name: names[n].to_owned(),
            forfeits: tally.forfeits[n],
            judged_moves: tally.judged[n],
            mistakes: (tally.judged[n] > 0).then_some(tally.mistakes[n]),
        };
        Self {
            games: tally.games(),
            wins: tally.wins,
            draws: tally.draws,
            losses: tally.losses,
            adjudicated: tally.adjudicated,
            score: tally.score(),
            interval: tally.interval(),
            players: [0, 1].map(player),
        }
    }
}

/// How often a player kept the value.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ExamResult {
    /// In both phases.
    #[serde(flatten)]
    pub all: Marks,
    /// With men in hand.
    pub placing: Marks,
    /// Without.
    pub moving: Marks,
}

impl ExamResult {
    /// The answer for the marks of [`Exam::sit`](crate::arena::Exam::sit).
    pub fn new([placing, moving]: [Marks; 2]) -> Self {
        let all = Marks {
            positions: placing.positions + moving.positions,
            kept: placing.kept + moving.kept,
        };
        Self { all, placing, moving }
    }
}

/// Weights for the evaluation, fitted to the tables.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FittedWeights {
    /// By name.
    pub weights: BTreeMap<String, f64>,
    /// The positions learned from.
    pub positions: usize,
    /// The share of held-out outcomes that they foretell.
    pub accuracy: f64,
    /// The share that guessing foretells.
    pub baseline: f64,
}

impl FittedWeights {
    /// The answer for a fit.
    pub fn new(fit: &Fit) -> Self {
        Self {
            weights: fit.weights.pairs().collect(),
            positions: fit.positions,
            accuracy: fit.accuracy,
            baseline: fit.baseline,
        }
    }
}

/// What the engine has learned under one rule set.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StoredExperience {
    /// The path of its file.
    pub file: String,
    /// The positions in it.
    pub positions: usize,
}

impl StoredExperience {
    /// Reads the experience that is kept in a folder.
    pub fn new(game: &Game, folder: &Path) -> Result<Self> {
        Ok(Self {
            file: Experience::file(game, folder).display().to_string(),
            positions: Experience::open(game, folder)?.positions(),
        })
    }
}
