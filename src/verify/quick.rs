//! Checking files without looking at what their values mean.

use std::path::PathBuf;

use super::{Event, Manifest, Verifier};
use crate::Job;
use crate::game::Subspace;
use crate::store::{Check, Detail, Label, TableFile};
use crate::{Error, Result};

/// The result of [`Verifier::quick`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Audit {
    /// The content hashes of the files that pass their checksums.
    pub intact: Manifest,
    /// Whether there was a manifest to compare them with.
    pub has_manifest: bool,
    /// How many of them are in a manifest, with the same hash.
    pub matching: usize,
    /// Those that are in a manifest with another hash.
    pub differing: Vec<PathBuf>,
    /// The files that fail, each with its fault.
    pub damaged: Vec<(PathBuf, String)>,
    /// The files that the folder should have by its manifest, and lacks.
    pub lost: Vec<PathBuf>,
    /// The game's files that the folder lacks.
    pub missing: Vec<PathBuf>,
}

impl Audit {
    /// Whether all the files that are there are as they should be, and none is lost.
    pub fn passed(&self) -> bool {
        self.faults().is_empty()
    }

    /// Each file that is damaged, differing or lost, with its fault in words.
    pub fn faults(&self) -> Vec<(PathBuf, String)> {
        let mut faults = self.damaged.clone();
        for path in &self.differing {
            faults.push((path.clone(), "it differs from the manifest".to_owned()));
        }
        for path in &self.lost {
            faults.push((path.clone(), "the manifest lists it, but it is missing".to_owned()));
        }
        faults
    }
}

impl Verifier {
    /// Checks every file's checksums and content hash. It compares that with the manifests of the
    /// folder, and with `known`, which may list files that were never built. Limit tables are not
    /// compared with `known`. It ends soon after `stop` is set.
    pub fn quick(
        &self,
        known: Option<&Manifest>,
        stop: &Job,
        observe: impl Fn(Event),
    ) -> Result<Audit> {
        let known = known.filter(|_| !self.referee.limited);
        if let Some(known) = known {
            known.check_rules(&self.index)?;
        }
        let mut damaged = Vec::new();
        let own = match self.manifests() {
            Err(Error::Corrupt { path, reason }) => {
                damaged.push((path, reason));
                Vec::new()
            }
            own => own?,
        };
        let manifests = Vec::from_iter(known.into_iter().chain(&own));
        let paths = |s| Detail::Distances.files().map(move |detail| self.folder.path_of(s, detail));
        let of_game = Subspace::all(self.index.game()).into_iter().flat_map(paths);
        let mut audit = Audit {
            intact: Manifest::new(&self.index),
            has_manifest: !manifests.is_empty(),
            matching: 0,
            differing: Vec::new(),
            damaged,
            lost: self.lost(&own),
            missing: of_game.filter(|path| !path.exists()).collect(),
        };
        for &subspace in &self.subspaces {
            observe(Event::Started(subspace));
            for detail in Detail::Distances.files() {
                stop.go_on()?;
                match self.intact_file(subspace, detail) {
                    Ok(Some(file)) => audit.add(&file, &manifests),
                    Ok(None) => {}
                    Err(Error::Corrupt { path, reason }) => audit.damaged.push((path, reason)),
                    Err(error) => return Err(error),
                }
            }
            observe(Event::Advanced(self.index.len(subspace)));
        }
        Ok(audit)
    }

    fn intact_file(&self, subspace: Subspace, detail: Detail) -> Result<Option<TableFile>> {
        let file = self.folder.file(Label::new(&self.index, subspace, detail))?;
        if let Some(file) = &file {
            file.check()?;
        }
        Ok(file)
    }
}

impl Audit {
    fn add(&mut self, file: &TableFile, manifests: &[&Manifest]) {
        let Label { subspace, detail, .. } = *file.label();
        self.intact.insert(subspace, detail, file.hash());
        if manifests.iter().any(|manifest| manifest.contradicts(file)) {
            self.differing.push(file.path().to_owned());
        } else if manifests.iter().any(|manifest| manifest.get(subspace, detail).is_some()) {
            self.matching += 1;
        }
    }
}
