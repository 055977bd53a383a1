//! `morris verify`

use std::env;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use anyhow::{Context, Result, anyhow, bail, ensure};
use morris_tb::answers::{Audited, Checks, Sampled, Verified, WrongValue};
use morris_tb::verify::{Event, Manifest, PackVerifier, Verifier};
use morris_tb::words::{counted, grouped};
use morris_tb::{Error, Game, Subspace};
use serde::Serialize;

use crate::build::{explain, parse_size};
use crate::common::{Common, bad_input, data_tables, read_text, say, say_json};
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
    /// Only check the limit tables of the rules' move limit [default: all tables, of every limit]
    #[arg(long, conflicts_with_all = ["manifest", "write_manifest"])]
    limited: bool,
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
    /// Compare a pack with the full tables in this folder [default: MORRIS_TABLES, or your data directory]
    #[arg(long, value_name = "DIR", conflicts_with_all = ["quick", "only", "limited", "write_manifest"])]
    against: Option<PathBuf>,
}

pub fn run(common: &Common, args: Args) -> Result<()> {
    let game = common.game()?;
    let output = args.write_manifest.as_ref().map(files::output).transpose()?;
    let root = common.folder()?;
    let wants_tables =
        args.limited || output.is_some() || args.manifest.is_some() || !args.only.is_empty();
    match PackVerifier::new(&game, &root)? {
        Some(verifier) if args.against.is_some() || (!wants_tables && verifier.is_alone()?) => {
            return pack(common, &verifier, &args);
        }
        None if args.against.is_some() => {
            return Err(bad_input(format!(
                "{} has no finished pack of these rules",
                root.display()
            )));
        }
        _ => {}
    }
    let verifiers = verifiers(&game, &root, &args)?;
    let text = !common.json;
    let manifest = match args.sample {
        Some(count) => {
            each(common, &verifiers, |verifier| sample(text, &game, verifier, count, args.seed))?
        }
        None if args.quick => {
            let read = |path: &Path| {
                read_text(path, MANIFEST_BYTES)?.parse().with_context(|| path.display().to_string())
            };
            let manifest = args
                .manifest
                .as_deref()
                .map(read)
                .transpose()?
                .or_else(|| Manifest::built_in(&game));
            each(common, &verifiers, |verifier| quick(text, verifier, manifest.as_ref()))?
        }
        None => {
            let stop = interrupt_flag()?;
            each(common, &verifiers, |verifier| every_entry(text, &game, verifier, &stop))?
        }
    };
    Ok(output
        .zip(manifest)
        .map_or(Ok(()), |(output, manifest)| output.write(manifest.to_string()))?)
}

fn pack(common: &Common, verifier: &PackVerifier, args: &Args) -> Result<()> {
    let report = if args.quick {
        verifier.quick()?
    } else {
        // The variable may name the pack itself.
        let pack = common.folder()?;
        let usual = env::var_os("MORRIS_TABLES").map(PathBuf::from).filter(|usual| *usual != pack);
        let full = args.against.clone().or(usual).map_or_else(data_tables, Ok)?;
        let sample = (args.sample.unwrap_or(PackVerifier::USUAL_SAMPLE), args.seed);
        let watch = watch(verifier.entries());
        match verifier.compare(&full, args.sample.is_none(), sample, &*interrupt_flag()?, watch) {
            Err(Error::Missing(lack)) => {
                bail!("{lack}; --against names the full tables, and --quick needs only the pack")
            }
            report => report?,
        }
    };
    if common.json {
        say_json(&Checks::new(&report, report.faults.is_empty()))?;
    }
    let faults = report.faults.join("\n");
    ensure!(
        faults.is_empty(),
        "the check failed\n{faults}\n`morris tables pack` writes damaged and missing files again"
    );
    if !common.json {
        say(format!("The checksums hold in all {} of the pack.", counted(report.files, "file")))?;
        if !args.quick {
            let entries = grouped(report.entries);
            let sampled = grouped(report.sampled);
            say(format!(
                "{entries} stored entries and {sampled} random positions agree with the full tables."
            ))?;
        }
    }
    Ok(())
}

fn verifiers(game: &Game, root: &Path, args: &Args) -> Result<Vec<Verifier>> {
    let all = if args.limited {
        vec![Verifier::limited(game, root)?]
    } else {
        Verifier::all(game, root)?
    };
    let mut chosen = Vec::new();
    for verifier in all {
        let verifier = args
            .memory
            .into_iter()
            .fold(verifier.with_resume(!args.restart), Verifier::with_memory);
        match if args.only.is_empty() { Ok(verifier) } else { verifier.only(&args.only) } {
            // Limit tables may cover less of the game than the others.
            Err(Error::Missing(_)) if !chosen.is_empty() => {}
            verifier => chosen.push(verifier?),
        }
    }
    Ok(chosen)
}

/// A check that ran to its end.
struct Finished<T> {
    answer: T,
    /// The content hashes of the files, where it read them all, or else why it failed.
    verdict: Result<Option<Manifest>>,
}

/// Runs a check with each verifier until one fails. Gives the manifest of the first.
fn each<T: Serialize>(
    common: &Common,
    verifiers: &[Verifier],
    check: impl Fn(&Verifier) -> Result<Finished<T>>,
) -> Result<Option<Manifest>> {
    let Finished { answer, mut verdict } = check(&verifiers[0])?;
    let mut checks = Checks::new(answer, verdict.is_ok());
    for verifier in &verifiers[1..] {
        let Some(limit) = verifier.limit().filter(|_| verdict.is_ok()) else { break };
        if !common.json {
            say(format!("\nThe limit tables in {limit}:"))?;
        }
        let later = check(verifier)?;
        checks.add(limit, later.answer, later.verdict.is_ok());
        verdict = later.verdict.and(verdict);
    }
    if common.json {
        say_json(&checks)?;
    }
    verdict
}

fn watch(entries: u64) -> impl Fn(Event) {
    let progress = Progress::new(entries, "entries");
    move |event| match event {
        Event::Started(subspace) => progress.working_on(subspace),
        Event::Advanced(entries) => progress.advance(entries),
        _ => {}
    }
}

fn every_entry(
    text: bool,
    game: &Game,
    verifier: &Verifier,
    stop: &AtomicBool,
) -> Result<Finished<Verified>> {
    let started = Instant::now();
    let report = match verifier.run_observed(stop, watch(verifier.entries())) {
        Err(Error::Stopped) => bail!("stopped; run `morris verify` again to resume"),
        report => report.map_err(explain)?,
    };
    let answer = Verified::new(game, &report, started.elapsed());
    let seconds = answer.seconds;
    if text && report.wrong.is_none() {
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
    let verdict =
        conclude(verifier, &answer.wrong, &answer.unchecked).map(|()| Some(report.manifest));
    Ok(Finished { answer, verdict })
}

fn sample(
    text: bool,
    game: &Game,
    verifier: &Verifier,
    count: u64,
    seed: u64,
) -> Result<Finished<Sampled>> {
    let watch = watch(count.min(verifier.entries()));
    let sample = Sampled::new(game, &verifier.sample(count, seed, watch).map_err(explain)?);
    if text && sample.wrong.is_none() {
        let entries = counted(sample.entries, "entry");
        say(format!("{entries}, drawn from {}, passed.", grouped(verifier.entries())))?;
        say("start: a sample establishes nothing; `morris verify` checks every entry.")?;
    }
    let verdict = conclude(verifier, &sample.wrong, &sample.unchecked).map(|()| None);
    Ok(Finished { answer: sample, verdict })
}

fn quick(
    text: bool,
    verifier: &Verifier,
    manifest: Option<&Manifest>,
) -> Result<Finished<Audited>> {
    let manifest = manifest.filter(|_| verifier.limit().is_none());
    let never = AtomicBool::new(false);
    let audit = verifier.quick(manifest, &never, watch(verifier.entries()))?;
    let answer = Audited::new(&audit, manifest.is_some());
    let Audited { differing, missing, damaged, .. } = &answer;
    if text {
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
    let faults: String = damaged.chain(differing).collect();
    let flags = if verifier.limit().is_some() { "--repair --limited" } else { "--repair" };
    let verdict = match audit.passed() {
        true => Ok(Some(audit.intact)),
        false => Err(anyhow!(
            "the check failed\n{faults}`morris build {flags}` rebuilds damaged files, and any that you delete"
        )),
    };
    Ok(Finished { answer, verdict })
}

fn conclude(verifier: &Verifier, wrong: &Option<WrongValue>, unchecked: &[Subspace]) -> Result<()> {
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
