//! `morris verify`

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use morris_tb::answers::{Audited, Sampled, Verified, WrongValue};
use morris_tb::verify::{Event, Manifest, Verifier};
use morris_tb::words::{counted, grouped};
use morris_tb::{Error, Game, Subspace};

use crate::build::{explain, parse_size};
use crate::common::{Common, read_text, say, say_json};
use crate::files;
use crate::interrupt::interrupt_flag;
use crate::progress::Progress;

/// The most bytes in a manifest.
const MANIFEST_BYTES: u64 = 16 << 20;
/// The most names in a list for people.
const LISTED: usize = 24;

/// Check that every entry follows from its moves. An interrupted check resumes
#[derive(clap::Args)]
pub struct Args {
    /// Only check the checksums, compare with the manifest, and list what is missing
    #[arg(long, conflicts_with_all = ["sample", "restart", "memory"])]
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
    /// Check the tables that an unfinished run has passed, too
    #[arg(long)]
    restart: bool,
    /// The most memory for values, as in 3GiB or 500M
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<u64>,
    /// Compare with this manifest, and not the built-in one
    #[arg(long, value_name = "FILE", requires = "quick")]
    manifest: Option<PathBuf>,
    /// If the check passes, write the tables' content hashes to this file
    #[arg(long, value_name = "FILE")]
    write_manifest: Option<PathBuf>,
}

pub fn run(common: &Common, args: Args) -> Result<()> {
    let game = common.game()?;
    let output = args.write_manifest.as_ref().map(files::output).transpose()?;
    let mut verifier = Verifier::new(&game, common.folder()?)?.with_resume(!args.restart);
    if !args.only.is_empty() {
        verifier = verifier.only(&args.only)?;
    }
    if let Some(bytes) = args.memory {
        verifier = verifier.with_memory(bytes);
    }
    let manifest = match args.sample {
        Some(count) => return sample(common, &game, &verifier, count, args.seed),
        None if args.quick => quick(common, &game, &verifier, args.manifest.as_deref())?,
        None => every_entry(common, &game, &verifier)?,
    };
    Ok(output.map_or(Ok(()), |output| output.write(manifest.to_string()))?)
}

fn watch(entries: u64) -> impl Fn(Event) {
    let progress = Progress::new(entries, "entries");
    move |event| match event {
        Event::Started(subspace) => progress.working_on(subspace),
        Event::Advanced(entries) => progress.advance(entries),
        _ => {}
    }
}

fn every_entry(common: &Common, game: &Game, verifier: &Verifier) -> Result<Manifest> {
    let stop = interrupt_flag()?;
    let started = Instant::now();
    let report = match verifier.run_observed(&stop, watch(verifier.entries())) {
        Err(Error::Stopped) => bail!("stopped; run `morris verify` again to resume"),
        report => report.map_err(explain)?,
    };
    let answer = Verified::new(game, &report, started.elapsed());
    let seconds = answer.seconds;
    if common.json {
        say_json(&answer)?;
    } else if report.wrong.is_none() {
        let entries = counted(report.entries, "entry");
        let tables = counted(report.tables, "table");
        say(format!("All {entries} of {tables} follow from their moves ({seconds:.1} s)."))?;
        if report.resumed > 0 {
            let tables = counted(report.resumed, "table");
            say(format!("{tables} had passed in an earlier run; --restart checks all."))?;
        }
        if report.outcomes_only > 0 {
            say(format!(
                "In {} without distances the draws are proved, but a cycle of false wins and \
                 losses would pass.",
                counted(report.outcomes_only, "table")
            ))?;
        }
        say(match report.start {
            Some(value) if report.proved => format!("start: {value} is proved."),
            Some(value) => format!("start: {value} is consistent; only distances can prove it."),
            None => {
                "start: nothing is established, as the check did not cover the whole game.".into()
            }
        })?;
    }
    conclude(verifier, answer.wrong, &answer.unchecked)?;
    Ok(report.manifest)
}

fn sample(common: &Common, game: &Game, verifier: &Verifier, count: u64, seed: u64) -> Result<()> {
    let watch = watch(count.min(verifier.entries()));
    let sample = Sampled::new(game, &verifier.sample(count, seed, watch).map_err(explain)?);
    if common.json {
        say_json(&sample)?;
    } else if sample.wrong.is_none() {
        let entries = counted(sample.entries, "entry");
        say(format!("{entries}, drawn from {}, passed.", grouped(verifier.entries())))?;
        say("start: a sample establishes nothing; `morris verify` checks every entry.")?;
    }
    conclude(verifier, sample.wrong, &sample.unchecked)
}

fn quick(
    common: &Common,
    game: &Game,
    verifier: &Verifier,
    own: Option<&Path>,
) -> Result<Manifest> {
    let read = |path: &Path| {
        read_text(path, MANIFEST_BYTES)?.parse().with_context(|| path.display().to_string())
    };
    let manifest: Option<Manifest> =
        own.map(read).transpose()?.or_else(|| Manifest::built_in(game));
    let never = AtomicBool::new(false);
    let audit = verifier.quick(manifest.as_ref(), &never, watch(verifier.entries()))?;
    let answer = Audited::new(&audit, manifest.is_some());
    let Audited { differing, missing, damaged, .. } = &answer;
    if common.json {
        say_json(&answer)?;
    } else {
        say(format!("The checksums hold in {}.", counted(audit.intact.files(), "file")))?;
        let unlisted = audit.intact.files() - audit.matching - differing.len();
        let matching = counted(audit.matching, "file");
        say(match (&manifest, unlisted) {
            (None, _) => "There is no manifest for these rules.".to_owned(),
            (_, 0) => format!("The manifest matches {matching}."),
            _ => format!("The manifest matches {matching}, and lacks {unlisted}."),
        })?;
        say(match missing.len() {
            0 => "Nothing is missing.".to_owned(),
            count => format!(
                "The game has {} that the folder lacks: {}",
                counted(count, "file"),
                list(missing)
            ),
        })?;
    }
    let damaged = damaged.iter().map(|damaged| format!("{}: {}\n", damaged.file, damaged.fault));
    let differing = differing.iter().map(|file| format!("{file}: it differs from the manifest\n"));
    ensure!(
        audit.passed(),
        "the check failed\n{}`morris build --repair` rebuilds damaged files, and any that you delete",
        damaged.chain(differing).collect::<String>()
    );
    Ok(audit.intact)
}

fn conclude(verifier: &Verifier, wrong: Option<WrongValue>, unchecked: &[Subspace]) -> Result<()> {
    if let Some(WrongValue { position, subspace, stored, implied, .. }) = wrong {
        bail!(
            "{}: wrong value at {position}: the table says {stored}, but its moves give {implied}",
            verifier.folder().join(subspace.to_string()).display(),
        );
    }
    ensure!(
        unchecked.is_empty(),
        "{} cannot be checked in full, for lack of the files that moves lead to: {}. \
         `morris build` adds those",
        counted(unchecked.len(), "table"),
        list(unchecked)
    );
    Ok(())
}

fn list(items: &[impl ToString]) -> String {
    let names = Vec::from_iter(items.iter().take(LISTED).map(ToString::to_string)).join(" ");
    if items.len() > LISTED { names + " and more (--json lists all)" } else { names }
}
