//! `morris build`

mod advice;
mod options;

use std::time::Duration;

use anyhow::{Result, anyhow};
use indicatif::{DecimalBytes, HumanBytes, HumanCount, HumanDuration};

use crate::cli::common::{Common, note, say, say_json};
use crate::cli::progress::Display;
use crate::solve::{Build, BuildCost, Built};
use crate::verify::Repair;
use crate::words::counted;
use crate::{Error, Subspace};

pub use self::advice::{build_command, explain, explain_in, pack_advice, repair_advice};
pub use self::options::{Extent, Selection, parse_size};

/// Solve the game, and write its tables. What is already built is skipped
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    part: Selection,
    /// Only the work unit of this subspace, M-O-MH-OH, whose inputs must exist
    #[arg(long, value_name = "SUBSPACE")]
    only: Option<Subspace>,
    /// The most memory to use, as in 3GiB or 500M [default: up to half of what is available]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<u64>,
    /// Print the units, disk, memory and time, and build nothing
    #[arg(long)]
    dry_run: bool,
    /// Check every block first, and write again the damaged files of all tables and of a pack
    #[arg(long)]
    repair: bool,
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
    let display = Display::interruptible()?;
    let mut answer = Built::default();
    let mut repair = None;
    if args.repair {
        let found = Repair::new(&game, &root, args.part.extent.scope(args.only), &display.job)?;
        display.clear();
        for fault in found.faults() {
            note(format_args!("damaged: {fault}"));
        }
        if !args.dry_run {
            let mended = found.mend_tables(|build| run_one(&bounded(build), &display, &mut answer));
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
    check_all(common, &builds)?;

    for build in &builds {
        run_one(build, &display, &mut answer)
            .map_err(|error| explain_end(common, error, &answer))?;
    }
    if let Some(repair) = repair {
        repair.finish(&display.job).map_err(|error| explain_end(common, error, &answer))?;
    }
    display.clear();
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

fn run_one(build: &Build, display: &Display, answer: &mut Built) -> crate::Result<()> {
    let plan = build.plan();
    note(format_args!(
        "{} of {} to build, {}, in {}",
        plan.units().len(),
        counted(plan.units().len() + build.found(), "work unit"),
        counted(plan.entries(), "position"),
        build.folder().display()
    ));
    let ended = build.add_to(answer, &display.job, &|memory| {
        if !plan.units().is_empty() {
            note(format_args!(
                "using up to {} of memory; --memory changes that",
                HumanBytes(memory)
            ));
        }
    });
    display.clear();
    ended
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

fn dry_run(common: &Common, builds: &[Build]) -> Result<()> {
    let cost = BuildCost::new(builds);
    if common.json {
        say_json(&cost)?;
    } else {
        let time = HumanDuration(Duration::from_secs_f64(cost.seconds));
        let least = HumanBytes(cost.least_memory_bytes);
        let most = HumanBytes(cost.memory_bytes);
        say(format!("units      {} to build, of {}", cost.units, cost.units + cost.skipped))?;
        say(format!("positions  {}", HumanCount(cost.positions)))?;
        say(format!("disk       about {}", DecimalBytes(cost.disk_bytes)))?;
        say(format!("memory     at least {least}, at most {most}"))?;
        say(format!("time       about {time} on {}", counted(cost.threads, "thread")))?;
    }
    check_all(common, builds)
}

/// Limit tables are built last, and their refusal should not have to wait for the others.
fn check_all(common: &Common, builds: &[Build]) -> Result<()> {
    for build in builds {
        build.check().map_err(|error| explain_size(common, error))?;
    }
    Ok(())
}
