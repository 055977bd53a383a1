//! The folder of one rule set's tables.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::{Detail, Label, Table, TableFile, map};
use crate::game::{FullBoard, Game};
use crate::index::{Index, Subspace};
use crate::{Error, Result};

#[derive(Clone, Debug)]
pub(crate) struct Folder {
    path: PathBuf,
}

impl Folder {
    /// The game's own folder inside `root`, or `root` itself if it is that folder.
    pub fn new(root: &Path, game: &Game) -> Result<Self> {
        let (name, shown) = (Self::name(game), root.display());
        if root.is_file() {
            return Err(Error::input(format!("{shown} is a file, not a folder of tables")));
        }
        match root.file_name().and_then(|last| last.to_str()).filter(|last| is_rule_set(last)) {
            None => Ok(Self { path: root.join(name) }),
            Some(last) if last == name => Ok(Self { path: root.to_owned() }),
            Some(_) => Err(Error::input(format!(
                "{shown} holds tables of other rules: this game's are called {name}"
            ))),
        }
    }

    /// The name tells people the rules, and ends with their identity.
    pub fn name(game: &Game) -> String {
        let (board, rules) = (game.board(), game.rules());
        let switches = [
            (rules.flying, "flying-"),
            (rules.lasker, "lasker-"),
            (rules.take_from_mills, "takefrommills-"),
            (rules.multiple_mills, "multiplemills-"),
            (rules.full_board == FullBoard::Loss, "fullboardloss-"),
        ];
        let words: String =
            switches.iter().filter(|switch| switch.0).map(|switch| switch.1).collect();
        format!(
            "{}points-{}mills-{words}{:016x}",
            board.size(),
            board.mills().len(),
            game.identity()
        )
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn path_of(&self, subspace: Subspace, detail: Detail) -> PathBuf {
        self.path.join(format!("{subspace}.{}", detail.extension()))
    }

    /// One file, or `None` if there is none of that name.
    pub fn file(&self, label: Label) -> Result<Option<TableFile>> {
        let path = self.path_of(label.subspace, label.detail);
        match File::open(&path).and_then(|file| map::map(&file)) {
            Ok(bytes) => TableFile::new(bytes, path, label).map(Some),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(Error::io(&path)(error)),
        }
    }

    /// A subspace's files, up to `most` detail, or `None` if it has no outcomes.
    pub fn table(&self, index: &Index, subspace: Subspace, most: Detail) -> Result<Option<Table>> {
        Table::open(index, subspace, most, |label| self.file(label))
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

fn is_rule_set(name: &str) -> bool {
    let identity = name.rsplit('-').next().unwrap_or_default();
    name.contains("points-")
        && identity.len() == 16
        && identity.bytes().all(|b| b.is_ascii_hexdigit())
}
