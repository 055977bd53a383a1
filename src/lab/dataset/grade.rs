//! Examples judged by the tables.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::Example;
use crate::game::{Game, Move, Outcome, Phase, Value};
use crate::lab::Tally;
use crate::probe::Detail;
use crate::{Result, Tables};
use morris_tb_core::internal::Resolver;

/// What the tables say of an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Grade {
    /// The move is illegal, or the game is already over.
    Illegal,
    /// The tables do not decide it.
    Unknown,
    /// The move gives up the outcome.
    Loses,
    /// The move keeps the outcome, but another is faster, or no distances are built.
    Keeps,
    /// No move is better: it wins soonest, holds the draw or loses latest.
    Fastest,
    /// A position with a value and no move.
    State,
}

impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Illegal => "illegal",
            Self::Unknown => "unknown",
            Self::Loses => "loses",
            Self::Keeps => "keeps",
            Self::Fastest => "fastest",
            Self::State => "state",
        })
    }
}

/// An example with its values, both for the mover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Graded {
    /// The example.
    pub example: Example,
    /// The value of its position.
    pub before: Option<Value>,
    /// The value of its move, counting that ply.
    pub after: Option<Value>,
    /// The judgement.
    pub grade: Grade,
}

/// Grades examples in one batch of probes, under the rules of the tables' game and with the clock at 0.
///
/// ```
/// use morris_tb::internal::dataset::{Example, Grade, grade};
/// use morris_tb::{Game, Tables};
///
/// let game = Game::standard();
/// let position = game.parse_position("WW./W../.../....../.../.B./BB. w 0 0")?;
/// let example = Example::new(position, Some(game.parse_move(&position, "b6-g7xa1")?));
/// assert_eq!(grade(&Tables::embedded(&game), &[example])?[0].grade, Grade::Fastest);
/// # Ok::<(), morris_tb::Error>(())
/// ```
pub fn grade(tables: &Tables, examples: &[Example]) -> Result<Vec<Graded>> {
    let legal = Vec::from_iter(examples.iter().map(|example| example.legal_move(tables.game())));
    let positions = Vec::from_iter(examples.iter().map(|example| example.position));
    let befores = tables.values(&positions)?;
    let played =
        positions.iter().zip(&legal).filter_map(|(&position, mv)| Some((position, (*mv)?)));
    let afters = Resolver::new(tables).move_verdicts(&Vec::from_iter(played), Detail::Distances)?;
    let mut afters = afters.into_iter();
    let judge = |((&example, played), before): ((&Example, Option<Move>), Option<Value>)| {
        let after = played.and_then(|_| afters.next()?.value);
        let grade = match (before, after) {
            _ if example.mv.is_some() && played.is_none() => Grade::Illegal,
            (Some(_), _) if example.mv.is_none() => Grade::State,
            (None, _) | (_, None) => Grade::Unknown,
            (Some(before), Some(after)) if after.outcome() != before.outcome() => Grade::Loses,
            (Some(best), _) if after == before && is_exact(best) => Grade::Fastest,
            _ => Grade::Keeps,
        };
        Graded { example, before, after, grade }
    };
    Ok(examples.iter().zip(legal).zip(befores).map(judge).collect())
}

fn is_exact(value: Value) -> bool {
    value == Value::DRAW || value.plies().is_some()
}

/// Counts of grades. `illegal`, `unknown`, `keeps_value`, `loses_value` and `states` add up to
/// `total`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Counts {
    /// All examples.
    pub total: u64,
    /// Legal moves.
    pub legal: u64,
    /// Illegal moves.
    pub illegal: u64,
    /// Legal moves, and positions without a move, that no table covers.
    pub unknown: u64,
    /// Moves that keep the outcome.
    pub keeps_value: u64,
    /// Those of them than which no move is better.
    pub fastest: u64,
    /// Those of them that may be fastest, but whose distances are not built.
    pub without_distance: u64,
    /// Moves that give up the outcome.
    pub loses_value: u64,
    /// Positions with a value and no move.
    pub states: u64,
    /// The outcomes of all positions that have one, for the mover.
    pub values: Tally,
}

impl Counts {
    fn add(&mut self, graded: &Graded) {
        let grade = graded.grade;
        let inexact = [graded.before, graded.after].into_iter().flatten().any(|v| !is_exact(v));
        self.total += 1;
        self.legal += u64::from(graded.example.mv.is_some() && grade != Grade::Illegal);
        self.fastest += u64::from(grade == Grade::Fastest);
        self.without_distance += u64::from(grade == Grade::Keeps && inexact);
        match grade {
            Grade::Illegal => self.illegal += 1,
            Grade::Unknown => self.unknown += 1,
            Grade::Loses => self.loses_value += 1,
            Grade::Keeps | Grade::Fastest => self.keeps_value += 1,
            Grade::State => self.states += 1,
        }
        if let Some(value) = graded.before {
            self.values.add(value.outcome());
        }
    }
}

/// The counts of a whole file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct DatasetGrades {
    /// Over all examples. Its `total` also counts the malformed lines.
    #[serde(flatten)]
    pub all: Counts,
    /// By the mover's phase.
    pub by_phase: BTreeMap<Phase, Counts>,
    /// By the outcome of the position.
    pub by_value: BTreeMap<Outcome, Counts>,
    /// The lines that are no example.
    pub malformed: u64,
}

impl DatasetGrades {
    /// Counts a line that is no example.
    pub fn add_malformed(&mut self) {
        self.all.total += 1;
        self.malformed += 1;
    }

    /// Counts one more example.
    pub fn add(&mut self, game: &Game, graded: &Graded) {
        self.all.add(graded);
        self.by_phase.entry(Phase::of(game, &graded.example.position)).or_default().add(graded);
        if let Some(value) = graded.before {
            self.by_value.entry(value.outcome()).or_default().add(graded);
        }
    }
}
