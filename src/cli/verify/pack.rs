//! The check of a pack.

use std::env;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use super::Run;
use crate::Error;
use crate::cli::build::{explain, pack_advice};
use crate::cli::common::{data_tables, say};
use crate::verify::{PackReport, PackVerifier};
use crate::words::{counted, grouped};

impl Run<'_> {
    pub(super) fn pack(&self, verifier: &PackVerifier) -> Result<PackReport> {
        let Self { common, args, display, .. } = self;
        let report = if args.quick {
            verifier.quick(&display.job)?
        } else {
            let full = self.full_tables(verifier)?;
            match verifier.compare(&full, args.depth(), args.seed, &display.job) {
                Err(Error::Missing(lack)) => bail!(
                    "the pack cannot be compared: {lack}. --against names the full tables, and --quick \
                 needs only the pack"
                ),
                report => report.map_err(explain)?,
            }
        };
        display.clear();
        if !common.json && report.faults.is_empty() {
            say(format!(
                "The checksums hold in all {} of the pack.",
                counted(report.files, "file")
            ))?;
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

    fn full_tables(&self, verifier: &PackVerifier) -> Result<PathBuf> {
        if let Some(named) = &self.args.against {
            return Ok(named.clone());
        }
        let own = self.common.folder()?;
        if verifier.has_its_tables()? {
            return Ok(own);
        }
        // The variable may name the pack itself.
        let usual = env::var_os("MORRIS_TABLES").map(PathBuf::from).filter(|usual| *usual != own);
        usual.map_or_else(data_tables, Ok)
    }

    pub(super) fn judge_pack(&self, report: &PackReport) -> Result<()> {
        let faults = report.faults.join("\n");
        ensure!(
            faults.is_empty(),
            "the check of the pack failed\n{faults}\n{}",
            pack_advice(self.common)
        );
        Ok(())
    }
}
