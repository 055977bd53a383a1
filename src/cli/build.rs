//! `morris build`

use std::time::Duration;

use crate::Job;
use crate::answers::{BuildCost, Built};
use crate::folders::Repair;
use crate::probe::Detail;
use crate::solve::{Build, Event, Plan, Scope};
use crate::words::counted;
use crate::{Error, Game, Subspace};
use anyhow::{Result, anyhow};
use indicatif::{DecimalBytes, HumanBytes, HumanCount, HumanDuration};

use crate::cli::common::{Common, bad_input, note, say, say_json};
use crate::cli::interrupt::interruptible_job;
use crate::cli::progress::Progress;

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
    /// Check every block first, and write again the damaged files of all tables and of a pack
    #[arg(long)]
    repair: bool,
}

/// The options that choose a part of the game.
#[derive(clap::Args)]
pub struct Extent {
    /// Only the subspaces of one phase
    #[arg(long, value_enum, default_value = "all")]
    phase: Phase,
    /// Only subspaces with at most this many men in all, board plus hand
    #[arg(long, value_name = "N")]
    max_total: Option<usize>,
}

/// The options that choose what to build.
#[derive(clap::Args)]
pub struct Part {
    #[command(flatten)]
    pub extent: Extent,
    /// Outcomes only: quicker, and much smaller
    #[arg(long)]
    pub no_distances: bool,
    /// Insist on limit tables. They come with any move limit, as in --rule no-progress=100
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

impl Extent {
    pub fn scope(&self, only: Option<Subspace>) -> Scope {
        let mut scope = Scope::default();
        scope.moving_only = self.phase == Phase::Moving;
        scope.max_total = self.max_total;
        scope.only = only;
        scope
    }
}

impl Part {
    pub fn detail(&self) -> Detail {
        if self.no_distances { Detail::Outcomes } else { Detail::Distances }
    }

    /// The plan of the ordinary tables, and then that of any limit tables.
    pub fn plans(&self, game: &Game, only: Option<Subspace>) -> Result<Vec<Plan>> {
        let scope = self.extent.scope(only);
        if self.limited && game.rules().move_limits().is_none() {
            return Err(bad_input(
                "limit tables need a move limit: the rule no-progress or endgame-no-progress",
            ));
        }
        Ok(Plan::all(game, scope, self.detail())?)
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
    let plans = args.part.plans(&game, args.only)?;
    let advise = |error| explain_in(common, error);
    let bounded = |build: Build| match args.memory {
        Some(bytes) => build.with_memory(bytes),
        None => build,
    };
    let stop = interruptible_job()?;
    let mut answer = Built::default();
    let mut repair = None;
    if args.repair {
        let found = Repair::new(&game, &root, args.part.extent.scope(args.only), &stop)?;
        found.faults().iter().for_each(|fault| note(format_args!("damaged: {fault}")));
        if !args.dry_run {
            let mended = found.mend_tables(|build| run_one(&bounded(build), &stop, &mut answer));
            mended.map_err(|error| explain_end(common, error, &answer))?;
        }
        repair = Some(found);
    }
    let mut builds = Vec::new();
    for plan in plans {
        builds.push(bounded(Build::new(plan, &root).map_err(advise)?));
    }
    if args.dry_run {
        return dry_run(common, &builds);
    }

    for build in &builds {
        run_one(build, &stop, &mut answer).map_err(|error| explain_end(common, error, &answer))?;
    }
    if let Some(repair) = repair {
        repair.finish(&stop).map_err(|error| explain_end(common, error, &answer))?;
    }
    answer.set_start(&common.tables(&game)?)?;
    if common.json {
        return say_json(&answer);
    }
    let Built { built, skipped, bytes, seconds, start, .. } = answer;
    say(format!(
        "Built {} ({}) in {seconds:.1} s, and found {skipped} already there.",
        counted(built.len(), "work unit"),
        DecimalBytes(bytes)
    ))?;
    say(format!("start: {start}"))
}

fn run_one(build: &Build, stop: &Job, answer: &mut Built) -> crate::Result<()> {
    let plan = build.plan();
    note(format_args!(
        "{} of {} to build, {}, in {}",
        plan.units().len(),
        counted(plan.units().len() + build.found(), "work unit"),
        counted(plan.entries(), "position"),
        build.folder().display()
    ));
    crate::cli::allocator::return_freed_memory();
    // Units differ in their cost for each position, so the bar follows their estimated times.
    let per_second = plan.entries() as f64 / plan.time().as_secs_f64();
    let progress = Progress::new(plan.entries(), "positions");
    answer.run(build, stop, |event| match event {
        Event::Started(unit) => progress.working_on(unit.subspaces[0]),
        Event::Built(unit, _) | Event::Found(unit) => {
            progress.advance((unit.time.as_secs_f64() * per_second) as u64)
        }
    })
}

fn explain_end(common: &Common, error: Error, answer: &Built) -> anyhow::Error {
    match error {
        Error::Stopped => {
            let built = counted(answer.built.len(), "work unit");
            anyhow!("stopped after {built}; run the same command again to resume")
        }
        error => explain_size(common, error),
    }
}

/// Adds the options that make a build smaller to its refusal.
fn explain_size(common: &Common, error: Error) -> anyhow::Error {
    match error {
        Error::TooLarge(reason) => Error::TooLarge(format!(
            "{reason}; --max-total builds a part of the game, --no-distances needs less memory and disk, and --memory sets the limit"
        )).into(),
        error => explain_in(common, error),
    }
}

/// Adds the command that mends it to the error for a damaged file.
pub fn explain_in(common: &Common, error: Error) -> anyhow::Error {
    match error {
        Error::Corrupt { .. } => anyhow!("{error}; {}", repair_advice(common)),
        error => error.into(),
    }
}

/// The same for a file that may be in any folder.
pub fn explain(error: Error) -> anyhow::Error {
    match error {
        Error::Corrupt { .. } => anyhow!(
            "{error}; `morris build --repair`, with the variant, rules and folder of that file, rebuilds it"
        ),
        error => error.into(),
    }
}

pub fn repair_advice(common: &Common) -> String {
    format!("`{}` writes damaged and lost files again", command(common, &["build", "--repair"]))
}

pub fn pack_advice(common: &Common) -> String {
    format!(
        "{}. If the full tables are in another folder, `morris tables pack` from there is quicker",
        repair_advice(common)
    )
}

/// A command for the same variant, rules and folder as this one.
pub fn command(common: &Common, start: &[&str]) -> String {
    let mut words = [&["morris"], start].concat();
    if common.variant() != "standard" {
        words.extend(["--variant", common.variant()]);
    }
    for rule in &common.rules {
        words.extend(["--rule", rule]);
    }
    let folder = common.chosen_folder().map(|folder| folder.to_string_lossy());
    if let Some(folder) = &folder {
        words.extend(["--tables", folder]);
    }
    shlex::try_join(words.iter().copied()).unwrap_or_else(|_| words.join(" "))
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
    builds
        .iter()
        .try_for_each(|build| build.check().map(drop).map_err(|error| explain_size(common, error)))
}
