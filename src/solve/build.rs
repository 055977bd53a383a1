//! A build: the units of a plan that a folder lacks, and the means to solve them.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use morris_tb_core::Cpu;

use super::lock::clear_leftovers;
use super::plan::Plan;
use super::schedule::Event;
use super::solver::Solver;
use super::unit;
use super::workers::Stage;
use crate::Job;
use crate::game::Subspace;
use crate::memory::available_memory;
use crate::store::{Check, Detail, Folder, Label};
use crate::words::{counted, size};
use crate::{Error, Result};

/// The memory that a build allows itself, unless a unit needs more. What is left over beside the
/// running units keeps solved sheets, which saves reading them again.
const DEFAULT_MEMORY: u64 = 2400 << 20;
/// The same for outcomes alone, whose sheets are a quarter of the size.
const OUTCOMES_MEMORY: u64 = 1400 << 20;

/// What a finished build used.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The most bytes of sheets in memory at once.
    pub peak_sheet_bytes: u64,
    /// The time of all threads in each stage.
    pub stages: Vec<(Stage, Duration)>,
}

/// Builds tables, on as many threads of its own as the current rayon pool has.
///
/// ```
/// use morris_tb::{Game, Tables, Value, probe::Detail, solve::{Build, Plan, Scope}};
///
/// let (game, folder) = (Game::named("three")?, tempfile::tempdir().unwrap());
/// let plan = Plan::new(&game, Scope::default(), Detail::Distances)?;
/// Build::new(plan, folder.path())?.run()?;
/// assert_eq!(Tables::open(&game, folder.path())?.value(&game.start())?, Some(Value::win(9)));
/// # Ok::<(), morris_tb::Error>(())
/// ```
#[derive(Debug)]
pub struct Build {
    plan: Plan,
    folder: Folder,
    found: usize,
    memory: Option<u64>,
    cpu: Cpu,
}

impl Build {
    /// Finds the units of `plan` that the folder of tables `root` lacks. It writes nothing.
    pub fn new(mut plan: Plan, root: impl AsRef<Path>) -> Result<Self> {
        let folder = Folder::new(root.as_ref(), &plan.index)?;
        let is_built = |subspace| {
            let table = folder.table(&plan.index, subspace, plan.detail)?;
            Ok(table.is_some_and(|table| table.detail() == plan.detail))
        };
        let mut lacking = Vec::new();
        for unit in &plan.units {
            if unit
                .subspaces
                .iter()
                .map(|&subspace| is_built(subspace))
                .collect::<Result<Vec<_>>>()?
                .contains(&false)
            {
                lacking.push(unit.clone());
            }
        }
        let found = plan.units.len() - lacking.len();
        plan.units = lacking;
        Ok(Self { plan, folder, found, memory: None, cpu: Cpu::detect()? })
    }

    /// Checks every block of the plan's files, and gives the damaged files with their faults.
    /// Once they are removed, a build makes them anew.
    pub fn damaged(plan: &Plan, root: impl AsRef<Path>) -> Result<Vec<(PathBuf, String)>> {
        let folder = Folder::new(root.as_ref(), &plan.index)?;
        let mut damaged = Vec::new();
        for &subspace in plan.units.iter().flat_map(|unit| &unit.subspaces) {
            for detail in plan.detail.files() {
                let file = folder.file(Label::new(&plan.index, subspace, detail));
                match file.and_then(|file| file.map_or(Ok(()), |file| file.check())) {
                    Err(Error::Corrupt { path, reason }) => damaged.push((path, reason)),
                    other => other?,
                }
            }
        }
        Ok(damaged)
    }

    /// Bounds the memory. A unit whose distances pass 251 plies takes twice its share.
    #[must_use]
    pub fn with_memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Chooses the kernels, in place of [`Cpu::detect`].
    #[must_use]
    pub fn with_cpu(self, cpu: Cpu) -> Self {
        Self { cpu, ..self }
    }

    /// The units that are still to be built.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// The units of the first plan that the folder already had.
    pub fn found(&self) -> usize {
        self.found
    }

    /// The kernels that it runs.
    pub fn cpu(&self) -> Cpu {
        self.cpu
    }

    /// The folder of this rule set's files.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Refuses a build that lacks memory, disk or inputs. Gives the memory that it will use at most.
    pub fn check(&self) -> Result<u64> {
        let plan = &self.plan;
        let refuse = |what: &str, needed: u64, there: String| {
            let positions = counted(plan.entries(), "position");
            let hours = plan.time().as_secs_f64() / 3600.0;
            Err(Error::TooLarge(format!(
                "not enough {what}: the build needs {}, but {there}. It has {positions}, \
                 and would take {} of disk and {hours:.1} core-hours",
                size(needed),
                size(plan.disk()),
            )))
        };
        let needed = plan.memory();
        let available = available_memory();
        if needed > available {
            return refuse("memory", needed, format!("{} is available", size(available)));
        }
        if let Some(limit) = self.memory.filter(|&limit| needed > limit) {
            return refuse("memory", needed, format!("the limit is {}", size(limit)));
        }
        let (free, existing) = crate::store::disk::free_space(self.folder())?;
        if plan.disk() > free {
            let there = format!("{} has {} free", existing.display(), size(free));
            return refuse("disk", plan.disk(), there);
        }
        let planned: std::collections::HashSet<&Subspace> =
            plan.units.iter().flat_map(|unit| &unit.subspaces).collect();
        let inputs = plan
            .units
            .iter()
            .flat_map(|unit| &unit.inputs)
            .filter(|input| !planned.contains(input));
        let mut files = inputs
            .flat_map(|&input| plan.detail.files().map(move |d| self.folder.path_of(input, d)));
        if let Some(path) = files.find(|path| !path.exists()) {
            return Err(unit::unbuilt(&path));
        }
        let threads = rayon::current_num_threads() as u64;
        let usual = if plan.detail == Detail::Outcomes { OUTCOMES_MEMORY } else { DEFAULT_MEMORY };
        let wanted = self.memory.unwrap_or(usual * threads.div_ceil(8));
        Ok(wanted.min(available / 8 * 7).max(needed))
    }

    /// Builds all that is lacking.
    pub fn run(&self) -> Result<Report> {
        self.run_observed(&Job::new(), |_| {})
    }

    /// Like [`Build::run`], but tells of its progress, and ends soon after `stop` is set. A later
    /// build goes on from the units that were finished.
    pub fn run_observed(&self, stop: &Job, mut observe: impl FnMut(Event)) -> Result<Report> {
        let plan = &self.plan;
        let game = self.plan.game();
        // Leftovers go first, because they may be what fills the disk.
        clear_leftovers(&self.folder, game, plan.only)?;
        let memory = self.check()?;
        fs::create_dir_all(self.folder()).map_err(Error::io(self.folder()))?;
        // The pool must leave room for the retrograde queue, and for the file that is being read.
        let beside = plan.units.iter().map(|unit| unit.sheet_bytes / 7).max().unwrap_or(0);
        let budget = memory.saturating_sub(plan.shared_bytes() + beside);
        let solver = Solver::new(plan, &self.folder, self.cpu, budget, stop)?;
        solver.run(&plan.units, &mut observe)?;
        Ok(Report { peak_sheet_bytes: solver.pool.peak_bytes(), stages: solver.workers.times() })
    }
}
