//! `morris tables`

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use indicatif::{DecimalBytes, HumanDuration};
use serde_json::json;

use crate::Error;
use crate::cli::build::{Extent, Selection, build_command, explain, explain_in};
use crate::cli::common::{Common, note, say, say_json};
use crate::cli::files;
use crate::cli::progress::Display;
use crate::export::{
    self as folders, Copied, Coverage, Distances, Exported, MalomExport, Packer, Program,
};
use crate::words::{counted, size};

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
    Copy {
        /// The folder to write into
        #[arg(long, value_name = "DIR")]
        to: PathBuf,
        #[command(flatten)]
        part: Selection,
    },
    /// Write the smallest files that give every outcome and wait. An interrupted run resumes
    Pack {
        #[command(flatten)]
        target: Target,
        /// Print the cost, and write nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Write the tables in another program's format. An interrupted export resumes
    Export {
        /// The program that will read the files. They get its rules
        #[arg(long, value_enum)]
        format: Format,
        #[command(flatten)]
        target: Target,
        /// Print the files' size, and write nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Delete the distances of these rules, after asking. The outcomes, limit tables and pack stay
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
    extent: Extent,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Malom's perfect database
    Malom,
    /// Sanmill's, which has other rules for lasker and twelve
    Sanmill,
}

pub fn run(common: &Common, args: Args) -> Result<()> {
    let root = common.folder()?;
    match args.command.unwrap_or(Command::List) {
        Command::List => list(common, &root),
        Command::Copy { to, part } => copy(common, &root, &to, &part),
        Command::Pack { target, dry_run } => pack(common, &root, &target, dry_run),
        Command::Export { format, target, dry_run } => {
            export(common, &root, format, &target, dry_run)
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
    let from_start = |starts: &[String]| {
        if starts.is_empty() {
            String::new()
        } else {
            format!("; from the start of {}", starts.join(" and "))
        }
    };
    let words = |Coverage { tables, with_distances, covers, starts, .. }: &Coverage| {
        let tables = counted(*tables, "table");
        format!("{covers}: {tables}, {with_distances} with distances{}", from_start(starts))
    };
    for set in rule_sets {
        say(format!("{}, {}", set.name, DecimalBytes(set.bytes)))?;
        if !set.variants.is_empty() {
            say(format!("  variant {}", set.game()))?;
        }
        if set.coverage.tables > 0 {
            say(format!("  {}", words(&set.coverage)))?;
        }
        if let Some(covers) = &set.pack {
            say(format!("  a pack: {covers}{}", from_start(&set.pack_starts)))?;
        }
        if let Some(fault) = &set.pack_fault {
            say(format!("  the pack is {fault}"))?;
        }
        for (name, coverage) in &set.limits {
            say(format!("  {name}, {}", words(coverage)))?;
        }
        for (name, limited) in &set.limit_packs {
            if let Some(covers) = &limited.pack {
                say(format!("  {name}, a pack: {covers}{}", from_start(&limited.pack_starts)))?;
            }
            if let Some(fault) = &limited.pack_fault {
                say(format!("  {name}, the pack is {fault}"))?;
            }
        }
        if !set.foreign.is_empty() {
            say(format!("  no part of the tables: {}", set.foreign.join(", ")))?;
        }
    }
    Ok(())
}

fn explain_stop(error: Error) -> anyhow::Error {
    match error {
        Error::Stopped => anyhow!("stopped; run the same command again to resume"),
        error => explain(error),
    }
}

fn copy(common: &Common, root: &Path, to: &Path, part: &Selection) -> Result<()> {
    let game = common.game()?;
    files::reserve(&folders::variant_file(&game, to)?)?;
    let part =
        folders::Part::new(&game, root, part.extent.scope(None), part.detail(), part.limited)
            .map_err(|error| explain_in(common, error))?;
    let display = Display::interruptible()?;
    let copied = part.copy(to, &display.job).map_err(explain_stop)?;
    display.clear();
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

fn pack(common: &Common, root: &Path, Target { to, extent }: &Target, dry_run: bool) -> Result<()> {
    let game = common.game()?;
    files::reserve(&folders::variant_file(&game, to)?)?;
    let packer = Packer::new(&game, root, extent.scope(None), to)
        .map_err(|error| explain_in(common, error))?;
    let mut packed = packer.summary();
    let seconds = packed.cpu_seconds / rayon::current_num_threads() as f64;
    let cost = format!(
        "{} to write, and {} to compare with the tables: about {} in all, {} of memory, and {}.",
        counted(packed.files, "file"),
        packed.skipped,
        DecimalBytes(packed.bytes),
        size(packed.memory),
        HumanDuration(Duration::from_secs_f64(seconds))
    );
    if dry_run {
        return if common.json { say_json(&packed) } else { say(cost) };
    }
    note(cost);
    let display = Display::interruptible()?;
    packed = packer.run(&display.job).map_err(explain_stop)?;
    display.clear();
    if common.json {
        return say_json(&packed);
    }
    say(format!(
        "Wrote {}. The pack in {} takes {}.",
        counted(packed.files, "file"),
        packed.folder,
        DecimalBytes(packed.bytes)
    ))
}

fn export(
    common: &Common,
    root: &Path,
    format: Format,
    target: &Target,
    dry_run: bool,
) -> Result<()> {
    let program = match format {
        Format::Malom => Program::Malom,
        Format::Sanmill => Program::Sanmill,
    };
    let game = common.game()?;
    let export = MalomExport::new(&game, root, target.extent.scope(None), program, &target.to)?;
    // Sanmill's rules may need other tables than those of the command line's.
    let mut build = build_command(common, &[]);
    if let Some(rule) = export.added_rule(&game) {
        build += &format!(" --rule {rule}");
    }
    let summary = if dry_run {
        export.summary()
    } else {
        let display = Display::interruptible()?;
        match export.run(&display.job) {
            Err(Error::Missing(lack)) => bail!("{lack}. `{build}` makes the tables"),
            summary => summary.map_err(explain_stop)?,
        }
    };
    if common.json {
        return say_json(&summary);
    }
    let Exported { sectors, skipped, bytes, .. } = summary;
    let new = format!("{} ({})", counted(sectors, "sector"), DecimalBytes(bytes));
    say(if dry_run {
        format!("Would write {new}, and compare {skipped} with the tables.")
    } else {
        format!("Wrote {new}, and found {skipped} already there.")
    })
}

fn drop_distances(common: &Common, root: &Path, yes: bool) -> Result<()> {
    let advise = |error| explain_in(common, error);
    let distances = Distances::new(&common.game()?, root).map_err(advise)?;
    let files = distances.files();
    let bytes = distances.bytes();
    let what = format!("{} of distances ({})", counted(files, "file"), DecimalBytes(bytes));
    if !yes && files > 0 {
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
    distances.delete().map_err(advise)?;
    if common.json {
        say(json!({ "files": files, "bytes": bytes }))
    } else {
        say(format!("Deleted {what}."))
    }
}
