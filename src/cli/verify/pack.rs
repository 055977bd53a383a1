//! The check of a pack.

use std::env;
use std::path::PathBuf;

use crate::Error;
use crate::Job;
use crate::verify::{PackReport, PackVerifier};
use crate::words::{counted, grouped};
use anyhow::{Result, bail, ensure};

use super::{Args, watch};
use crate::cli::build::{explain, pack_advice};
use crate::cli::common::{Common, data_tables, say};

pub fn check(
    common: &Common,
    verifier: &PackVerifier,
    args: &Args,
    stop: &Job,
) -> Result<PackReport> {
    let report = if args.quick {
        verifier.quick()?
    } else {
        let full = full_tables(common, verifier, args)?;
        let sample = (args.sample.unwrap_or(PackVerifier::USUAL_SAMPLE), args.seed);
        let watch = watch(verifier.entries());
        match verifier.compare(&full, args.sample.is_none(), sample, stop, watch) {
            Err(Error::Missing(lack)) => bail!(
                "the pack cannot be compared: {lack}. --against names the full tables, and --quick \
                 needs only the pack"
            ),
            report => report.map_err(explain)?,
        }
    };
    if !common.json && report.faults.is_empty() {
        say(format!("The checksums hold in all {} of the pack.", counted(report.files, "file")))?;
        if !args.quick {
            let entries = grouped(report.entries);
            let sampled = grouped(report.sampled);
            say(format!(
                "{entries} stored entries and {sampled} random positions agree with the full tables."
            ))?;
        }
    }
    Ok(report)
}

fn full_tables(common: &Common, verifier: &PackVerifier, args: &Args) -> Result<PathBuf> {
    if let Some(named) = &args.against {
        return Ok(named.clone());
    }
    let own = common.folder()?;
    if verifier.has_its_tables()? {
        return Ok(own);
    }
    // The variable may name the pack itself.
    let usual = env::var_os("MORRIS_TABLES").map(PathBuf::from).filter(|usual| *usual != own);
    usual.map_or_else(data_tables, Ok)
}

pub fn verdict(common: &Common, report: &PackReport) -> Result<()> {
    let faults = report.faults.join("\n");
    ensure!(faults.is_empty(), "the check of the pack failed\n{faults}\n{}", pack_advice(common));
    Ok(())
}
