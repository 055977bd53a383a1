//! A recorded game, judged.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use super::{Estimate, Lesson, Probe, Valuation};
use crate::game::{Phase, Side};
use crate::notation::Record;
use crate::probe::Resolver;
use crate::study::{self, ReviewedPly};
use crate::{Outcome, Result, Tables};

/// One game of a file, with a verdict on each move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Review {
    /// Its number in the file, from 1.
    pub game: usize,
    /// The name of its variant.
    pub variant: String,
    /// Its tags' values, by name.
    pub tags: BTreeMap<String, String>,
    /// Where it began.
    pub position: String,
    /// The comment before the first move.
    pub comment: Option<String>,
    /// Its moves.
    pub plies: Vec<JudgedPly>,
    /// How many of its moves no table judges.
    pub unjudged: usize,
    /// `1-0`, `0-1`, `1/2-1/2` or `*`.
    pub result: &'static str,
    /// Why reading stopped early.
    pub error: Option<String>,
    /// What the reader passed over.
    pub warnings: Vec<String>,
    /// The captures to choose from, if it stops in the middle of a turn.
    pub unfinished: Option<Probe>,
}

/// One move of a game. Values are for the side that moved, under the rules in force.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct JudgedPly {
    /// Its number in the record.
    pub number: usize,
    /// Who made it.
    pub side: Side,
    /// The move.
    #[serde(rename = "move")]
    pub mv: String,
    /// The value of the position.
    #[serde(flatten, serialize_with = "before")]
    #[cfg_attr(feature = "schema", schemars(with = "super::schema::Before"))]
    pub before: Valuation,
    /// The value of the move, counting its ply.
    #[serde(flatten, serialize_with = "after")]
    #[cfg_attr(feature = "schema", schemars(with = "super::schema::After"))]
    pub after: Valuation,
    /// Under a move limit, the value of the position in the ordinary tables.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unlimited_before: Option<Valuation>,
    /// The same for the move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unlimited_after: Option<Valuation>,
    /// The value of the position in the limit tables.
    pub limited_before: Option<Valuation>,
    /// The same for the move.
    pub limited_after: Option<Valuation>,
    /// Whether the outcome is known to have got worse.
    pub mistake: bool,
    /// Whether it is the mistake that decided the game: the last, unless the result belies it.
    pub decisive: bool,
    /// The phase of the side that made it.
    pub phase: Phase,
    /// For a mistake, a best move and the play after it.
    pub better: Vec<String>,
    /// For a mistake, what was wrong with it.
    #[serde(flatten)]
    pub lesson: Lesson,
    /// For a move that no table covers, the engine's opinion. No other field depends on it.
    pub estimate: Option<Estimate>,
    /// The comment that follows it.
    pub comment: Option<String>,
}

impl JudgedPly {
    /// Whether it is a mistake only by the engine's estimate.
    pub fn seems_a_mistake(&self) -> bool {
        self.estimate.as_ref().is_some_and(|estimate| estimate.mistake)
    }

    /// The outcomes before and after, by which it is judged.
    pub fn outcomes(&self) -> Option<[Outcome; 2]> {
        Some([self.before.0?.outcome(), self.after.0?.outcome()])
    }
}

fn before<S: Serializer>(value: &Valuation, serializer: S) -> Result<S::Ok, S::Error> {
    value.serialize_as(["before", "before_plies"], serializer)
}

fn after<S: Serializer>(value: &Valuation, serializer: S) -> Result<S::Ok, S::Error> {
    value.serialize_as(["after", "after_plies"], serializer)
}

impl Review {
    /// The review of the game that has this number in its file.
    pub fn new(tables: &Tables, number: usize, record: &Record) -> Result<Self> {
        Self::of_plies(tables, number, record, &study::review(tables, record.history())?)
    }

    /// The same from the game's [`study::review`], which may have [estimates](study::Estimator).
    pub fn of_plies(
        tables: &Tables,
        number: usize,
        record: &Record,
        plies: &[ReviewedPly],
    ) -> Result<Self> {
        Self::resolved(&Resolver::of_game(tables, record.history())?, number, record, plies)
    }

    pub(crate) fn resolved(
        resolver: &Resolver,
        number: usize,
        record: &Record,
        plies: &[ReviewedPly],
    ) -> Result<Self> {
        let history = record.history();
        let game = history.game();
        let comment = |plies| record.comment(plies).map(str::to_owned);
        let decisive = study::decisive_ply(plies, record);
        let judged = |(index, ply): (usize, &ReviewedPly)| JudgedPly {
            number: history.move_number(index),
            side: ply.position.side(),
            mv: game.format_move(&ply.position, ply.mv),
            before: Valuation(ply.before),
            after: Valuation(ply.after),
            unlimited_before: Valuation::under_limit(game, ply.unlimited[0]),
            unlimited_after: Valuation::under_limit(game, ply.unlimited[1]),
            limited_before: ply.limited.map(|[before, _]| before.into()),
            limited_after: ply.limited.map(|[_, after]| after.into()),
            mistake: ply.is_mistake(),
            decisive: Some(index) == decisive,
            phase: Phase::of(game, &ply.position),
            better: game.format_line(&ply.position, &ply.better),
            lesson: Lesson::of(game, ply),
            estimate: Estimate::of(game, ply),
            comment: comment(index + 1),
        };
        let transcript = record.transcript();
        let unfinished = match transcript.unfinished() {
            Some(_) => Some(Probe::resolved(resolver, transcript)?),
            None => None,
        };
        Ok(Self {
            game: number,
            variant: game.name().to_owned(),
            tags: record.tags().map(|(name, value)| (name.into(), value.into())).collect(),
            position: game.format_position(&history.positions()[0]),
            comment: comment(0),
            plies: plies.iter().enumerate().map(judged).collect(),
            unjudged: plies.iter().filter(|ply| ply.before.and(ply.after).is_none()).count(),
            result: record.result(),
            error: record.fault().map(str::to_owned),
            warnings: record.warnings().to_vec(),
            unfinished,
        })
    }

    /// How many mistakes a side made.
    pub fn mistakes(&self, side: Side) -> usize {
        self.plies.iter().filter(|ply| ply.mistake && ply.side == side).count()
    }
}

/// A review, with what it takes to choose another game of its file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct FileReview {
    /// The game that was chosen.
    #[serde(flatten)]
    pub review: Review,
    /// That game in standard form.
    pub record: String,
    /// The title of each game.
    pub games: Vec<String>,
}
