//! The folder of one rule set's tables.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::{
    Detail, Label, Table, TableFile, extension, folder_name, rule_set_name, with_named_limit,
};
use crate::game::Game;
use crate::index::{Index, Subspace};
use crate::sorting::Arrange;
use crate::source::{MappedFiles, Source};
use crate::{Error, Result};

#[derive(Clone, Debug)]
pub(crate) struct Folder {
    files: MappedFiles,
    name: String,
    /// By detail.
    extensions: [&'static str; 2],
    path: PathBuf,
}

impl Folder {
    /// The folder of an index's tables inside `root`, which may be their rule set's own folder.
    pub fn new(root: &Path, index: &Index) -> Result<Self> {
        let files = MappedFiles::holding(root, &rule_set_name(index.game()))?;
        let name = folder_name(index);
        let extensions =
            [Detail::Outcomes, Detail::Distances].map(|detail| extension(index, detail));
        Ok(Self { path: files.path(&name), files, name, extensions })
    }

    /// The folder of the same tables inside `root`, which must be another.
    pub fn elsewhere(&self, root: &Path, index: &Index) -> Result<Self> {
        let other = Self::new(root, index)?;
        if same_file::is_same_file(self.path(), other.path()).unwrap_or(false) {
            let root = root.display();
            return Err(Error::input(format!("{root} is the folder that the tables are in")));
        }
        Ok(other)
    }

    /// The folder that holds the rule sets.
    pub fn root(&self) -> PathBuf {
        self.path.ancestors().nth(self.name.split('/').count()).unwrap_or(&self.path).to_owned()
    }

    /// The subspaces that have a file, each after those with fewer men in hand or in all.
    pub fn subspaces(&self) -> Result<Vec<Subspace>> {
        let files = [self.list(self.extensions[0])?, self.list(self.extensions[1])?].concat();
        let mut subspaces: Vec<_> = files.into_iter().map(|(subspace, _)| subspace).collect();
        subspaces.arrange_by_key(|&subspace| (subspace.in_hand(), subspace.total(), subspace));
        subspaces.dedup();
        Ok(subspaces)
    }

    /// The game under each of the move limits whose folder lies in this one.
    pub fn limits(&self, game: &Game) -> Vec<Game> {
        let entries = fs::read_dir(&self.path).into_iter().flatten().flatten();
        let mut games: Vec<_> = entries
            .filter_map(|entry| with_named_limit(game, entry.file_name().to_str()?))
            .collect();
        games.arrange_by_key(|game| game.rules().move_limits());
        games
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn path_of(&self, subspace: Subspace, detail: Detail) -> PathBuf {
        self.path.join(format!("{subspace}.{}", self.extensions[detail as usize]))
    }

    /// One file, or `None` if there is none of that name.
    pub fn file(&self, label: Label) -> Result<Option<TableFile>> {
        TableFile::open(&self.files, &self.name, label)
    }

    /// A subspace's files, up to `most` detail, or `None` if it has no outcomes.
    pub fn table(&self, index: &Index, subspace: Subspace, most: Detail) -> Result<Option<Table>> {
        Table::open(&self.files, &self.name, index, subspace, most)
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
