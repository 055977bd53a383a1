//! Copying part of a game's tables.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::Path;

use morris_tb_core::internal::graph;
use morris_tb_core::internal::table::{Label, Table, TableFile, TableKind};
use serde::Serialize;

use crate::draft::Draft;
use crate::index::Index;
use crate::probe::Detail;
use crate::solve::Scope;
use crate::store::disk::make_with_room;
use crate::store::{Check, Folder, Manifest};
use crate::{Error, Game, Job, Result, Subspace};

/// Some of a folder's files, chosen to work on their own.
pub struct Part {
    game: Game,
    /// The ordinary tables, and then any limit tables.
    sets: Vec<TableSet>,
    lacking: usize,
}

/// The chosen tables of one folder.
struct TableSet {
    index: Index,
    source: Folder,
    /// Each comes after those that it is derived from, so that a copy works wherever it stops.
    tables: Vec<Table>,
}

/// A finished copy.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Copied {
    /// The rule set's folder in it.
    pub folder: String,
    /// The tables' files that were written.
    pub files: usize,
    /// Those that were there already.
    pub skipped: usize,
    /// The size of them all.
    pub bytes: u64,
    /// The wanted tables that the source lacks.
    pub lacking: usize,
}

impl Part {
    /// The tables of `scope` that the folder `root` has, with up to this much detail, and those that
    /// their derived values need. Under a move limit its limit tables come too, and if `limited` it
    /// is an error that there are none.
    pub fn new(
        game: &Game,
        root: &Path,
        scope: Scope,
        detail: Detail,
        limited: bool,
    ) -> Result<Self> {
        let mut wanted = Subspace::all(game);
        wanted.retain(|&subspace| scope.contains(subspace));
        let mut sets = vec![TableSet::new(Index::new(game), root, &wanted, detail)?];
        if limited || game.rules().move_limits().is_some() {
            let set =
                TableSet::new(Index::of_limit_tables(game)?, root, &wanted, Detail::Distances)?;
            if limited && set.tables.is_empty() {
                return Err(set.source.catalogue()?.lack("all of these tables"));
            }
            sets.push(set);
        }
        if sets.iter().all(|set| set.tables.is_empty()) {
            return Err(sets[0].source.catalogue()?.lack("all of these tables"));
        }
        let lacking = sets.iter().map(|set| wanted.len().saturating_sub(set.tables.len())).sum();
        Ok(Self { game: game.clone(), sets, lacking })
    }

    /// The size of its files.
    pub fn bytes(&self) -> u64 {
        self.sets.iter().flat_map(TableSet::files).map(TableFile::size).sum()
    }

    /// Copies it into the folder of tables `root`, with a variant file and a manifest. Every file is
    /// checked, and a sound one of the same values that is there already stays. Its progress is in bytes.
    pub fn copy(&self, root: &Path, job: &Job) -> Result<Copied> {
        job.begin(self.bytes(), "bytes");
        let rule_set = self.sets[0].source.elsewhere(root, &self.sets[0].index)?;
        let mut copied = Copied {
            folder: rule_set.path().display().to_string(),
            bytes: self.bytes(),
            lacking: self.lacking,
            ..Copied::default()
        };
        for set in self.sets.iter().filter(|set| !set.tables.is_empty()) {
            set.copy(root, job, &mut copied)?;
        }
        rule_set.write_variant(&self.game)?;
        Ok(copied)
    }
}

impl TableSet {
    fn new(index: Index, root: &Path, wanted: &[Subspace], detail: Detail) -> Result<Self> {
        let source = Folder::new(root, &index)?;
        let built = source.catalogue()?.tables(Detail::Outcomes);
        let mut open = Vec::from_iter(wanted.iter().copied().filter(|s| built.contains(s)));
        let mut tables = BTreeMap::new();
        while let Some(subspace) = open.pop() {
            let place = (subspace.in_hand(), subspace.total(), subspace);
            if tables.contains_key(&place) {
                continue;
            }
            let lack = || {
                Error::Missing(format!("a derived table needs {subspace}, which the folder lacks"))
            };
            let table = source.table(&index, subspace, detail)?.ok_or_else(lack)?;
            if !table.stored(index.kind().input_detail(table.detail())) {
                open.extend(graph::inputs(index.game(), subspace));
            }
            tables.insert(place, table);
        }
        Ok(Self { index, source, tables: tables.into_values().collect() })
    }

    fn files(&self) -> impl Iterator<Item = &TableFile> {
        self.tables.iter().flat_map(Table::files)
    }

    fn copy(&self, root: &Path, job: &Job, copied: &mut Copied) -> Result<()> {
        let target = self.source.elsewhere(root, &self.index)?;
        let path = |label: &Label| target.path_of(label.subspace, label.detail);
        let (there, new): (Vec<_>, Vec<_>) =
            self.files().partition(|file| path(file.label()).exists());
        if self.index.kind() == TableKind::Ordinary {
            let differs = |file: &&TableFile| {
                let old = target.file(*file.label());
                !matches!(old, Ok(Some(old)) if old.hash() == file.hash())
            };
            Manifest::check_known(self.index.game(), there.into_iter().filter(differs))?;
        }
        target.catalogue()?.clear_drafts(|_| true)?;
        make_with_room(target.path(), new.into_iter().map(TableFile::size).sum())?;

        // What earlier copies brought stays listed, so that the loss of any of it still shows.
        let mut manifest = match Manifest::in_folder(&target, &self.index) {
            Ok(None) | Err(Error::Corrupt { .. }) => Manifest::new(&self.index),
            Ok(Some(earlier)) => earlier,
            Err(error) => return Err(error),
        };
        for file in self.files() {
            job.go_on()?;
            let label = file.label();
            if target.has_same(file) {
                copied.skipped += 1;
            } else {
                file.check()?;
                copy_file(file.path(), &path(label)).map_err(Error::io(&path(label)))?;
                copied.files += 1;
            }
            manifest.insert(label.subspace, label.detail, file.hash());
            job.advance(file.size());
        }
        manifest.write_to(&target)
    }
}

impl std::fmt::Debug for Part {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Part({}, {} bytes)", self.game.name(), self.bytes())
    }
}

fn copy_file(from: &Path, to: &Path) -> io::Result<()> {
    let mut draft = Draft::new(to)?;
    io::copy(&mut io::BufReader::with_capacity(1 << 20, File::open(from)?), &mut draft)?;
    draft.finish()
}
