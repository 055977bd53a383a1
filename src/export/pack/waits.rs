//! The long waits of one table, which are all that a pack stores of them.

use morris_tb_core::internal::graph;
use morris_tb_core::internal::table::pack::MOST_SHORT;
use morris_tb_core::internal::table::{Detail, SPAN, Span, Table, read_wait, stored_wait};
use rayon::prelude::*;

use crate::index::Index;
use crate::solve::{WaitPlan, WaitSolver};
use crate::store::Folder;
use crate::{Error, Game, Job, Outcome, Result, Subspace, Value};

/// Long waits are gathered in runs of so many ranks.
const RUN: u64 = 1 << 16;
/// Where play cannot come back, a slide is followed by a placement.
const SHORT_WITHOUT_LOOPS: u16 = 2;
/// A side that flies has five times as many moves, so a search sees less far.
const SHORT_WITH_FLIGHT: u16 = 8;

/// The longest wait that a subspace's file leaves to a search.
pub(super) fn short(game: &Game, subspace: Subspace) -> u16 {
    if !graph::loops(game, subspace) {
        SHORT_WITHOUT_LOOPS
    } else if graph::flies(game, subspace) || graph::flies(game, subspace.turned()) {
        SHORT_WITH_FLIGHT
    } else {
        MOST_SHORT
    }
}

#[derive(Clone, Copy)]
pub(crate) struct LongWait {
    /// Its rank within its run.
    place: u16,
    pub outcome: Outcome,
    pub wait: u16,
}

#[derive(Default)]
pub(crate) struct LongWaits {
    pub short: u16,
    /// Each in the order of its places. There may be none, if no wait is long.
    runs: Vec<Vec<LongWait>>,
}

impl LongWaits {
    pub fn get(&self, rank: u64) -> Option<LongWait> {
        let run = self.runs.get((rank / RUN) as usize)?;
        let found = run.binary_search_by_key(&((rank % RUN) as u16), |long| long.place);
        found.ok().map(|at| run[at])
    }

    /// Each with its rank.
    pub fn all(&self) -> impl Iterator<Item = (u64, LongWait)> {
        let runs = (0..).step_by(RUN as usize).zip(&self.runs);
        runs.flat_map(|(first, run)| {
            run.iter().map(move |&long| (first + u64::from(long.place), long))
        })
    }
}

/// What it takes to get the waits of some subspaces, or `None` if there is nothing to solve: limit
/// tables have their waits in files.
pub(crate) fn plan(
    index: &Index,
    subspaces: impl Iterator<Item = Subspace>,
) -> Result<Option<WaitPlan>> {
    let game = index.game();
    let solved =
        subspaces.filter(|&subspace| !index.kind().has_waits() && graph::loops(game, subspace));
    solved.map(Subspace::total).max().map(|men| WaitPlan::up_to(game, men)).transpose()
}

/// Gives the long waits of a folder's tables.
pub(crate) struct WaitSource<'a> {
    index: &'a Index,
    folder: &'a Folder,
    solver: Option<WaitSolver<'a>>,
}

impl<'a> WaitSource<'a> {
    pub fn new(
        index: &'a Index,
        folder: &'a Folder,
        plan: Option<&'a WaitPlan>,
        job: &'a Job,
    ) -> Result<Self> {
        let solver = plan.map(|plan| plan.solver(folder, job)).transpose()?;
        Ok(Self { index, folder, solver })
    }

    /// Those that are longer than `short`.
    pub fn long(&self, subspace: Subspace, short: u16) -> Result<LongWaits> {
        let numbers = (0..self.index.len(subspace).div_ceil(RUN)).into_par_iter();
        let runs = if !graph::loops(self.index.game(), subspace) {
            Vec::new()
        } else if let Some(solver) = &self.solver {
            let solved = solver.solve(subspace)?;
            numbers
                .map(|run| in_order(solved.longer_than(short, run * RUN..(run + 1) * RUN)))
                .collect()
        } else {
            let table = self.folder.table(self.index, subspace, Detail::Distances)?;
            let lack = || {
                Error::Missing(format!(
                    "{} lacks the waits of {subspace}",
                    self.folder.path().display()
                ))
            };
            let table =
                table.filter(|table| table.detail() == Detail::Distances).ok_or_else(lack)?;
            numbers.map(|run| read(&table, short, run).map(in_order)).collect::<Result<_>>()?
        };
        Ok(LongWaits { short, runs })
    }
}

/// The entries of one run of a limit table that wait longer than `short`.
fn read(table: &Table, short: u16, run: u64) -> Result<Vec<(u64, Value)>> {
    let entries = table.outcomes.label().entries;
    let least = stored_wait(Outcome::Loss, short + 1).plies().unwrap_or(0);
    let mut span = Span::default();
    let mut long = Vec::new();
    for first in (run * RUN..entries.min((run + 1) * RUN)).step_by(SPAN) {
        span.read(table, (first / SPAN as u64) as usize, Detail::Distances)?;
        let mut places = Vec::new();
        for outcome in [Outcome::Win, Outcome::Loss] {
            span.places(outcome, Some(&(least..=u16::MAX)), &mut places);
        }
        let entry = |place: u16| (first + u64::from(place), read_wait(span.value(place.into())));
        long.extend(places.into_iter().map(entry));
    }
    Ok(long)
}

fn in_order(mut entries: Vec<(u64, Value)>) -> Vec<LongWait> {
    entries.sort_unstable_by_key(|&(rank, _)| rank);
    let long = |&(rank, value): &(u64, Value)| LongWait {
        place: (rank % RUN) as u16,
        outcome: value.outcome(),
        wait: value.plies().unwrap_or(0),
    };
    entries.iter().map(long).collect()
}
