//! The folder of one rule set's tables.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::{Detail, Label, Table, TableFile, rule_set_name};
use crate::game::Game;
use crate::index::{Index, Subspace};
use crate::source::{MappedFiles, Source};
use crate::{Error, Result};

#[derive(Clone, Debug)]
pub(crate) struct Folder {
    files: MappedFiles,
    rule_set: String,
    path: PathBuf,
}

impl Folder {
    /// The game's own folder inside `root`, or `root` itself if it is that folder.
    pub fn new(root: &Path, game: &Game) -> Result<Self> {
        let rule_set = rule_set_name(game);
        let files = MappedFiles::holding(root, &rule_set)?;
        Ok(Self { path: files.path(&rule_set), files, rule_set })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn path_of(&self, subspace: Subspace, detail: Detail) -> PathBuf {
        self.path.join(format!("{subspace}.{}", detail.extension()))
    }

    /// One file, or `None` if there is none of that name.
    pub fn file(&self, label: Label) -> Result<Option<TableFile>> {
        TableFile::open(&self.files, &self.rule_set, label)
    }

    /// A subspace's files, up to `most` detail, or `None` if it has no outcomes.
    pub fn table(&self, index: &Index, subspace: Subspace, most: Detail) -> Result<Option<Table>> {
        Table::open(&self.files, &self.rule_set, index, subspace, most)
    }

    /// The files with this extension, and the subspace that each one's name starts with.
    pub fn list(&self, extension: &str) -> Result<Vec<(Subspace, PathBuf)>> {
        let mut found = Vec::new();
        let entries = match fs::read_dir(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(found),
            entries => entries.map_err(Error::io(&self.path))?,
        };
        for entry in entries {
            let path = entry.map_err(Error::io(&self.path))?.path();
            let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
            let subspace = name.split('.').next().and_then(|stem| stem.parse().ok());
            if let Some(subspace) =
                subspace.filter(|_| path.extension().is_some_and(|e| e == extension))
            {
                found.push((subspace, path));
            }
        }
        Ok(found)
    }
}
