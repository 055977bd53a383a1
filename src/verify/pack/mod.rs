//! Checking packs: their files alone, or their values against the full tables.

mod one;
mod sample;

use std::path::Path;

use morris_tb_core::internal::table::with_limits;

pub(super) use self::one::OnePack;
use super::{Depth, PackReport};
use crate::index::Index;
use crate::store::Folder;
use crate::{Game, Job, Result};

/// Checks a folder's pack and those of its move limits, on the threads of rayon's global pool.
#[derive(Debug)]
pub struct PackVerifier {
    packs: Vec<OnePack>,
}

impl PackVerifier {
    /// The packs of these rules in the folder of tables `root`, if there is any part of one. It is
    /// an error if an index is damaged or missing.
    pub fn new(game: &Game, root: impl AsRef<Path>) -> Result<Option<Self>> {
        let mut packs = Vec::new();
        for index in indexes(game, root.as_ref())? {
            packs.extend(OnePack::new(&index, root.as_ref())?);
        }
        Ok((!packs.is_empty()).then_some(Self { packs }))
    }

    /// Whether the packs' own folder has all the tables to compare them with.
    pub fn has_its_tables(&self) -> Result<bool> {
        let mut has_all = true;
        for pack in &self.packs {
            has_all &= pack.has_its_tables()?;
        }
        Ok(has_all)
    }

    /// Checks that every file is there, and passes its checksums.
    pub fn quick(&self, job: &Job) -> Result<PackReport> {
        let mut report = PackReport::default();
        self.packs.iter().try_for_each(|pack| pack.check_files(job, &mut report))?;
        Ok(report)
    }

    /// After [`PackVerifier::quick`], compares the packs with the tables in the folder `full`: every
    /// stored outcome and wait if the depth asks for that, and then random positions, as many from
    /// each subspace. Waits that the tables lack are solved again.
    pub fn compare(&self, full: &Path, depth: Depth, seed: u64, job: &Job) -> Result<PackReport> {
        job.begin(self.packs.iter().map(OnePack::entries).sum(), "entries");
        let mut report = self.quick(job)?;
        for pack in &self.packs {
            if report.faults.is_empty() && depth != Depth::Checksums {
                pack.compare(full, depth, seed, job, &mut report)?;
            }
        }
        Ok(report)
    }
}

/// Those of the ordinary tables, and of each move limit that has a folder in `root`.
pub(super) fn indexes(game: &Game, root: &Path) -> Result<Vec<Index>> {
    let mut indexes = vec![Index::new(game)];
    for &limits in Folder::new(root, &indexes[0])?.catalogue()?.limits().keys() {
        indexes.push(Index::of_limit_tables(&with_limits(game, limits)?)?);
    }
    Ok(indexes)
}
