//! The three checks of the ordinary tables, or of one limit's.

use std::path::PathBuf;
use std::time::Instant;

use crate::Job;
use crate::answers::{Audited, Sampled, Verified, WrongValue};
use crate::verify::{Manifest, Verifier};
use crate::words::{counted, grouped};
use crate::{Error, Game, Subspace};
use anyhow::{Result, anyhow, bail, ensure};

use super::{list, watch};
use crate::cli::build::{command, explain_in, repair_advice};
use crate::cli::common::{Common, say};

/// A check that ran to its end.
pub struct Finished<T> {
    pub answer: T,
    /// The content hashes of the files, where it read them all, or else why it failed.
    pub verdict: Result<Option<Manifest>>,
}

pub fn every_entry(
    common: &Common,
    game: &Game,
    verifier: &Verifier,
    stop: &Job,
) -> Result<Finished<Verified>> {
    let started = Instant::now();
    let report = match verifier.run_observed(stop, watch(verifier.entries())) {
        Err(Error::Stopped) => bail!("stopped; run `morris verify` again to resume"),
        report => report.map_err(|error| explain_in(common, error))?,
    };
    let answer = Verified::new(game, &report, started.elapsed());
    let seconds = answer.seconds;
    if !common.json && report.wrong.is_none() {
        let entries = counted(report.entries, "entry");
        let tables = counted(report.tables, "table");
        say(format!("All {entries} of {tables} follow from their moves ({seconds:.1} s)."))?;
        if report.resumed > 0 {
            let tables = counted(report.resumed, "table");
            say(format!("{tables} had passed in your earlier run, and are unchanged."))?;
        }
        if report.outcomes_only > 0 {
            say(format!(
                "In {} without distances the draws are proved, but a cycle of false wins and \
                 losses would pass.",
                counted(report.outcomes_only, "table")
            ))?;
        }
        let is_unlimited = game.rules().move_limits().is_some() && verifier.limit().is_none();
        let start = if is_unlimited { "start without the move limit" } else { "start" };
        say(match report.start {
            Some(value) if report.proved => format!("{start}: {value} is proved."),
            Some(value) => format!("{start}: {value} is consistent; only distances can prove it."),
            None => {
                "start: nothing is established, as the check did not cover the whole game.".into()
            }
        })?;
    }
    let verdict = conclude(common, verifier, &answer.wrong, &answer.lost, &answer.unchecked)
        .map(|()| Some(report.manifest));
    Ok(Finished { answer, verdict })
}

pub fn sample(
    common: &Common,
    game: &Game,
    verifier: &Verifier,
    count: u64,
    seed: u64,
) -> Result<Finished<Sampled>> {
    let watch = watch(count.min(verifier.entries()));
    let sample = Sampled::new(
        game,
        &verifier.sample(count, seed, watch).map_err(|error| explain_in(common, error))?,
    );
    if !common.json && sample.wrong.is_none() {
        let entries = counted(sample.entries, "entry");
        say(format!("{entries}, drawn from {}, passed.", grouped(verifier.entries())))?;
        say("start: a sample establishes nothing; `morris verify` checks every entry.")?;
    }
    let verdict =
        conclude(common, verifier, &sample.wrong, &sample.lost, &sample.unchecked).map(|()| None);
    Ok(Finished { answer: sample, verdict })
}

pub fn quick(
    common: &Common,
    verifier: &Verifier,
    known: Option<&Manifest>,
    stop: &Job,
) -> Result<Finished<Audited>> {
    let audit = verifier.quick(known, stop, watch(verifier.entries()))?;
    let answer = Audited::new(&audit);
    let Audited { differing, missing, .. } = &answer;
    if !common.json {
        say(format!("The checksums hold in {}.", counted(audit.intact.files(), "file")))?;
        let unlisted = audit.intact.files() - audit.matching - differing.len();
        let matching = counted(audit.matching, "file");
        say(match (audit.has_manifest, unlisted) {
            (false, _) => "There is no manifest for these tables.".to_owned(),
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
    let line = |(path, fault): (PathBuf, String)| format!("{}: {fault}\n", path.display());
    let faults: String = audit.faults().into_iter().map(line).collect();
    let verdict = if audit.passed() {
        Ok(Some(audit.intact))
    } else {
        Err(anyhow!("the check failed\n{faults}{}", repair_advice(common)))
    };
    Ok(Finished { answer, verdict })
}

fn conclude(
    common: &Common,
    verifier: &Verifier,
    wrong: &Option<WrongValue>,
    lost: &[String],
    unchecked: &[Subspace],
) -> Result<()> {
    if let Some(WrongValue { position, subspace, stored, implied, .. }) = wrong {
        bail!(
            "{}: wrong value at {position}: the table says {stored}, but its moves give {implied}",
            verifier.folder().join(subspace.to_string()).display(),
        );
    }
    ensure!(
        lost.is_empty(),
        "the folder lacks {} that its manifest lists: {}. {}",
        counted(lost.len(), "file"),
        list(lost),
        repair_advice(common)
    );
    ensure!(
        unchecked.is_empty(),
        "{} cannot be checked in full, for lack of the files that moves lead to: {}. \
         `{}`{} adds those",
        counted(unchecked.len(), "table"),
        list(unchecked),
        command(common, &["build"]),
        if verifier.limit().is_some() { ", under that move limit," } else { "" }
    );
    Ok(())
}
