//! A build: the units of a plan that a folder lacks, and the means to solve them.

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::time::Instant;

use morris_tb_core::internal::Cpu;

use super::order;
use super::plan::{Plan, Unit};
use super::reports::Built;
use super::runtime::lock::clear_leftovers;
use super::solver::schedule::{SMALL_BYTES_A_THREAD, UnitEnd};
use super::solver::{Solver, unbuilt};
use crate::game::Subspace;
use crate::memory::available_memory;
use crate::store::Folder;
use crate::words::{counted, size};
use crate::{Error, Job, Result, Tables};

/// Builds tables, on as many threads of its own as the current rayon pool has.
///
/// ```
/// use morris_tb::{Game, Job, Tables, Value, probe::Detail, solve::{Build, Plan, Scope}};
///
/// let game = Game::named("three")?;
/// let folder = tempfile::tempdir().unwrap();
/// let plan = Plan::new(&game, Scope::default(), Detail::Distances)?;
/// Build::new(plan, folder.path())?.run(&Job::new())?;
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
        let is_built = |subspace| -> Result<bool> {
            let table = folder.table(&plan.index, subspace, plan.detail)?;
            Ok(table.is_some_and(|table| table.detail() == plan.detail))
        };
        let mut lacking = Vec::new();
        for unit in &plan.units {
            let mut is_whole = true;
            for &subspace in &unit.subspaces {
                is_whole &= is_built(subspace)?;
            }
            if !is_whole {
                lacking.push(unit.clone());
            }
        }
        let found = plan.units.len() - lacking.len();
        plan.units = lacking;
        Ok(Self { plan, folder, found, memory: None, cpu: Cpu::detect()? })
    }

    /// Bounds the memory, which by default is up to half of what is available. A unit whose
    /// distances pass 251 plies takes twice its share.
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
        self.check_needs()?;
        Ok(self.budget().0)
    }

    fn check_needs(&self) -> Result<()> {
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
        if let Some(limit) = self.memory
            && needed > limit
        {
            return refuse("memory", needed, format!("the limit is {}", size(limit)));
        }
        let (free, existing) = crate::store::disk::free_space(self.folder())?;
        if plan.disk() > free {
            let there = format!("{} has {} free", existing.display(), size(free));
            return refuse("disk", plan.disk(), there);
        }
        let planned: HashSet<&Subspace> =
            plan.units.iter().flat_map(|unit| &unit.subspaces).collect();
        let inputs = plan
            .units
            .iter()
            .flat_map(|unit| &unit.inputs)
            .filter(|input| !planned.contains(input));
        let mut files = inputs
            .flat_map(|&input| plan.detail.files().map(move |d| self.folder.path_of(input, d)));
        if let Some(path) = files.find(|path| !path.exists()) {
            return Err(unbuilt(&path));
        }
        Ok(())
    }

    /// The memory to use at most, and the order of the units that suits it.
    fn budget(&self) -> (u64, Vec<Unit>) {
        let plan = &self.plan;
        let available = available_memory();
        let by_totals = order::by_totals(plan);
        let useful = order::useful_memory(plan, &by_totals);
        let for_small_units = 2 * SMALL_BYTES_A_THREAD * rayon::current_num_threads() as u64;
        let wanted = self.memory.unwrap_or((useful + for_small_units).min(available / 2));
        let memory = wanted.min(available / 8 * 7).max(plan.memory());
        // With less than this, going by layers loads fewer sheets.
        let enough = useful / 3 * 2;
        (memory, if memory >= enough { by_totals } else { plan.units.clone() })
    }

    /// Builds all that is lacking. If the job is stopped, a later build goes on from the units that
    /// were finished. Its progress is in positions.
    pub fn run(&self, job: &Job) -> Result<Built> {
        Self::run_all(std::slice::from_ref(self), job)
    }

    /// Runs builds of one game and folder in turn, as one stage of the job.
    pub fn run_all(builds: &[Self], job: &Job) -> Result<Built> {
        let pace = Pace::begin(builds, job);
        let mut built = Built::default();
        for build in builds {
            build.solve(&pace, &mut built, &|_| ())?;
        }
        if let Some(last) = builds.last() {
            built.set_start(&Tables::open(last.plan.game(), last.folder.root())?)?;
        }
        Ok(built)
    }

    /// Adds what it does to `built`, for a caller that wants to know that even after a failure.
    /// `announce` gets the memory that it will use at most.
    #[cfg(feature = "cli")]
    pub(crate) fn add_to(
        &self,
        built: &mut Built,
        job: &Job,
        announce: &dyn Fn(u64),
    ) -> Result<()> {
        self.solve(&Pace::begin(std::slice::from_ref(self), job), built, announce)
    }

    fn solve(&self, pace: &Pace, built: &mut Built, announce: &dyn Fn(u64)) -> Result<()> {
        let started = Instant::now();
        let _frees = crate::allocator::PromptFrees::begin();
        built.cpu = self.cpu.to_string();
        built.skipped += self.found;
        let plan = &self.plan;
        let game = self.plan.game();
        // Leftovers go first, because they may be what fills the disk.
        clear_leftovers(&self.folder, game, plan.only)?;
        self.check_needs()?;
        let (memory, units) = self.budget();
        announce(memory);
        fs::create_dir_all(self.folder()).map_err(Error::io(self.folder()))?;
        // The pool must leave room for the retrograde queue, and for the file that is being read.
        let beside = plan.units.iter().map(|unit| unit.sheet_bytes / 7).max().unwrap_or(0);
        let budget = memory.saturating_sub(plan.shared_bytes() + beside);
        let solver = Solver::new(plan, &units, &self.folder, self.cpu, budget, pace.job)?;
        solver.run(&units, &mut |unit, ending| {
            match ending {
                UnitEnd::Written { bytes } => {
                    built.built.push(unit.subspaces[0]);
                    built.bytes += bytes;
                }
                UnitEnd::BuiltElsewhere => built.skipped += 1,
            }
            pace.advance(unit);
        })?;
        built.seconds += started.elapsed().as_secs_f64();
        built.peak_sheet_bytes = built.peak_sheet_bytes.max(solver.pool.peak_bytes());
        for (stage, time) in solver.workers.times() {
            built.add_time(stage, time);
        }
        Ok(())
    }
}

/// Reports progress. Units differ in their cost for each position, so each counts for the share of
/// all positions that it has of the estimated time.
struct Pace<'a> {
    job: &'a Job,
    positions_a_second: f64,
}

impl<'a> Pace<'a> {
    fn begin(builds: &[Build], job: &'a Job) -> Self {
        let positions = builds.iter().map(|build| build.plan.entries()).sum();
        let units = builds.iter().flat_map(|build| &build.plan.units);
        let seconds: f64 = units.map(|unit| unit.time.as_secs_f64()).sum();
        job.begin(positions, "positions");
        Self { job, positions_a_second: positions as f64 / seconds }
    }

    fn advance(&self, unit: &Unit) {
        self.job.advance((unit.time.as_secs_f64() * self.positions_a_second) as u64);
    }
}
