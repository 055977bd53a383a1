//! Positions to practise on, drawn from the tables.

use rand::seq::IndexedRandom;

use super::{Filter, Finder};
use crate::engine::random::generator;
use crate::game::{Outcome, Position};
use crate::{Error, Job, Result, Subspace, Tables};

pub(crate) const PUZZLE_PLIES: std::ops::RangeInclusive<u16> = 5..=15;
/// A goal is offered if seed 0 finds it within so many candidates. A thousand entries that are scanned
/// count as one.
pub(crate) const MOST_TRIES: u64 = 5000;

/// What the side to move must do in a drill.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// Win, at any distance.
    Win,
    /// Win in exactly so many plies against the longest defence.
    WinIn(u16),
    /// Find the only move that holds the draw.
    Hold,
    /// Find the one fastest move at each turn of a win of 5 to 15 plies, as [`Filter::unique`] has it.
    Puzzle,
}

impl Goal {
    pub(crate) fn filter(self, subspace: Subspace) -> Filter {
        let filter = Filter { outcome: Some(Outcome::Win), ..Filter::new(subspace) };
        match self {
            Self::Win => filter,
            Self::WinIn(plies) => Filter { plies: Some(plies..=plies), ..filter },
            Self::Hold => Filter { outcome: None, only_move: true, ..filter },
            Self::Puzzle => Filter { plies: Some(PUZZLE_PLIES), unique: true, ..filter },
        }
    }
}

/// A position of a subspace that fits a goal, chosen by `seed`, or `None` if there is none.
pub fn drill(
    tables: &Tables,
    subspace: Subspace,
    goal: Goal,
    seed: u64,
) -> Result<Option<Position>> {
    find_drill(tables, subspace, goal, seed, &Job::new())
}

pub(crate) fn find_drill(
    tables: &Tables,
    subspace: Subspace,
    goal: Goal,
    seed: u64,
    job: &Job,
) -> Result<Option<Position>> {
    // A goal's filter is always sound, so a refusal means that a table is missing.
    let finder = |seed| match Finder::new(tables, goal.filter(subspace)) {
        Err(Error::Input(lack)) => Err(Error::Missing(lack)),
        finder => Ok(finder?.with_job(job).with_seed(seed)),
    };
    // Where such positions are rare, another seed could search for far longer than the offer did.
    let is_searched = matches!(goal, Goal::Puzzle | Goal::Hold);
    let most_tries = if is_searched { 10 * MOST_TRIES } else { u64::MAX };
    let found = match finder(seed)?.with_most_tries(most_tries).take(1) {
        Err(Error::Stopped) => finder(0)?.take(1)?,
        found => found?,
    };

    // A table has one image of each position. A random symmetry makes the drills look less alike.
    let symmetry = tables.game().board().symmetries().choose(&mut generator(seed, 0));
    Ok(found.first().zip(symmetry).map(|(position, symmetry)| position.image(symmetry)))
}
