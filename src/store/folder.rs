//! The folder of one rule set's tables.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use morris_tb_core::internal::table::pack::model::Windows;
use morris_tb_core::internal::table::pack::{Listed, PackFile};
use morris_tb_core::internal::table::{Detail, Label, Table, TableFile, TableKind, folder_name};

use super::{Catalogue, Check, VARIANT_FILE};
use crate::draft::Draft;
use crate::game::Subspace;
use crate::index::Index;
use crate::source::{MappedFiles, Source};
use crate::{Error, Game, Result};

#[derive(Clone, Debug)]
pub(crate) struct Folder {
    files: MappedFiles,
    name: String,
    kind: TableKind,
    path: PathBuf,
}

impl Folder {
    /// The folder of an index's tables inside `root`, which may be their rule set's own folder.
    pub fn new(root: &Path, index: &Index) -> Result<Self> {
        let files = MappedFiles::holding(root, &index.game().rule_set_name())?;
        let name = folder_name(index);

        Ok(Self { path: files.path(&name), files, name, kind: index.kind() })
    }

    /// The folder of the same tables inside `root`, which must not be where they are now.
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
        // Limit tables lie one level deeper than ordinary ones.
        let levels = self.name.split('/').count();
        self.path.ancestors().nth(levels).unwrap_or(&self.path).to_owned()
    }

    /// The folder of its rule set, which holds those of limit tables.
    pub fn rule_set(&self) -> &Path {
        match self.kind {
            TableKind::Ordinary => &self.path,
            TableKind::Limit(_) => self.path.parent().unwrap_or(&self.path),
        }
    }

    /// What it holds now.
    pub fn catalogue(&self) -> Result<Catalogue> {
        Catalogue::read(&self.path)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn path_of(&self, subspace: Subspace, detail: Detail) -> PathBuf {
        self.path.join(format!("{subspace}.{}", self.kind.extension(detail)))
    }

    /// One file, or `None` if there is none of that name.
    pub fn file(&self, label: Label) -> Result<Option<TableFile>> {
        TableFile::open(&self.files, &self.name, label)
    }

    /// Whether it has a sound file of the same name and values.
    pub fn has_same(&self, file: &TableFile) -> bool {
        let own = self.file(*file.label()).ok().flatten();
        own.is_some_and(|own| own.hash() == file.hash() && own.check().is_ok())
    }

    /// Replaces, or makes, a small file in one step.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.path.join(name);
        Draft::replace(&path, bytes).map_err(Error::io(&path))
    }

    /// Writes the game's variant file. An old file with the same identity stays if a person has
    /// edited it, or if its game has more men: such games share a folder.
    pub fn write_variant(&self, game: &Game) -> Result<()> {
        let path = self.rule_set().join(VARIANT_FILE);
        let text = fs::read_to_string(&path).unwrap_or_default();
        if let Ok(old) = Game::from_toml(VARIANT_FILE, &text)
            && old.identity() == game.identity()
        {
            let is_edited = old.to_toml() != text;
            let has_more_men = old.rules().men > game.rules().men;
            if is_edited || has_more_men {
                return Ok(());
            }
        }
        Draft::replace(&path, game.to_toml().as_bytes()).map_err(Error::io(&path))
    }

    /// The pack's file that holds these positions, checked whole, or `None` if there is none.
    pub fn pack_file(
        &self,
        index: &Index,
        windows: &Windows,
        listed: &Listed,
    ) -> Result<Option<PackFile>> {
        let file = PackFile::open(&self.files, &self.name, index, windows, listed)?;
        file.map(|file| file.check().map(|()| file)).transpose()
    }

    /// A subspace's files, up to `most` detail, or `None` if it has no outcomes.
    pub fn table(&self, index: &Index, subspace: Subspace, most: Detail) -> Result<Option<Table>> {
        Table::open(&self.files, &self.name, index, subspace, most)
    }
}

/// The game, with more men if these subspaces need them. Games that differ only so share a folder.
pub(crate) fn with_room_for(
    game: &Game,
    subspaces: impl IntoIterator<Item = Subspace>,
) -> Result<Game> {
    let own = HashSet::<Subspace>::from_iter(Subspace::all(game));
    let others = subspaces.into_iter().filter(|subspace| !own.contains(subspace));
    let larger_side = |other: Subspace| other.mover_total().max(other.turned().mover_total());
    let Some(most) = others.map(larger_side).max() else {
        return Ok(game.clone());
    };
    let [white, black] = game.rules().men.map(usize::from);
    game.with_rule(&format!("men={}", most.max(white).max(black)))
}
