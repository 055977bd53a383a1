//! What one folder holds. All work on whole folders starts from here.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use morris_tb_core::internal::table::pack::{CONTENTS_FILE, Contents};
use morris_tb_core::internal::table::{Detail, TableKind, limits_named};

use super::FileKind;
use crate::draft::Draft;
use crate::source::{MappedFiles, rule_set_identity};
use crate::{Error, Result, Subspace};

/// The files of a rule set's folder, of a folder of limit tables inside one, or of an export.
#[derive(Debug, Default)]
pub(crate) struct Catalogue {
    path: PathBuf,
    files: BTreeSet<FileKind>,
    /// Files that are being written, or that a program left when it died.
    drafts: Vec<(FileKind, PathBuf)>,
    /// Files and folders that no command reads, changes or removes.
    foreign: Vec<PathBuf>,
    /// The folders of limit tables, by their limits.
    limits: BTreeMap<[u16; 2], Catalogue>,
    bytes: u64,
}

impl Catalogue {
    /// Reads only names and sizes. A folder that does not exist is empty.
    pub fn read(folder: &Path) -> Result<Self> {
        let mut catalogue = Self { path: folder.to_owned(), ..Self::default() };
        let entries = match fs::read_dir(folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(catalogue),
            entries => entries.map_err(Error::io(folder))?,
        };
        for entry in entries {
            catalogue.add(entry.map_err(Error::io(folder))?.path())?;
        }
        catalogue.foreign.sort();
        Ok(catalogue)
    }

    fn add(&mut self, path: PathBuf) -> Result<()> {
        let metadata = match path.metadata() {
            // A draft has just been renamed, or a link leads nowhere.
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
            metadata => metadata.map_err(Error::io(&path))?,
        };
        if metadata.is_file() {
            self.bytes += metadata.len();
        }
        let is_limited = limits_of(&self.path).is_some();
        let belongs = |kind: &FileKind| match kind {
            FileKind::Outcomes(_) | FileKind::UnitLock(_) | FileKind::Manifest => true,
            FileKind::Packed(_) | FileKind::PackIndex | FileKind::PackLock => true,
            FileKind::Waits(_) => is_limited,
            _ => !is_limited,
        };
        if let Some(kind) = FileKind::of(&path).filter(belongs) {
            self.files.insert(kind);
        } else if let Some(kind) = FileKind::of_draft(&path).filter(belongs) {
            self.drafts.push((kind, path));
        } else if let Some(limits) = limits_of(&path)
            && metadata.is_dir()
            && !is_limited
        {
            self.limits.insert(limits, Self::read(&path)?);
        } else {
            self.foreign.push(path);
        }
        Ok(())
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn has(&self, kind: FileKind) -> bool {
        self.files.contains(&kind)
    }

    /// Whether nothing in it is this program's.
    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.drafts.is_empty() && self.limits.values().all(Self::is_empty)
    }

    /// The size of all its files, with those of its limit tables.
    pub fn bytes(&self) -> u64 {
        self.bytes + self.limits.values().map(Self::bytes).sum::<u64>()
    }

    pub fn limits(&self) -> &BTreeMap<[u16; 2], Self> {
        &self.limits
    }

    /// What belongs to someone else, here and among the limit tables.
    pub fn foreign(&self) -> Vec<PathBuf> {
        let inner = self.limits.values().flat_map(Self::foreign);
        self.foreign.iter().cloned().chain(inner).collect()
    }

    /// The subspaces that have this file of a table, less those that are there only as guides.
    ///
    /// A build solves a subspace together with its turned one, and a pack has only one of the two.
    pub fn tables(&self, file: Detail) -> BTreeSet<Subspace> {
        // Where the index is damaged, the check of the pack says so.
        let guides = self.guides().unwrap_or_default();
        let is_only_guide = |subspace: &Subspace| {
            guides.contains(subspace) && !self.has(FileKind::Outcomes(subspace.turned()))
        };
        let files = self.files.iter().filter_map(|kind| kind.table_file());
        let subspaces = files.filter(|&(_, detail)| detail == file).map(|(subspace, _)| subspace);
        subspaces.filter(|subspace| !is_only_guide(subspace)).collect()
    }

    /// The index of its pack, if it has a finished one.
    pub fn pack(&self) -> Result<Option<Contents>> {
        if !self.has(FileKind::PackIndex) {
            return Ok(None);
        }
        let (kind, rule_set) = match limits_of(&self.path) {
            Some(limits) => (TableKind::Limit(limits), self.path.parent()),
            None => (TableKind::Ordinary, Some(&*self.path)),
        };
        let Some(rules) = rule_set.and_then(name_of).and_then(rule_set_identity) else {
            return Ok(None);
        };
        Contents::read(&MappedFiles::new(&self.path), CONTENTS_FILE, kind.identity(rules))
    }

    /// The subspaces whose tables belong to its pack, if that is of version 1.
    pub fn guides(&self) -> Result<BTreeSet<Subspace>> {
        Ok(self.pack()?.iter().flat_map(Contents::guides).collect())
    }

    /// The subspaces that have a file of a pack, whether or not the index lists it.
    pub fn packed(&self) -> BTreeSet<Subspace> {
        let packed = self.files.iter().filter(|kind| matches!(kind, FileKind::Packed(_)));
        packed.filter_map(|kind| kind.subspace()).collect()
    }

    /// Whether it holds any part of a pack, whole or in the making.
    pub fn has_pack(&self) -> bool {
        self.has(FileKind::PackIndex) || self.has(FileKind::PackLock) || !self.packed().is_empty()
    }

    /// The subspaces whose units have a lock file.
    pub fn locks(&self) -> impl Iterator<Item = Subspace> {
        let locks = self.files.iter().filter(|kind| matches!(kind, FileKind::UnitLock(_)));
        locks.filter_map(|kind| kind.subspace())
    }

    /// Removes the drafts of the chosen kinds that no program is writing any more.
    pub fn clear_drafts(&self, is_chosen: impl Fn(FileKind) -> bool) -> Result<()> {
        for (_, path) in self.drafts.iter().filter(|(kind, _)| is_chosen(*kind)) {
            Draft::remove_if_abandoned(path).map_err(Error::io(path))?;
        }
        Ok(())
    }

    /// The error for work that needs a table which is not there.
    pub fn lack(&self, what: &str) -> Error {
        let path = self.path.display();
        let remark = if self.has_pack() { "; a pack cannot take the place of tables" } else { "" };
        Error::Missing(format!("{path} lacks {what}{remark}"))
    }
}

/// Whether a folder has the name of a rule set's, or of limit tables.
pub(crate) fn is_for_tables(folder: &Path) -> bool {
    name_of(folder).and_then(rule_set_identity).is_some() || limits_of(folder).is_some()
}

fn limits_of(folder: &Path) -> Option<[u16; 2]> {
    limits_named(name_of(folder)?)
}

fn name_of(path: &Path) -> Option<&str> {
    path.file_name()?.to_str()
}
