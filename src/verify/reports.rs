//! What the checks of a folder, and the proof, found.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;

use crate::verify::{Audit, PackReport, Proof, Report, Sample, Wrong};
use crate::{Game, Outcome, Position, Subspace};
use morris_tb_core::answers::Valuation;

/// One kind of check, made on all the tables of a rule set.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Checks<T> {
    /// Whether they all passed.
    pub passed: bool,
    /// That of the first verifier: the ordinary tables, unless only limit tables were asked for or are there.
    #[serde(flatten)]
    pub first: T,
    /// Those of the others, by the name of their limit's folder.
    pub limited: BTreeMap<String, T>,
    /// That of a pack that lies beside the tables.
    pub pack: Option<PackReport>,
}

impl<T> Checks<T> {
    /// The answer after the first check.
    pub fn new(first: T, passed: bool) -> Self {
        Self { passed, first, limited: BTreeMap::new(), pack: None }
    }

    /// Adds the check of the tables of the limit that [`Verifier::limit`](crate::verify::Verifier::limit) names.
    pub fn add(&mut self, limit: String, check: T, passed: bool) {
        self.passed &= passed;
        self.limited.insert(limit, check);
    }

    /// Adds the check of a pack that lies beside the tables.
    pub fn add_pack(&mut self, report: PackReport) {
        self.passed &= report.faults.is_empty();
        self.pack = Some(report);
    }
}

/// A check of every entry.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Verified {
    /// The tables that passed.
    pub tables: usize,
    /// Their entries.
    pub entries: u64,
    /// The tables among them that had passed in an earlier run.
    pub resumed: usize,
    /// The tables among them without distances.
    pub outcomes_only: usize,
    /// The tables whose moves lead to missing files.
    pub unchecked: Vec<Subspace>,
    /// The paths of the files that the folder should have by its manifest, and lacks.
    pub lost: Vec<String>,
    /// The first wrong entry.
    pub wrong: Option<WrongValue>,
    /// The value of the start, if the check covered the whole game.
    pub start: Valuation,
    /// Whether that value is proved.
    pub proved: bool,
    /// The time taken.
    pub seconds: f64,
}

impl Verified {
    /// The answer for a check that took this long.
    pub fn new(game: &Game, report: &Report, elapsed: Duration) -> Self {
        Self {
            tables: report.tables,
            entries: report.entries,
            resumed: report.resumed,
            outcomes_only: report.outcomes_only,
            unchecked: report.unchecked.clone(),
            lost: shown(&report.lost),
            wrong: report.wrong.map(|wrong| WrongValue::new(game, wrong)),
            start: Valuation(report.start),
            proved: report.proved,
            seconds: elapsed.as_secs_f64(),
        }
    }
}

/// A check of random entries.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Sampled {
    /// The entries that passed.
    pub entries: u64,
    /// The tables whose moves lead to missing files.
    pub unchecked: Vec<Subspace>,
    /// The paths of the files that the folder should have by its manifest, and lacks.
    pub lost: Vec<String>,
    /// The first wrong entry.
    pub wrong: Option<WrongValue>,
}

impl Sampled {
    /// The answer for a sample.
    pub fn new(game: &Game, sample: &Sample) -> Self {
        Self {
            entries: sample.entries,
            unchecked: sample.unchecked.clone(),
            lost: shown(&sample.lost),
            wrong: sample.wrong.map(|wrong| WrongValue::new(game, wrong)),
        }
    }
}

/// An entry that does not follow from its moves.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct WrongValue {
    /// Its position.
    pub position: String,
    /// Its table.
    pub subspace: Subspace,
    /// What the table says.
    pub stored: Valuation,
    /// What its moves give.
    pub implied: Valuation,
}

impl WrongValue {
    fn new(game: &Game, wrong: Wrong) -> Self {
        Self {
            position: game.format_position(&wrong.position),
            subspace: Subspace::of(&wrong.position),
            stored: wrong.stored.into(),
            implied: wrong.implied.into(),
        }
    }
}

/// A check of the checksums, and a comparison with a manifest.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Audited {
    /// The files whose checksums hold.
    pub intact: usize,
    /// Whether there was a manifest.
    pub manifest: bool,
    /// The files that match it.
    pub matching: usize,
    /// The paths of those that do not.
    pub differing: Vec<String>,
    /// The names of the game's files that the folder lacks.
    pub missing: Vec<String>,
    /// The paths of the files that the folder should have by its manifest, and lacks.
    pub lost: Vec<String>,
    /// The files that cannot be read.
    pub damaged: Vec<DamagedFile>,
}

/// A file that cannot be read.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DamagedFile {
    /// Its path.
    pub file: String,
    /// What is wrong with it.
    pub fault: String,
}

impl Audited {
    /// The answer for an audit.
    pub fn new(audit: &Audit) -> Self {
        let name = |path: &PathBuf| Some(path.file_name()?.display().to_string());
        let damaged = |(path, fault): &(PathBuf, String)| DamagedFile {
            file: path.display().to_string(),
            fault: fault.clone(),
        };
        Self {
            intact: audit.intact.files(),
            manifest: audit.has_manifest,
            matching: audit.matching,
            differing: shown(&audit.differing),
            lost: shown(&audit.lost),
            missing: audit.missing.iter().filter_map(name).collect(),
            damaged: audit.damaged.iter().map(damaged).collect(),
        }
    }
}

fn shown(paths: &[PathBuf]) -> Vec<String> {
    paths.iter().map(|path| path.display().to_string()).collect()
}

/// An outcome that a search has proved.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Proved {
    /// The position.
    pub position: String,
    /// For the side to move.
    pub value: Outcome,
    /// The positions searched.
    pub nodes: u64,
    /// The probes of the moving phase.
    pub probes: u64,
    /// The time taken.
    pub seconds: f64,
}

impl Proved {
    /// The answer for a proof that took this long.
    pub fn new(game: &Game, position: &Position, proof: &Proof, elapsed: Duration) -> Self {
        Self {
            position: game.format_position(position),
            value: proof.outcome,
            nodes: proof.nodes,
            probes: proof.probes,
            seconds: elapsed.as_secs_f64(),
        }
    }
}
