//! What a build costs, and what it did.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Serialize;

use super::Valuation;
use crate::solve::{Build, Plan, Report, Stage};
use crate::{Game, Result, Subspace, Tables};

/// A finished build.
#[derive(Clone, Debug, PartialEq, Serialize)]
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
    /// `planned` counts the units before the build looked at its folder. `written` has each solved
    /// unit's first subspace, with the size of its files.
    pub fn new(
        build: &Build,
        planned: usize,
        written: &[(Subspace, u64)],
        report: &Report,
        elapsed: Duration,
        tables: &Tables,
    ) -> Result<Self> {
        let stage_time =
            |&(stage, time): &(Stage, Duration)| StageTime { stage, seconds: time.as_secs_f64() };
        Ok(Self {
            built: written.iter().map(|&(subspace, _)| subspace).collect(),
            skipped: planned.saturating_sub(written.len()),
            bytes: written.iter().map(|(_, bytes)| bytes).sum(),
            seconds: elapsed.as_secs_f64(),
            cpu: build.cpu().to_string(),
            peak_sheet_bytes: report.peak_sheet_bytes,
            stages: report.stages.iter().map(stage_time).collect(),
            start: Valuation(tables.value(&tables.game().start())?),
        })
    }
}

/// An estimate for the units that a folder lacks.
#[derive(Clone, Debug, PartialEq, Serialize)]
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
    /// `planned` counts the units before the build looked at its folder.
    pub fn new(build: &Build, planned: usize) -> Self {
        let plan = build.plan();
        let threads = rayon::current_num_threads();
        Self {
            units: plan.units().len(),
            skipped: planned.saturating_sub(plan.units().len()),
            positions: plan.entries(),
            disk_bytes: plan.disk(),
            least_memory_bytes: plan.memory(),
            memory_bytes: build.check().unwrap_or(plan.memory()),
            seconds: plan.time().as_secs_f64() / threads as f64,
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
    /// Their entries.
    pub positions: u64,
    /// The size of their files.
    pub disk_bytes: u64,
    /// The memory that the largest unit needs.
    pub least_memory_bytes: u64,
    /// The time on one core.
    pub core_seconds: f64,
}

impl VariantCosts {
    /// The costs of these plans.
    pub fn new(plans: &[Plan]) -> Self {
        Self { variants: plans.iter().map(VariantCost::new).collect() }
    }
}

impl VariantCost {
    fn new(plan: &Plan) -> Self {
        let game = plan.game();
        let board = game.board();
        Self {
            name: game.name().to_owned(),
            aliases: Game::variant_aliases(game.name()).collect(),
            points: board.size(),
            lines: board.lines().count(),
            mills: board.mills().len(),
            symmetries: board.symmetries().len(),
            rules: game.rules().pairs().collect(),
            subspaces: plan.units().iter().map(|unit| unit.subspaces.len()).sum(),
            positions: plan.entries(),
            disk_bytes: plan.disk(),
            least_memory_bytes: plan.memory(),
            core_seconds: plan.time().as_secs_f64(),
        }
    }
}
