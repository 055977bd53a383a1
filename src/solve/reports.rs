//! What a build costs, and what it did.

use std::collections::BTreeMap;
use std::time::Duration;

use morris_tb_core::answers::Valuation;
use serde::Serialize;

use super::{Build, Plan, Stage};
use crate::{Game, Result, Subspace, Tables};

/// What one or more builds did.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Built {
    /// The first subspace of each unit that was solved.
    pub built: Vec<Subspace>,
    /// The units that were there already.
    pub skipped: usize,
    /// The size of the new files.
    pub bytes: u64,
    /// The time taken.
    pub seconds: f64,
    /// The name of the kernels.
    pub cpu: String,
    /// The most memory that held values.
    pub peak_sheet_bytes: u64,
    /// Where the time went.
    pub stages: Vec<StageTime>,
    /// The value of the start.
    pub start: Valuation,
    /// The same under the move limit, if there is one and limit tables cover the start.
    pub limited_start: Option<Valuation>,
}

/// The time of one stage of a build.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StageTime {
    /// The stage.
    pub stage: Stage,
    /// Its time, summed over the threads.
    pub seconds: f64,
}

impl Built {
    pub(super) fn add_time(&mut self, stage: Stage, time: Duration) {
        let seconds = time.as_secs_f64();
        match self.stages.iter_mut().find(|known| known.stage == stage) {
            Some(known) => known.seconds += seconds,
            None => self.stages.push(StageTime { stage, seconds }),
        }
    }

    /// Reads the start's values from the tables as they now are.
    pub(crate) fn set_start(&mut self, tables: &Tables) -> Result<()> {
        let game = tables.game();
        self.start = Valuation(tables.value(&game.start())?);
        if let Some(limited) = tables.limited(game.rules()) {
            self.limited_start = limited.value(&game.start(), 0)?.map(Valuation::from);
        }
        Ok(())
    }
}

/// An estimate for the units that a folder lacks.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct BuildCost {
    /// The units to build.
    pub units: usize,
    /// The units that are there already.
    pub skipped: usize,
    /// The entries to solve.
    pub positions: u64,
    /// The size of the new files.
    pub disk_bytes: u64,
    /// The memory that the largest unit needs.
    pub least_memory_bytes: u64,
    /// The memory that the build would use at most.
    pub memory_bytes: u64,
    /// The time on all threads.
    pub seconds: f64,
    /// How many those are.
    pub threads: usize,
}

impl BuildCost {
    /// For builds that run one after another.
    pub fn new(builds: &[Build]) -> Self {
        let plans = || builds.iter().map(Build::plan);
        let threads = rayon::current_num_threads();
        let memory = |build: &Build| build.check().unwrap_or(build.plan().memory());
        Self {
            units: plans().map(|plan| plan.units().len()).sum(),
            skipped: builds.iter().map(Build::found).sum(),
            positions: plans().map(Plan::entries).sum(),
            disk_bytes: plans().map(Plan::disk).sum(),
            least_memory_bytes: plans().map(Plan::memory).max().unwrap_or(0),
            memory_bytes: builds.iter().map(memory).max().unwrap_or(0),
            seconds: plans().map(|plan| plan.time().as_secs_f64()).sum::<f64>() / threads as f64,
            threads,
        }
    }
}

/// Some games, and what solving each would take.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct VariantCosts {
    /// The games.
    pub variants: Vec<VariantCost>,
}

/// A game, and an estimate for solving it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct VariantCost {
    /// Its name.
    pub name: String,
    /// Its other names.
    pub aliases: Vec<&'static str>,
    /// The points of its board.
    pub points: usize,
    /// The pairs of adjacent points.
    pub lines: usize,
    /// The rows of three.
    pub mills: usize,
    /// The symmetries of its board.
    pub symmetries: usize,
    /// Every rule, by name.
    pub rules: BTreeMap<&'static str, String>,
    /// The subspaces to solve.
    pub subspaces: usize,
    /// Their entries. Under a move limit, this and what follows include the limit tables.
    pub positions: u64,
    /// The size of their files.
    pub disk_bytes: u64,
    /// The memory that the largest unit needs.
    pub least_memory_bytes: u64,
    /// The time on one core.
    pub core_seconds: f64,
}

impl VariantCosts {
    /// The costs of some games, each with the plans of [`Plan::all`].
    pub fn new(games: &[Vec<Plan>]) -> Self {
        Self { variants: games.iter().filter_map(|plans| VariantCost::new(plans)).collect() }
    }
}

impl VariantCost {
    fn new(plans: &[Plan]) -> Option<Self> {
        let first = plans.first()?;
        let game = first.game();
        let board = game.board();
        Some(Self {
            name: game.name().to_owned(),
            aliases: Game::variant_aliases(game.name()).collect(),
            points: board.size(),
            lines: board.lines().count(),
            mills: board.mills().len(),
            symmetries: board.symmetries().len(),
            rules: game.rules().pairs().collect(),
            subspaces: first.units().iter().map(|unit| unit.subspaces.len()).sum(),
            positions: plans.iter().map(Plan::entries).sum(),
            disk_bytes: plans.iter().map(Plan::disk).sum(),
            least_memory_bytes: plans.iter().map(Plan::memory).max()?,
            core_seconds: plans.iter().map(|plan| plan.time().as_secs_f64()).sum(),
        })
    }
}
