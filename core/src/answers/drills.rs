//! Positions to practise on.

use serde::Serialize;

use super::Valuation;
use crate::study::{self, Finder, Goal, MOST_TRIES, PUZZLE_PLIES};
use crate::{Error, Job, Result, Subspace, Tables};

/// The drills that the tables offer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Drills {
    /// Those of the moving phase that have tables.
    pub subspaces: Vec<DrillSet>,
    /// Subspaces of the placing phase that have puzzles.
    #[cfg_attr(feature = "schema", schemars(with = "Vec<String>"))]
    pub placing: Vec<Subspace>,
}

/// The drills of one subspace.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct DrillSet {
    /// The subspace.
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub subspace: Subspace,
    /// The mover's men.
    pub mover: u8,
    /// The other side's.
    pub other: u8,
    /// Arrangements won.
    pub wins: u64,
    /// Arrangements drawn.
    pub draws: u64,
    /// The distances at which there are wins.
    pub distances: Vec<usize>,
    /// Whether it has a draw that only one move holds.
    pub holds: bool,
    /// Whether it has a puzzle, as [`Goal::Puzzle`] asks.
    pub puzzles: bool,
}

impl Drills {
    /// What these tables offer.
    pub fn new(tables: &Tables) -> Result<Self> {
        Self::searching(tables, &Job::new(), |_| true)
    }

    /// The same, far more quickly: only the `searched` subspaces list goals that
    /// take a search.
    pub(crate) fn searching(
        tables: &Tables,
        job: &Job,
        searched: impl Fn(Subspace) -> bool,
    ) -> Result<Self> {
        let mut subspaces = Vec::new();
        for subspace in Subspace::all(tables.game()).into_iter().filter(|s| s.in_hand() == 0) {
            let files = tables.files_in_force(subspace)?;
            let Some(stats) = files.stats(subspace)? else { continue };
            // Without limit tables or distances, no win is known to beat a limit.
            let lacks_limit_table =
                tables.game().rules().move_limits().is_some() && !files.index().kind().has_waits();
            if lacks_limit_table && tables.histogram(subspace)?.is_none() {
                continue;
            }
            // A pack is searched one position at a time, so it offers only what is common.
            let is_packed = files.is_packed(subspace)?;
            if is_packed && stats.wins * 100 < stats.draws + stats.losses {
                continue;
            }
            let counts = tables.histogram(subspace)?.unwrap_or_default();
            let exists = |goal| {
                Ok::<_, Error>(
                    searched(subspace) && is_found(tables, job, subspace, goal, MOST_TRIES)?,
                )
            };
            // Only a win that is longer than the move limit can be lost to it.
            let limit =
                tables.game().rules().move_limits().map_or(usize::MAX, |[_, least]| least.into());
            let mut distances = Vec::new();
            for plies in (1..counts.len()).step_by(2).filter(|&plies| counts[plies] > 0) {
                if plies <= limit || exists(Goal::WinIn(plies as u16))? {
                    distances.push(plies);
                }
            }
            subspaces.push(DrillSet {
                subspace,
                mover: subspace.mover,
                other: subspace.other,
                wins: stats.wins,
                draws: stats.draws,
                puzzles: exists(Goal::Puzzle)?,
                distances,
                holds: stats.draws > 0 && !is_packed && exists(Goal::Hold)?,
            });
        }
        Ok(Self { subspaces, placing: placing_puzzles(tables, job, searched)? })
    }
}

/// Puzzles get rarer with more men in hand, and each candidate is slow to try. So the list ends at the
/// first subspace that has none, and the search is short unless one of them is `searched`.
fn placing_puzzles(
    tables: &Tables,
    job: &Job,
    searched: impl Fn(Subspace) -> bool,
) -> Result<Vec<Subspace>> {
    let mut usual = Subspace::all(tables.game());
    // Those that White meets in a game without captures.
    usual.retain(|&subspace| {
        subspace.in_hand() > 0
            && subspace == subspace.turned()
            && subspace.mover_total() == tables.game().start().mover_total()
    });
    usual.sort_by_key(|subspace| subspace.in_hand());
    let is_searched = usual.iter().any(|&subspace| searched(subspace));
    let tries = if is_searched { MOST_TRIES } else { MOST_TRIES / 5 };
    let mut placing = Vec::new();
    for subspace in usual {
        if !tables.histogram(subspace)?.is_some_and(has_puzzle_length) {
            continue;
        }
        if !is_found(tables, job, subspace, Goal::Puzzle, tries)? {
            break;
        }
        placing.push(subspace);
    }
    Ok(placing)
}

fn has_puzzle_length(histogram: Vec<u64>) -> bool {
    PUZZLE_PLIES.step_by(2).any(|plies| histogram.get(usize::from(plies)) > Some(&0))
}

/// Whether a goal has positions, and they are common enough to be drawn within so many tries.
fn is_found(
    tables: &Tables,
    job: &Job,
    subspace: Subspace,
    goal: Goal,
    tries: u64,
) -> Result<bool> {
    let finder = Finder::new(tables, goal.filter(subspace));
    match finder.and_then(|finder| finder.with_seed(0).with_job(job).with_most_tries(tries).take(1))
    {
        Err(Error::Input(_) | Error::Missing(_) | Error::Stopped) => job.go_on().map(|()| false),
        found => Ok(!found?.is_empty()),
    }
}

/// A position to practise on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Drill {
    /// The position.
    pub position: String,
    /// For the side to move.
    #[serde(flatten)]
    pub value: Valuation,
}

impl Drill {
    /// The position that [`study::drill`] chooses, or [`Error::Missing`] if it finds none.
    pub fn new(tables: &Tables, subspace: Subspace, goal: Goal, seed: u64) -> Result<Self> {
        Self::find(tables, subspace, goal, seed, &Job::new())
    }

    pub(crate) fn find(
        tables: &Tables,
        subspace: Subspace,
        goal: Goal,
        seed: u64,
        job: &Job,
    ) -> Result<Self> {
        let none = || Error::Missing(format!("no such position was found in {subspace}"));
        let position = study::find_drill(tables, subspace, goal, seed, job)?.ok_or_else(none)?;
        Ok(Self {
            position: tables.game().format_position(&position),
            value: Valuation(tables.value(&position)?),
        })
    }
}
