//! Copying part of a game's tables.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use serde::Serialize;

use crate::disk::make_with_room;
use crate::draft::Draft;
use crate::index::Index;
use crate::probe::Detail;
use crate::solve::{Scope, inputs};
use crate::table::{Check, Folder, Label, TableFile, VARIANT_FILE};
use crate::verify::Verifier;
use crate::{Error, Game, Result, Subspace};

const MANIFEST_FILE: &str = "tables.manifest";

/// Some of a folder's files, chosen to work on their own.
pub struct Part {
    game: Game,
    /// The ordinary tables, and then any limit tables.
    kinds: Vec<(Index, Folder, Vec<TableFile>)>,
    lacking: usize,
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
    /// The wanted subspaces that the source has no table for.
    pub lacking: usize,
}

impl Part {
    /// The tables of `scope` that the folder `root` has, with up to this much detail, and those that
    /// their derived values need. If `limited`, also the limit tables of the game's move limits.
    pub fn new(
        game: &Game,
        root: &Path,
        scope: Scope,
        detail: Detail,
        limited: bool,
    ) -> Result<Self> {
        let mut part = Self { game: game.clone(), kinds: Vec::new(), lacking: 0 };
        part.add(Index::new(game), root, scope, detail)?;
        if limited {
            part.add(Index::of_limit_tables(game)?, root, scope, Detail::Distances)?;
        }
        Ok(part)
    }

    fn add(&mut self, index: Index, root: &Path, scope: Scope, detail: Detail) -> Result<()> {
        let folder = Folder::new(root, &index)?;
        let mut open: Vec<_> =
            Subspace::all(&self.game).into_iter().filter(|&s| scope.contains(s)).collect();
        let wanted = open.len();
        open.retain(|&subspace| folder.path_of(subspace, Detail::Outcomes).exists());
        if open.is_empty() {
            return Err(Error::Missing(format!(
                "{} has none of these tables",
                folder.path().display()
            )));
        }
        self.lacking += wanted - open.len();
        let mut seen = BTreeSet::new();
        let mut files = Vec::new();
        while let Some(subspace) = open.pop() {
            if !seen.insert(subspace) {
                continue;
            }
            let lack = || {
                Error::Missing(format!("a derived table needs {subspace}, which the folder lacks"))
            };
            let table = folder.table(&index, subspace, detail)?.ok_or_else(lack)?;
            let derives = if index.limits().is_some() { Detail::Outcomes } else { table.detail() };
            if !table.stored(derives) {
                open.extend(inputs(&self.game, subspace));
            }
            files.extend([table.outcomes].into_iter().chain(table.distances));
        }
        self.kinds.push((index, folder, files));
        Ok(())
    }

    /// The size of its files.
    pub fn bytes(&self) -> u64 {
        self.kinds.iter().flat_map(|(_, _, files)| files).map(TableFile::size).sum()
    }

    /// Copies it into the folder of tables `root`, with a variant file and a manifest. Every file is
    /// checked, and a sound one that is there already stays. `progress` gets the bytes as they are done.
    pub fn copy(&self, root: &Path, stop: &AtomicBool, progress: impl Fn(u64)) -> Result<Copied> {
        let mut copied = Copied { bytes: self.bytes(), lacking: self.lacking, ..Copied::default() };
        for (index, source, files) in &self.kinds {
            let target = source.elsewhere(root, index)?;
            let path = |label: &Label| target.path_of(label.subspace, label.detail);
            let new = files.iter().filter(|file| !path(file.label()).exists());
            make_with_room(target.path(), new.map(TableFile::size).sum())?;
            for file in files {
                Error::if_set(stop)?;
                let there = target.file(*file.label()).ok().flatten();
                if there.is_some_and(|there| there.hash() == file.hash() && there.check().is_ok()) {
                    copied.skipped += 1;
                } else {
                    file.check()?;
                    let path = path(file.label());
                    copy_file(file.path(), &path).map_err(Error::io(&path))?;
                    copied.files += 1;
                }
                progress(file.size());
            }
        }
        let verifier = Verifier::new(&self.game, root)?;
        let manifest = verifier.quick(None, stop, |_| {})?.intact;
        for (name, text) in
            [(VARIANT_FILE, self.game.to_toml()), (MANIFEST_FILE, manifest.to_string())]
        {
            let path = verifier.folder().join(name);
            Draft::replace(&path, text.as_bytes()).map_err(Error::io(&path))?;
        }
        Ok(Copied { folder: verifier.folder().display().to_string(), ..copied })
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

/// The files of distances to the end that a game has in the folder of tables `root`. The outcomes
/// and the limit tables work without them.
pub fn distance_files(game: &Game, root: &Path) -> Result<Vec<PathBuf>> {
    let files = Folder::new(root, &Index::new(game))?.list(Detail::Distances.extension())?;
    Ok(files.into_iter().map(|(_, path)| path).collect())
}
