//! Each player's record over some games.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use super::Review;
use crate::Outcome;
use crate::game::{Phase, Side};
use crate::notation::Record;

/// Totals of reviewed games.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Summary {
    /// The games.
    pub games: usize,
    /// In the order in which they first appear.
    pub players: Vec<PlayerReport>,
    #[serde(skip)]
    places: HashMap<String, usize>,
}

/// One player's totals.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct PlayerReport {
    /// As the tag gives it, or else `White` or `Black`. Where both sides of a game have one name, each
    /// has its colour added.
    pub name: String,
    /// The games played.
    pub games: usize,
    /// Those won.
    pub wins: usize,
    /// Those drawn.
    pub draws: usize,
    /// Those lost. The rest have no result.
    pub losses: usize,
    /// A point for a win, and a half for a draw.
    pub score: f64,
    /// In all phases.
    #[serde(flatten)]
    pub all: Accuracy,
    /// The mistakes in won positions.
    pub wins_thrown_away: usize,
    /// The mistakes in drawn ones.
    pub draws_thrown_away: usize,
    /// The moves that only the engine has judged. They count in none of the above but `moves`.
    pub estimated: usize,
    /// Those of them that seem mistakes.
    pub estimated_mistakes: usize,
    /// In each phase that it played.
    pub phases: BTreeMap<Phase, Accuracy>,
}

/// How often moves kept the outcome.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Accuracy {
    /// The moves made.
    pub moves: usize,
    /// Those that tables cover.
    pub judged: usize,
    /// Those that made the outcome worse.
    pub mistakes: usize,
    /// The share of the judged moves that are no mistake.
    pub accuracy: Option<f64>,
}

impl Summary {
    /// Adds a game, given its review.
    pub fn add(&mut self, record: &Record, review: &Review) {
        self.games += 1;
        for side in [Side::White, Side::Black] {
            let name = report_name(record, side);
            let place = *self.places.entry(name.clone()).or_insert(self.players.len());
            if place == self.players.len() {
                self.players.push(PlayerReport { name, ..PlayerReport::default() });
            }
            self.players[place].add(side, record.outcome_for(side), review);
        }
    }
}

/// The name under which a side's moves count.
pub(super) fn report_name(record: &Record, side: Side) -> String {
    match record.player(side) {
        "?" => side.to_string(),
        name if name == record.player(!side) => format!("{name} ({side})"),
        name => name.to_owned(),
    }
}

impl PlayerReport {
    fn add(&mut self, side: Side, result: Option<Outcome>, review: &Review) {
        self.games += 1;
        self.wins += usize::from(result == Some(Outcome::Win));
        self.draws += usize::from(result == Some(Outcome::Draw));
        self.losses += usize::from(result == Some(Outcome::Loss));
        self.score = self.wins as f64 + self.draws as f64 / 2.0;
        for ply in review.plies.iter().filter(|ply| ply.side == side) {
            let before = ply.outcomes().map(|[before, _]| before);
            for accuracy in [&mut self.all, self.phases.entry(ply.phase).or_default()] {
                accuracy.add(before.is_some(), ply.mistake);
            }
            self.estimated += usize::from(ply.estimate.is_some());
            self.estimated_mistakes += usize::from(ply.seems_a_mistake());
            self.wins_thrown_away += usize::from(ply.mistake && before == Some(Outcome::Win));
            self.draws_thrown_away += usize::from(ply.mistake && before == Some(Outcome::Draw));
        }
    }
}

impl Accuracy {
    fn add(&mut self, judged: bool, mistake: bool) {
        self.moves += 1;
        self.judged += usize::from(judged);
        self.mistakes += usize::from(mistake);
        self.accuracy = (self.judged > 0).then(|| 1.0 - self.mistakes as f64 / self.judged as f64);
    }
}
