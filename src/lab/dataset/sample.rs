//! Seeded samples of positions, with exact labels.

use std::collections::BTreeSet;

use morris_tb_core::internal::classes::{Class, Classes, FastSet};
use morris_tb_core::internal::random::{Generator, generator};
use morris_tb_core::internal::unsolved;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{Example, Split, SplitPart};
use crate::game::{Move, Outcome, PointSet, Position, Value};
use crate::lab::chance;
use crate::lab::choices::Choices;
use crate::probe::{Detail, Verdict};
use crate::{Error, Result, Subspace, Tables};
use morris_tb_core::internal::{JudgedMove, Resolver};

/// After this many tries in a row give nothing new, the positions have run out.
const MOST_TRIES: usize = 200_000;
/// A random game gives about one position in this many plies, so that few are neighbours.
const STRIDE: u32 = 8;

/// Where positions come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// Games of random moves from the start.
    Reachable,
    /// All arrangements in the tables, each equally likely.
    All,
}

/// A position with its exact labels.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Labelled {
    /// The position, with one of the best moves drawn at random.
    pub example: Example,
    /// Its value under the game's rules, with the clock at 0.
    pub value: Value,
    /// All moves of that value. Without distances, all that keep the outcome.
    pub best: Vec<Move>,
    /// Its part.
    pub part: SplitPart,
}

/// Draws positions that the tables cover and in which the game goes on. No two are symmetric.
///
/// ```
/// use morris_tb::internal::dataset::{Sampler, Source};
///
/// let tables = morris_tb::Tables::embedded(&morris_tb::Game::standard());
/// let sample = Sampler::new(&tables, Source::All, 1)?.take(100)?;
/// assert!(sample.len() == 100 && sample.iter().all(|labelled| !labelled.best.is_empty()));
/// # Ok::<(), morris_tb::Error>(())
/// ```
#[derive(Debug)]
pub struct Sampler<'a> {
    tables: &'a Tables,
    source: Source,
    split: Split,
    only: Option<SplitPart>,
    rng: Generator,
    classes: Classes,
    seen: FastSet<Class>,
    covered: BTreeSet<Subspace>,
    /// Each covered subspace, with the arrangements in it and in those before it.
    totals: Vec<(Subspace, u64)>,
    /// The random game in progress, and its plies since a placement or capture.
    game: (Position, usize),
}

impl<'a> Sampler<'a> {
    /// Draws from both parts of the default [`Split`].
    pub fn new(tables: &'a Tables, source: Source, seed: u64) -> Result<Self> {
        let game = tables.game();
        let mut totals = Vec::new();
        let mut total = 0u64;
        for subspace in Subspace::all(game) {
            if tables.covers(subspace)? {
                total = total.saturating_add(subspace.arrangements(game));
                totals.push((subspace, total));
            }
        }
        if total == 0 {
            return Err(unsolved(tables, &game.start()));
        }
        Ok(Self {
            tables,
            source,
            split: Split::new(game),
            only: None,
            rng: generator(seed, u64::MAX),
            classes: Classes::new(game.board()),
            seen: FastSet::default(),
            covered: totals.iter().map(|&(subspace, _)| subspace).collect(),
            totals,
            game: (game.start(), 0),
        })
    }

    /// Uses another split.
    #[must_use]
    pub fn with_split(self, split: Split) -> Self {
        Self { split, ..self }
    }

    /// Draws from one part only.
    #[must_use]
    pub fn only(self, part: SplitPart) -> Self {
        Self { only: Some(part), ..self }
    }

    /// The next `count` positions without labels, which reads no values. Fewer mean that they have run out.
    pub fn positions(&mut self, count: usize) -> Vec<Position> {
        (0..count).map_while(|_| self.new_position()).collect()
    }

    /// The next `count` positions, labelled in one batch. Fewer mean that they have run out.
    pub fn take(&mut self, count: usize) -> Result<Vec<Labelled>> {
        let positions = self.positions(count);
        let all = Choices::require(self.tables, &positions)?;
        // Only won and lost positions need distances.
        let decided = all.iter().filter(|choices| choices.outcome != Outcome::Draw);
        let asked: Vec<(Position, Move)> = decided
            .flat_map(|choices| choices.keeping().map(|mv| (choices.position, mv)))
            .collect();
        let mut verdicts =
            Resolver::new(self.tables).move_verdicts(&asked, Detail::Distances)?.into_iter();
        let mut label = |choices: &Choices| {
            let mut value = Value::DRAW;
            let mut best = Vec::from_iter(choices.keeping());
            if choices.outcome != Outcome::Draw {
                let judged = best.iter().zip(&mut verdicts);
                let moves = Vec::from_iter(judged.map(|(&mv, verdict)| JudgedMove { mv, verdict }));
                value = Verdict::best_of(&moves).value?;
                if value.plies().is_some() {
                    let fastest = moves.iter().filter(|judged| judged.verdict.value == Some(value));
                    best = fastest.map(|judged| judged.mv).collect();
                }
            }
            let example = Example::new(choices.position, best.choose(&mut self.rng).copied());
            Some(Labelled { example, value, best, part: self.split.part(&choices.position) })
        };
        let lost = || Error::Missing("a table went missing while it was read".into());
        all.iter().map(|choices| label(choices).ok_or_else(lost)).collect()
    }

    /// The next position without a label, unless they have run out.
    pub fn new_position(&mut self) -> Option<Position> {
        (0..MOST_TRIES).find_map(|_| {
            let position = match self.source {
                Source::Reachable => self.play_on(),
                Source::All => self.arrange()?,
            };
            // A row has no place for a ban.
            let wanted = self.covered.contains(&Subspace::of(&position))
                && !position.has_ban()
                && self.tables.game().final_outcome(&position).is_none()
                && self.only.is_none_or(|part| part == self.split.part(&position));
            (wanted && self.seen.insert(self.classes.of(&position))).then_some(position)
        })
    }

    fn play_on(&mut self) -> Position {
        let game = self.tables.game();
        loop {
            let (position, quiet) = self.game;
            self.game = match game.moves(&position).choose(&mut self.rng) {
                Some(&mv) if mv.is_progress() => (position.play(mv), 0),
                Some(&mv) if quiet < chance::patience(game, &position) => {
                    (position.play(mv), quiet + 1)
                }
                _ => (game.start(), 0),
            };
            if self.rng.random_ratio(1, STRIDE) {
                return self.game.0;
            }
        }
    }

    fn arrange(&mut self) -> Option<Position> {
        let game = self.tables.game();
        let number = self.rng.random_range(0..self.totals.last()?.1);
        let (subspace, _) = self.totals[self.totals.partition_point(|&(_, end)| end <= number)];
        let mut men = [PointSet::EMPTY; 2];
        for (side, count) in [subspace.mover, subspace.other].into_iter().enumerate() {
            for _ in 0..count {
                men[side] |=
                    chance::any_point(game.board().points() - men[0] - men[1], &mut self.rng)?;
            }
        }
        Some(subspace.position(game, men))
    }
}
