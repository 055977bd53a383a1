//! What the checks of a folder, and the proof, found.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use morris_tb_core::answers::Valuation;
use serde::Serialize;

use super::{Manifest, Mismatch};
use crate::{Game, Outcome, Position, Subspace};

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

/// What one check found.
pub trait Finding: Serialize {
    /// Whether all that it was to check could be checked, and is right.
    fn passed(&self) -> bool;
}

impl<T: Finding> Checks<T> {
    pub(crate) fn new(first: T) -> Self {
        Self { passed: first.passed(), first, limited: BTreeMap::new(), pack: None }
    }

    pub(super) fn add_limited(&mut self, limit: String, finding: T) {
        self.passed &= finding.passed();
        self.limited.insert(limit, finding);
    }

    pub(super) fn add_pack(&mut self, report: PackReport) {
        self.passed &= report.passed();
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
    /// Whether that value is proved. Outcomes alone prove a draw, but no win or loss.
    pub proved: bool,
    /// The time taken.
    pub seconds: f64,
    /// The content hashes of the files that passed.
    #[serde(skip)]
    pub hashes: Manifest,
}

impl Verified {
    /// Whether every file was checked, and none is wrong or lost.
    pub fn passed(&self) -> bool {
        self.wrong.is_none() && self.unchecked.is_empty() && self.lost.is_empty()
    }
}

impl Finding for Verified {
    fn passed(&self) -> bool {
        Self::passed(self)
    }
}

/// A check of random entries.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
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

impl Finding for Sampled {
    fn passed(&self) -> bool {
        self.wrong.is_none() && self.unchecked.is_empty() && self.lost.is_empty()
    }
}

/// An entry that does not follow from its moves.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct WrongValue {
    /// Its position, as text.
    pub position: String,
    /// The same, to work with.
    #[serde(skip)]
    pub entry: Position,
    /// Its table.
    pub subspace: Subspace,
    /// What the table says.
    pub stored: Valuation,
    /// What its moves give.
    pub implied: Valuation,
}

impl WrongValue {
    pub(super) fn new(game: &Game, wrong: Mismatch) -> Self {
        Self {
            position: game.format_position(&wrong.position),
            entry: wrong.position,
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
    /// The content hashes of the intact files.
    #[serde(skip)]
    pub hashes: Manifest,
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

impl DamagedFile {
    pub(super) fn new(path: &Path, fault: String) -> Self {
        Self { file: path.display().to_string(), fault }
    }
}

impl fmt::Display for DamagedFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.file, self.fault)
    }
}

impl Audited {
    /// Each file that is damaged, differing or lost.
    pub fn faults(&self) -> Vec<DamagedFile> {
        let mut faults = self.damaged.clone();
        let mut add = |files: &[String], fault: &str| {
            for file in files {
                faults.push(DamagedFile { file: file.clone(), fault: fault.to_owned() });
            }
        };
        add(&self.differing, "it differs from the manifest");
        add(&self.lost, "the manifest lists it, but it is missing");
        faults
    }
}

impl Finding for Audited {
    fn passed(&self) -> bool {
        self.faults().is_empty()
    }
}

/// What a check of a pack found.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PackReport {
    /// The files that pass their checksums.
    pub files: usize,
    /// The stored entries that were compared with the full tables.
    pub entries: u64,
    /// The random positions that were compared, most of which take a search.
    pub sampled: u64,
    /// The files that are damaged or missing, or else the first wrong outcome or wait, in words.
    pub faults: Vec<String>,
}

impl Finding for PackReport {
    fn passed(&self) -> bool {
        self.faults.is_empty()
    }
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
