//! `morris build`

use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use indicatif::{DecimalBytes, HumanBytes, HumanCount, HumanDuration};
use morris_tb::answers::{BuildCost, Built};
use morris_tb::probe::Detail;
use morris_tb::solve::{Build, Event, Plan, Scope};
use morris_tb::words::counted;
use morris_tb::{Error, Game, Subspace};

use crate::common::{Common, note, say, say_json};
use crate::interrupt::interrupt_flag;
use crate::progress::Progress;

/// Solve the game, and write its tables. What is already built is skipped
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    part: Part,
    /// Only the work unit of this subspace, M-O-MH-OH, whose inputs must exist
    #[arg(long, value_name = "SUBSPACE")]
    only: Option<Subspace>,
    /// The most memory to use, as in 3GiB or 500M
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<u64>,
    /// Print the units, disk, memory and time, and build nothing
    #[arg(long)]
    dry_run: bool,
    /// Check every block first, and rebuild the damaged files
    #[arg(long)]
    repair: bool,
}

/// The options that choose what to build.
#[derive(clap::Args)]
pub struct Part {
    /// Only the subspaces of one phase
    #[arg(long, value_enum, default_value = "all")]
    phase: Phase,
    /// Only subspaces with at most this many men in all, board plus hand
    #[arg(long, value_name = "N")]
    max_total: Option<usize>,
    /// Outcomes only: quicker, and much smaller
    #[arg(long)]
    pub no_distances: bool,
    /// Also the tables of values under the move limit, as in --rule no-progress=100
    #[arg(long)]
    pub limited: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Phase {
    /// Placing and moving
    All,
    /// Empty hands
    Moving,
}

impl Part {
    pub fn scope(&self, only: Option<Subspace>) -> Scope {
        let mut scope = Scope::default();
        scope.moving_only = self.phase == Phase::Moving;
        scope.max_total = self.max_total;
        scope.only = only;
        scope
    }

    pub fn detail(&self) -> Detail {
        if self.no_distances { Detail::Outcomes } else { Detail::Distances }
    }

    /// The plan of the ordinary tables, and then that of any limit tables.
    pub fn plans(&self, game: &Game, only: Option<Subspace>) -> Result<Vec<Plan>> {
        let mut plans = vec![Plan::new(game, self.scope(only), self.detail())?];
        if self.limited {
            plans.push(Plan::limited(game, self.scope(only))?);
        }
        Ok(plans)
    }
}

/// A bare K, M, G or T is binary, as it is for other programs' memory options.
pub fn parse_size(text: &str) -> Result<u64, String> {
    let binary = if text.ends_with(['k', 'K', 'm', 'M', 'g', 'G', 't', 'T']) { "iB" } else { "" };
    parse_size::parse_size(format!("{text}{binary}"))
        .map_err(|_| "a size is like 3GiB or 500M".to_owned())
}

pub fn run(common: &Common, args: Args) -> Result<()> {
    let game = common.game()?;
    let root = common.folder()?;
    let mut builds = Vec::new();
    for plan in args.part.plans(&game, args.only)? {
        if args.repair {
            remove_damaged(&plan, &root, args.dry_run)?;
        }
        let build = Build::new(plan, &root).map_err(explain)?;
        builds.push(args.memory.into_iter().fold(build, Build::with_memory));
    }
    if args.dry_run {
        return dry_run(common, &builds);
    }

    let stop = interrupt_flag()?;
    let mut answer = Built::default();
    for build in &builds {
        run_one(build, &stop, &mut answer)?;
    }
    answer.set_start(&common.tables(&game)?)?;
    if common.json {
        return say_json(&answer);
    }
    let Built { built, skipped, bytes, seconds, start, limited_start, .. } = answer;
    say(format!(
        "Built {} ({}) in {seconds:.1} s, and found {skipped} already there.",
        counted(built.len(), "work unit"),
        DecimalBytes(bytes)
    ))?;
    say(format!("start: {start}"))?;
    limited_start
        .iter()
        .try_for_each(|start| say(format!("under the move limit: {}", start.word())))
}

fn remove_damaged(plan: &Plan, root: &Path, only_list: bool) -> Result<()> {
    for (path, fault) in Build::damaged(plan, root)? {
        note(format_args!("damaged: {}: {fault}", path.display()));
        if !only_list {
            std::fs::remove_file(&path).with_context(|| path.display().to_string())?;
        }
    }
    Ok(())
}

fn run_one(build: &Build, stop: &AtomicBool, answer: &mut Built) -> Result<()> {
    let plan = build.plan();
    note(format_args!(
        "{} of {} to build, {}, in {}",
        plan.units().len(),
        counted(plan.units().len() + build.found(), "work unit"),
        counted(plan.entries(), "position"),
        build.folder().display()
    ));
    crate::allocator::return_freed_memory();
    // Units differ in their cost for each position, so the bar follows their estimated times.
    let per_second = plan.entries() as f64 / plan.time().as_secs_f64();
    let progress = Progress::new(plan.entries(), "positions");
    let ended = answer.run(build, stop, |event| match event {
        Event::Started(unit) => progress.working_on(unit.subspaces[0]),
        Event::Built(unit, _) | Event::Found(unit) => {
            progress.advance((unit.time.as_secs_f64() * per_second) as u64)
        }
        _ => {}
    });
    match ended {
        Err(Error::Stopped) => {
            let built = counted(answer.built.len(), "work unit");
            bail!("stopped after {built}; run the same command again to resume")
        }
        ended => ended.map_err(explain_size),
    }
}

/// Adds the options that make a build smaller to its refusal.
fn explain_size(error: Error) -> anyhow::Error {
    match error {
        Error::TooLarge(reason) => Error::TooLarge(format!(
            "{reason}; --max-total builds a part of the game, --no-distances needs less memory and disk, and --memory sets the limit"
        )).into(),
        error => explain(error),
    }
}

pub fn explain(error: Error) -> anyhow::Error {
    match error {
        Error::Corrupt { .. } => {
            anyhow::anyhow!("{error}; `morris build --repair` rebuilds damaged files")
        }
        error => error.into(),
    }
}

fn dry_run(common: &Common, builds: &[Build]) -> Result<()> {
    let cost = BuildCost::new(builds);
    if common.json {
        say_json(&cost)?;
    } else {
        let time = HumanDuration(Duration::from_secs_f64(cost.seconds));
        let [least, most] = [cost.least_memory_bytes, cost.memory_bytes].map(HumanBytes);
        say(format!("units      {} to build, of {}", cost.units, cost.units + cost.skipped))?;
        say(format!("positions  {}", HumanCount(cost.positions)))?;
        say(format!("disk       about {}", DecimalBytes(cost.disk_bytes)))?;
        say(format!("memory     at least {least}, at most {most}"))?;
        say(format!("time       about {time} on {}", counted(cost.threads, "thread")))?;
    }
    builds.iter().try_for_each(|build| build.check().map(drop).map_err(explain_size))
}
