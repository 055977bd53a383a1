//! Checking files without looking at what their values mean.

use morris_tb_core::internal::table::{Detail, Label, TableFile};

use super::{Audited, DamagedFile, Manifest, Verifier};
use crate::game::Subspace;
use crate::store::Check;
use crate::{Error, Job, Result};

impl Verifier {
    /// Checks every file's checksums and content hash. It compares that with the manifests of the
    /// folder, and with `known`, which may list files that were never built. Limit tables are not
    /// compared with `known`. Its progress is in entries.
    pub fn quick(&self, known: Option<&Manifest>, job: &Job) -> Result<Audited> {
        job.begin(self.entries(), "entries");
        let known = if self.referee.limited { None } else { known };
        if let Some(known) = known {
            known.check_rules(&self.index)?;
        }
        let mut damaged = Vec::new();
        let own = match self.manifests() {
            Err(Error::Corrupt { path, reason }) => {
                damaged.push(DamagedFile::new(&path, reason));
                Vec::new()
            }
            own => own?,
        };
        let manifests = Vec::from_iter(known.into_iter().chain(&own));
        let mut audit = Audited {
            intact: 0,
            manifest: !manifests.is_empty(),
            matching: 0,
            differing: Vec::new(),
            missing: self.missing(),
            lost: self.lost(&own),
            damaged,
            hashes: Manifest::new(&self.index),
        };
        for &subspace in &self.subspaces {
            job.working_on(subspace);
            for detail in Detail::Distances.files() {
                job.go_on()?;
                match self.intact_file(subspace, detail) {
                    Ok(Some(file)) => audit.add(&file, &manifests),
                    Ok(None) => {}
                    Err(Error::Corrupt { path, reason }) => {
                        audit.damaged.push(DamagedFile::new(&path, reason))
                    }
                    Err(error) => return Err(error),
                }
            }
            job.advance(self.index.len(subspace));
        }
        Ok(audit)
    }

    /// The names of the game's files that the folder lacks.
    fn missing(&self) -> Vec<String> {
        let mut names = Vec::new();
        for subspace in Subspace::all(self.game()) {
            for detail in Detail::Distances.files() {
                let path = self.folder.path_of(subspace, detail);
                if !path.exists() {
                    names.extend(path.file_name().map(|name| name.display().to_string()));
                }
            }
        }
        names
    }

    fn intact_file(&self, subspace: Subspace, detail: Detail) -> Result<Option<TableFile>> {
        let file = self.folder.file(Label::new(&self.index, subspace, detail))?;
        if let Some(file) = &file {
            file.check()?;
        }
        Ok(file)
    }
}

impl Audited {
    fn add(&mut self, file: &TableFile, manifests: &[&Manifest]) {
        let Label { subspace, detail, .. } = *file.label();
        self.intact += 1;
        self.hashes.insert(subspace, detail, file.hash());
        if manifests.iter().any(|manifest| manifest.contradicts(file)) {
            self.differing.push(file.path().display().to_string());
        } else if manifests.iter().any(|manifest| manifest.get(subspace, detail).is_some()) {
            self.matching += 1;
        }
    }
}
