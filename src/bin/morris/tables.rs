//! `morris tables`

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use indicatif::{DecimalBytes, HumanDuration};
use morris_tb::Error;
use morris_tb::folders::{self, Copied, Coverage, Exported, MalomExport, Packer};
use morris_tb::words::counted;
use serde_json::json;

use crate::build::{Part, explain};
use crate::common::{Common, bad_input, note, say, say_json};
use crate::interrupt::interrupt_flag;
use crate::progress::Progress;

/// List, copy, pack, export or trim a folder of tables
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Show the rule sets in the folder, with their coverage and size. This is the default
    List,
    /// Copy a part that works on its own, with a variant file and a manifest
    Copy(Target),
    /// Write the smallest files that give every outcome. An interrupted run resumes
    Pack {
        #[command(flatten)]
        target: Target,
        /// Print the cost, and write nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Write the tables in another program's format. An interrupted export resumes
    Export {
        /// The format
        #[arg(long, value_enum)]
        format: Format,
        #[command(flatten)]
        target: Target,
        /// Print the files' size, and write nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Delete the distances of these rules, after asking. The outcomes stay
    DropDistances {
        /// Do not ask
        #[arg(long)]
        yes: bool,
    },
}

#[derive(clap::Args)]
struct Target {
    /// The folder to write into
    #[arg(long, value_name = "DIR")]
    to: PathBuf,
    #[command(flatten)]
    part: Part,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// The perfect database of Malom and Sanmill
    Malom,
}

pub fn run(common: &Common, args: Args) -> Result<()> {
    let root = common.folder()?;
    match args.command.unwrap_or(Command::List) {
        Command::List => list(common, &root),
        Command::Copy(target) => copy(common, &root, &target),
        Command::Pack { target, dry_run } => pack(common, &root, &target, dry_run),
        Command::Export { format: Format::Malom, target, dry_run } => {
            export(common, &root, &target, dry_run)
        }
        Command::DropDistances { yes } => drop_distances(common, &root, yes),
    }
}

fn list(common: &Common, root: &Path) -> Result<()> {
    let rule_sets = folders::list(root)?;
    if rule_sets.is_empty() {
        note(format_args!("{} has no tables; `morris build` makes them.", root.display()));
    }
    if common.json {
        return say_json(&rule_sets);
    }
    let words = |Coverage { tables, with_distances, covers, .. }: &Coverage| {
        format!("{covers}: {}, {with_distances} with distances", counted(*tables, "table"))
    };
    for set in rule_sets {
        say(format!("{}, {}", set.name, DecimalBytes(set.bytes)))?;
        if !set.variants.is_empty() {
            say(format!("  variant {}", set.game()))?;
        }
        if set.coverage.tables > 0 {
            say(format!("  {}", words(&set.coverage)))?;
        }
        set.pack.iter().try_for_each(|covers| say(format!("  a pack: {covers}")))?;
        set.limits
            .iter()
            .try_for_each(|(name, coverage)| say(format!("  {name}, {}", words(coverage))))?;
    }
    Ok(())
}

fn explain_stop(error: Error) -> anyhow::Error {
    match error {
        Error::Stopped => anyhow!("stopped; run the same command again to resume"),
        error => explain(error),
    }
}

fn copy(common: &Common, root: &Path, Target { to, part }: &Target) -> Result<()> {
    let part =
        folders::Part::new(&common.game()?, root, part.scope(None), part.detail(), part.limited)
            .map_err(explain)?;
    let progress = Progress::new(part.bytes(), "bytes");
    let copied = part
        .copy(to, &*interrupt_flag()?, |bytes| progress.advance(bytes))
        .map_err(explain_stop)?;
    drop(progress);
    let Copied { folder, files, skipped, bytes, lacking, .. } = &copied;
    if *lacking > 0 {
        note(format_args!("The source lacks {} of that part.", counted(*lacking, "table")));
    }
    if common.json {
        return say_json(&copied);
    }
    say(format!(
        "Copied {} to {folder}, and found {skipped} already there: {} in all.",
        counted(*files, "file"),
        DecimalBytes(*bytes)
    ))
}

fn pack(common: &Common, root: &Path, Target { to, part }: &Target, dry_run: bool) -> Result<()> {
    if part.limited {
        return Err(bad_input("a pack has no values under a move limit"));
    }
    let packer = Packer::new(&common.game()?, root, part.scope(None), to).map_err(explain)?;
    let mut packed = packer.summary();
    let seconds = packed.cpu_seconds / rayon::current_num_threads() as f64;
    let cost = format!(
        "{} to write, {} already there: about {} in all, and {}.",
        counted(packed.files, "file"),
        packed.skipped,
        DecimalBytes(packed.bytes),
        HumanDuration(Duration::from_secs_f64(seconds))
    );
    if dry_run {
        return if common.json { say_json(&packed) } else { say(cost) };
    }
    note(cost);
    let progress = Progress::new(packed.entries, "entries");
    packed = packer
        .run(&*interrupt_flag()?, |entries| progress.advance(entries))
        .map_err(explain_stop)?;
    drop(progress);
    if common.json {
        return say_json(&packed);
    }
    say(format!("The pack in {} takes {}.", packed.folder, DecimalBytes(packed.bytes)))
}

fn export(common: &Common, root: &Path, Target { to, part }: &Target, dry_run: bool) -> Result<()> {
    if part.limited {
        return Err(bad_input("Malom's format has no values under a move limit"));
    }
    let export = MalomExport::new(&common.game()?, root, part.scope(None), part.detail(), to)?;
    let summary @ Exported { sectors, skipped, bytes, whole_game, fresh, .. } = export.summary();
    if fresh && !whole_game {
        note(
            "warning: never mix this part with the sectors that Sanmill or Malom ship, or they give wrong values. To add to those, export into their own folder",
        );
    }
    if part.no_distances {
        note(
            "warning: without distances every win counts as immediate, so a player may never finish one",
        );
    }
    if !dry_run {
        let progress = Progress::new(bytes, "bytes");
        export.run(&*interrupt_flag()?, |bytes| progress.advance(bytes)).map_err(explain_stop)?;
    }
    if common.json {
        return say_json(&summary);
    }
    let verb = if dry_run { "Would write" } else { "Wrote" };
    say(format!(
        "{verb} {} ({}), and found {skipped} already there.",
        counted(sectors, "sector"),
        DecimalBytes(bytes)
    ))
}

fn drop_distances(common: &Common, root: &Path, yes: bool) -> Result<()> {
    let files = folders::distance_files(&common.game()?, root)?;
    let bytes: u64 =
        files.iter().filter_map(|file| file.metadata().ok()).map(|file| file.len()).sum();
    let what = format!("{} of distances ({})", counted(files.len(), "file"), DecimalBytes(bytes));
    if !yes && !files.is_empty() {
        note(format_args!(
            "Delete {what} in {}? Only a build can bring them back. [y/N]",
            root.display()
        ));
        let mut answer = String::new();
        io::stdin().read_line(&mut answer)?;
        if !["y", "yes"].contains(&&*answer.trim().to_lowercase()) {
            bail!("nothing was deleted; --yes deletes without asking");
        }
    }
    files
        .iter()
        .try_for_each(|file| fs::remove_file(file).with_context(|| file.display().to_string()))?;
    if common.json {
        say(json!({ "files": files.len(), "bytes": bytes }))
    } else {
        say(format!("Deleted {what}."))
    }
}
