//! `morris verify`

mod pack;
mod tables;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};

use crate::cli::build::{pack_advice, parse_size};
use crate::cli::common::{Common, note, read_text, say, say_json};
use crate::cli::files;
use crate::cli::progress::Display;
use crate::verify::{Checks, Depth, Finding, FolderOptions, FolderVerifier, Manifest, Verifier};
use crate::{Error, Game, Subspace, export};

/// The most bytes in a manifest.
const MANIFEST_BYTES: u64 = 16 << 20;
/// The most names in a list for people.
const LISTED: usize = 24;

/// Check that every entry follows from its moves, in all tables and any pack. An interrupted check resumes
#[derive(clap::Args)]
pub struct Args {
    /// Only check the checksums, compare with the manifest, and list what is missing
    #[arg(long, conflicts_with_all = ["sample", "seed", "restart", "memory"])]
    quick: bool,
    /// Only check this many random entries
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..),
        conflicts_with_all = ["restart", "memory", "write_manifest"])]
    sample: Option<u64>,
    /// The seed of the sample
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Only check the table of this subspace, M-O-MH-OH; may be repeated
    #[arg(long, value_name = "SUBSPACE")]
    only: Vec<Subspace>,
    /// Only check the limit tables of the rules' move limit [default: all tables, of every limit]
    #[arg(long, conflicts_with_all = ["manifest", "write_manifest"])]
    limited: bool,
    /// Check the tables that an unfinished run has passed, too
    #[arg(long)]
    restart: bool,
    /// The most memory for values, as in 3GiB or 500M
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<u64>,
    /// Compare with this manifest, and not the built-in one. Each file that it lists must be there
    #[arg(long, value_name = "FILE", requires = "quick")]
    manifest: Option<PathBuf>,
    /// If the check passes, write the tables' content hashes to this file
    #[arg(long, value_name = "FILE")]
    write_manifest: Option<PathBuf>,
    /// Compare a pack with the full tables in this folder [default: its own, MORRIS_TABLES, or your data directory]
    #[arg(long, value_name = "DIR", conflicts_with_all = ["quick", "only", "limited", "write_manifest"])]
    against: Option<PathBuf>,
}

impl Args {
    fn depth(&self) -> Depth {
        match self.sample {
            Some(count) => Depth::Sample(count),
            None if self.quick => Depth::Checksums,
            None => Depth::EveryEntry,
        }
    }

    fn options(&self) -> Result<FolderOptions> {
        Ok(FolderOptions {
            only: self.only.clone(),
            limited: self.limited,
            restart: self.restart,
            memory: self.memory,
            manifest: self.manifest.as_deref().map(read_manifest).transpose()?,
            against: self.against.clone(),
            seed: self.seed,
        })
    }
}

fn read_manifest(path: &Path) -> Result<Manifest> {
    read_text(path, MANIFEST_BYTES)?.parse().with_context(|| path.display().to_string())
}

pub fn run(common: &Common, args: Args) -> Result<()> {
    let game = common.game()?;
    let output = args.write_manifest.as_ref().map(files::output).transpose()?;
    let root = common.folder()?;
    let folder = match FolderVerifier::new(&game, &root, args.options()?) {
        // So far only the index of a pack has been read.
        Err(error @ Error::Corrupt { .. }) => {
            return Err(anyhow!("{error}; {}", pack_advice(common)));
        }
        folder => folder?,
    };
    if output.is_some() {
        // A manifest is about the ordinary tables, so there must be some.
        Verifier::new(&game, &root)?;
    }
    let foreign = export::foreign_files(&game, &root)?;
    if !foreign.is_empty() {
        let paths = Vec::from_iter(foreign.iter().map(|path| path.display()));
        note(format_args!("No part of the tables, and not read: {}", list(&paths)));
    }
    // A sample has nothing to resume, so Ctrl-C ends it at once.
    let display = if args.sample.is_some() { Display::new() } else { Display::interruptible()? };
    let run = Run { common, args: &args, game: &game, display };
    if !folder.has_tables()
        && let Some(pack) = folder.pack()
    {
        let checks = Checks::new(run.pack(pack)?);
        if common.json {
            say_json(&checks)?;
        }
        return run.judge_pack(&checks.first);
    }

    let hashes = match args.depth() {
        Depth::Sample(count) => {
            run.all(&folder, |verifier| run.sample(verifier, count))?;
            return Ok(());
        }
        Depth::Checksums => run.all(&folder, |verifier| run.quick(verifier))?.hashes,
        Depth::EveryEntry => run.all(&folder, |verifier| run.every_entry(verifier))?.hashes,
    };
    if let Some(output) = output {
        output.write(hashes.to_string())?;
    }
    Ok(())
}

/// One run of the command. It tells of each check as that ends.
struct Run<'a> {
    common: &'a Common,
    args: &'a Args,
    game: &'a Game,
    display: Display,
}

/// A check of tables that ran to its end.
struct Finished<T> {
    finding: T,
    /// Why it failed, with advice.
    failure: Option<anyhow::Error>,
}

impl Run<'_> {
    /// Makes all the folder's checks, and fails if one does. Gives what the first found.
    fn all<T: Finding>(
        &self,
        folder: &FolderVerifier,
        check: impl Fn(&Verifier) -> Result<Finished<T>>,
    ) -> Result<T> {
        let mut failure = None;
        let check_tables = |verifier: &Verifier| {
            if !self.common.json
                && let Some(limit) = verifier.limit()
            {
                say(format!("The limit tables in {limit}:"))?;
            }
            let finished = check(verifier)?;
            failure = finished.failure;
            Ok(finished.finding)
        };
        let checks = folder.in_turn(check_tables, |pack| self.pack(pack))?;
        if self.common.json {
            say_json(&checks)?;
        }
        if let Some(failure) = failure {
            return Err(failure);
        }
        if let Some(report) = &checks.pack {
            self.judge_pack(report)?;
        }
        Ok(checks.first)
    }
}

fn list(items: &[impl ToString]) -> String {
    let names = Vec::from_iter(items.iter().take(LISTED).map(ToString::to_string)).join(" ");
    if items.len() > LISTED { names + " and more (--json lists all)" } else { names }
}
