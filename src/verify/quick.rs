//! Checking files without looking at what their values mean.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use super::{Event, Manifest, Verifier};
use crate::index::Subspace;
use crate::table::{Check, Detail, Label};
use crate::{Error, Result};

/// The result of [`Verifier::quick`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Audit {
    /// The content hashes of the files that pass their checksums.
    pub intact: Manifest,
    /// How many of those are in the manifest, with the same hash.
    pub matching: usize,
    /// Those that are in the manifest with another hash.
    pub differing: Vec<PathBuf>,
    /// The files that fail, each with its fault.
    pub damaged: Vec<(PathBuf, String)>,
    /// The game's files that the folder lacks.
    pub missing: Vec<PathBuf>,
}

impl Audit {
    /// Whether all the files that are there are as they should be.
    pub fn passed(&self) -> bool {
        self.damaged.is_empty() && self.differing.is_empty()
    }
}

impl Verifier {
    /// Checks every file's checksums and content hash, and compares that with `manifest`.
    /// A manifest lists no limit tables. It ends soon after `stop` is set.
    pub fn quick(
        &self,
        manifest: Option<&Manifest>,
        stop: &AtomicBool,
        observe: impl Fn(Event),
    ) -> Result<Audit> {
        let (game, mut intact) = (self.index.game(), Manifest::new(self.index.game()));
        if manifest.is_some_and(|manifest| !manifest.is_of(game)) {
            return Err(Error::input("the manifest is of other rules"));
        }
        let manifest = manifest.filter(|_| !self.referee.limited);
        let (mut matching, mut differing, mut damaged) = (0, Vec::new(), Vec::new());
        for &subspace in &self.subspaces {
            observe(Event::Started(subspace));
            for detail in Detail::Distances.files() {
                Error::if_set(stop)?;
                let file = self.folder.file(Label::new(&self.index, subspace, detail));
                match file.and_then(|file| file.map(|f| f.check().map(|()| f)).transpose()) {
                    Ok(Some(file)) => {
                        intact.insert(subspace, detail, file.hash());
                        match manifest.and_then(|manifest| manifest.get(subspace, detail)) {
                            Some(hash) if hash == file.hash() => matching += 1,
                            Some(_) => differing.push(file.path().to_owned()),
                            None => {}
                        }
                    }
                    Ok(None) => {}
                    Err(Error::Corrupt { path, reason }) => damaged.push((path, reason)),
                    Err(error) => return Err(error),
                }
            }
            observe(Event::Advanced(self.index.len(subspace)));
        }
        let paths = |s| Detail::Distances.files().map(move |detail| self.folder.path_of(s, detail));
        let missing = Subspace::all(game).into_iter().flat_map(paths).filter(|p| !p.exists());
        Ok(Audit { intact, matching, differing, damaged, missing: missing.collect() })
    }
}
