//! The three checks of the ordinary tables, or of one limit's.

use anyhow::{Result, anyhow, bail, ensure};

use super::{Finished, Run, list};
use crate::cli::build::{build_command, explain_in, repair_advice};
use crate::cli::common::{Common, say};
use crate::verify::{Audited, Finding, Manifest, Sampled, Verified, Verifier, WrongValue};
use crate::words::{counted, grouped};
use crate::{Error, Subspace};

impl Run<'_> {
    pub(super) fn every_entry(&self, verifier: &Verifier) -> Result<Finished<Verified>> {
        let Self { common, game, display, .. } = self;
        let report = match verifier.run(&display.job) {
            Err(Error::Stopped) => bail!("stopped; run `morris verify` again to resume"),
            report => report.map_err(|error| explain_in(common, error))?,
        };
        display.clear();
        let seconds = report.seconds;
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
            say(match report.start.0 {
                Some(value) if report.proved => format!("{start}: {value} is proved."),
                Some(value) => {
                    format!("{start}: {value} is consistent; only distances can prove it.")
                }
                None => "start: nothing is established, as the check did not cover the whole game."
                    .into(),
            })?;
        }
        let failure =
            conclude(common, verifier, &report.wrong, &report.lost, &report.unchecked).err();
        Ok(Finished { finding: report, failure })
    }

    pub(super) fn sample(&self, verifier: &Verifier, count: u64) -> Result<Finished<Sampled>> {
        let Self { common, args, display, .. } = self;
        let sample = verifier
            .sample(count, args.seed, &display.job)
            .map_err(|error| explain_in(common, error))?;
        display.clear();
        if !common.json && sample.wrong.is_none() {
            let entries = counted(sample.entries, "entry");
            say(format!("{entries}, drawn from {}, passed.", grouped(verifier.entries())))?;
            say("start: a sample establishes nothing; `morris verify` checks every entry.")?;
        }
        let failure =
            conclude(common, verifier, &sample.wrong, &sample.lost, &sample.unchecked).err();
        Ok(Finished { finding: sample, failure })
    }

    pub(super) fn quick(&self, verifier: &Verifier) -> Result<Finished<Audited>> {
        let Self { common, args, game, display } = self;
        let known = if args.manifest.is_some() { None } else { Manifest::built_in(game) };
        let audit = verifier.quick(known.as_ref(), &display.job)?;
        display.clear();
        let Audited { differing, missing, .. } = &audit;
        if !common.json {
            say(format!("The checksums hold in {}.", counted(audit.intact, "file")))?;
            let unlisted = audit.intact - audit.matching - differing.len();
            let matching = counted(audit.matching, "file");
            say(match (audit.manifest, unlisted) {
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
        let failure = if audit.passed() {
            None
        } else {
            let faults: String = audit.faults().iter().map(|fault| format!("{fault}\n")).collect();
            Some(anyhow!("the check failed\n{faults}{}", repair_advice(common)))
        };
        Ok(Finished { finding: audit, failure })
    }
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
        build_command(common, &[]),
        if verifier.limit().is_some() { ", under that move limit," } else { "" }
    );
    Ok(())
}
