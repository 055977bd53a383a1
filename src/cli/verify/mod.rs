//! `morris verify`

mod pack;
mod tables;

use std::path::{Path, PathBuf};

use crate::Job;
use crate::answers::Checks;
use crate::verify::{Event, Manifest, PackVerifier, Verifier};
use crate::{Error, Game, Subspace, folders};
use anyhow::{Context, Result, anyhow};
use serde::Serialize;

use self::tables::Finished;
use crate::cli::build::{pack_advice, parse_size};
use crate::cli::common::{Common, bad_input, note, read_text, say, say_json};
use crate::cli::files;
use crate::cli::interrupt::interruptible_job;
use crate::cli::progress::Progress;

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

pub fn run(common: &Common, args: Args) -> Result<()> {
    let game = common.game()?;
    let output = args.write_manifest.as_ref().map(files::output).transpose()?;
    let root = common.folder()?;
    let pack = pack_verifier(common, &game, &root, &args)?;
    let verifiers = verifiers(&game, &root, &args, pack.is_some())?;
    let foreign = folders::foreign_files(&game, &root)?;
    if !foreign.is_empty() {
        let paths = Vec::from_iter(foreign.iter().map(|path| path.display()));
        note(format_args!("No part of the tables, and not read: {}", list(&paths)));
    }
    // A sample has nothing to resume, so Ctrl-C ends it at once.
    let stop = if args.sample.is_some() { Job::new() } else { interruptible_job()? };
    if let Some(verifier) = pack.as_ref().filter(|_| verifiers.is_empty()) {
        let report = pack::check(common, verifier, &args, &stop)?;
        if common.json {
            say_json(&Checks::new(&report, report.faults.is_empty()))?;
        }
        return pack::verdict(common, &report);
    }

    let folder = Folder { common, args: &args, verifiers, pack, stop: &stop };
    let manifest = if let Some(count) = args.sample {
        folder.check(|verifier| tables::sample(common, &game, verifier, count, args.seed))?
    } else if args.quick {
        let known = if args.manifest.is_some() { None } else { Manifest::built_in(&game) };
        folder.check(|verifier| tables::quick(common, verifier, known.as_ref(), &stop))?
    } else {
        folder.check(|verifier| tables::every_entry(common, &game, verifier, &stop))?
    };
    if let Some((output, manifest)) = output.zip(manifest) {
        output.write(manifest.to_string())?;
    }
    Ok(())
}

fn pack_verifier(
    common: &Common,
    game: &Game,
    root: &Path,
    args: &Args,
) -> Result<Option<PackVerifier>> {
    if args.limited || !args.only.is_empty() {
        return Ok(None);
    }
    match PackVerifier::new(game, root) {
        Err(error @ Error::Corrupt { .. }) => Err(anyhow!("{error}; {}", pack_advice(common))),
        Ok(None) if args.against.is_some() => {
            Err(bad_input(format!("{} has no pack of these rules", root.display())))
        }
        verifier => Ok(verifier?),
    }
}

/// The ordinary tables come first. There are none at all only beside a pack.
fn verifiers(game: &Game, root: &Path, args: &Args, has_pack: bool) -> Result<Vec<Verifier>> {
    if args.manifest.is_some() || args.write_manifest.is_some() {
        // These are about the ordinary tables, so there must be some.
        Verifier::new(game, root)?;
    }
    let all = if args.limited {
        vec![Verifier::limited(game, root)?]
    } else if has_pack {
        Verifier::present(game, root)?
    } else {
        Verifier::all(game, root)?
    };
    let mut chosen = Vec::new();
    for mut verifier in all {
        verifier = verifier.with_resume(!args.restart);
        if let Some(bytes) = args.memory {
            verifier = verifier.with_memory(bytes);
        }
        if let Some(path) = args.manifest.as_ref().filter(|_| verifier.limit().is_none()) {
            let text = read_text(path, MANIFEST_BYTES)?;
            verifier =
                verifier.expecting(text.parse().with_context(|| path.display().to_string())?)?;
        }
        match if args.only.is_empty() { Ok(verifier) } else { verifier.only(&args.only) } {
            // Limit tables may cover less of the game than the others.
            Err(Error::Missing(_)) if !chosen.is_empty() => {}
            verifier => chosen.push(verifier?),
        }
    }
    Ok(chosen)
}

/// All that is to be checked in a folder that has tables.
struct Folder<'a> {
    common: &'a Common,
    args: &'a Args,
    verifiers: Vec<Verifier>,
    pack: Option<PackVerifier>,
    stop: &'a Job,
}

impl Folder<'_> {
    /// Runs a check with each verifier, and then the pack's, until one fails. Gives the manifest of
    /// the first.
    fn check<T: Serialize>(
        &self,
        check: impl Fn(&Verifier) -> Result<Finished<T>>,
    ) -> Result<Option<Manifest>> {
        let common = self.common;
        let announced = |verifier: &Verifier| {
            if let Some(limit) = verifier.limit().filter(|_| !common.json) {
                say(format!("The limit tables in {limit}:"))?;
            }
            check(verifier)
        };
        let Finished { answer, mut verdict } = announced(&self.verifiers[0])?;
        let mut checks = Checks::new(answer, verdict.is_ok());
        for verifier in &self.verifiers[1..] {
            let Some(limit) = verifier.limit().filter(|_| verdict.is_ok()) else { break };
            let later = announced(verifier)?;
            checks.add(limit, later.answer, later.verdict.is_ok());
            verdict = later.verdict.and(verdict);
        }
        if let Some(verifier) = self.pack.as_ref().filter(|_| verdict.is_ok()) {
            let report = pack::check(common, verifier, self.args, self.stop)?;
            verdict = pack::verdict(common, &report).and(verdict);
            checks.add_pack(report);
        }
        if common.json {
            say_json(&checks)?;
        }
        verdict
    }
}

fn watch(entries: u64) -> impl Fn(Event) {
    let progress = Progress::new(entries, "entries");
    move |event| match event {
        Event::Started(subspace) => progress.working_on(subspace),
        Event::Advanced(entries) => progress.advance(entries),
    }
}

fn list(items: &[impl ToString]) -> String {
    let names = Vec::from_iter(items.iter().take(LISTED).map(ToString::to_string)).join(" ");
    if items.len() > LISTED { names + " and more (--json lists all)" } else { names }
}
