//! Checking a pack: its files alone, or its outcomes against the full tables.

use std::env;
use std::path::Path;
use std::sync::Arc;

use morris_tb_core::internal::Pack;
use morris_tb_core::internal::table::pack::model::Windows;
use morris_tb_core::internal::table::pack::{CONTENTS_FILE, Frame, Listed, file_name};
use morris_tb_core::internal::table::{Detail, Label};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use super::{Depth, Manifest, PackReport};
use crate::export::pack::{Outcomes, counts_of, guides};
use crate::index::{Index, Parities};
use crate::source::MappedFiles;
use crate::store::{Check, Folder, with_room_for};
use crate::{Error, Game, Job, Position, Result, Subspace, Tables};

/// Checks a pack, on the threads of rayon's global pool.
pub struct PackVerifier {
    tables: Tables,
    pack: Arc<Pack>,
    folder: Folder,
}

impl PackVerifier {
    /// The random positions in a check of every entry.
    const USUAL_SAMPLE: u64 = 50_000;

    /// The pack of these rules in the folder of tables `root`, if there is any part of one. It is
    /// an error if its index is damaged or missing.
    pub fn new(game: &Game, root: impl AsRef<Path>) -> Result<Option<Self>> {
        let folder = Folder::new(root.as_ref(), &Index::new(game))?;
        let catalogue = folder.catalogue()?;
        if catalogue.pack()?.is_none() && catalogue.packed().is_empty() {
            return Ok(None);
        }
        let no_index = || {
            let path = folder.path().join(CONTENTS_FILE);
            Error::corrupt(&path, "it is missing, so the pack is unfinished")
        };
        let game = with_room_for(game, catalogue.pack()?.ok_or_else(no_index)?.covered())?;
        let tables = Tables::open(&game, &root)?.without_embedded();
        let pack = tables.pack()?.ok_or_else(no_index)?;
        Ok(Some(Self { tables, pack, folder }))
    }

    /// Whether the pack's own folder has all the tables to compare it with.
    pub fn has_its_tables(&self) -> Result<bool> {
        Ok(self.first_lacking(&self.folder)?.is_none())
    }

    fn first_lacking(&self, full: &Folder) -> Result<Option<Subspace>> {
        let tables = full.catalogue()?.tables(Detail::Outcomes);
        Ok(self.pack.contents().covered().find(|subspace| !tables.contains(subspace)))
    }

    /// The entries of the subspaces that have a file.
    fn entries(&self) -> u64 {
        self.pack.contents().stored().map(|listed| self.tables.index().len(listed.subspace)).sum()
    }

    /// Checks that every file is there, and passes its checksum.
    pub fn quick(&self, job: &Job) -> Result<PackReport> {
        let index = self.tables.index();
        let contents = self.pack.contents();
        let mut checks = Vec::new();
        for listed in contents.stored() {
            job.go_on()?;
            let file = self.pack.read(index, listed);
            checks.push(
                file.and_then(|file| self.needed(file, &file_name(listed.subspace)).map(drop)),
            );
        }
        checks.extend(contents.guides().map(|guide| self.check_guide(guide)));
        // A run that is widening the pack has written these. Nothing reads them until it ends.
        let mut unlisted = self.folder.catalogue()?.packed();
        for listed in contents.stored() {
            unlisted.remove(&listed.subspace);
        }
        let files = MappedFiles::new(self.folder.path());
        for subspace in unlisted {
            checks
                .push(Frame::open(&files, &file_name(subspace), index.game().identity()).map(drop));
        }

        let mut report = PackReport::default();
        for check in checks {
            match check {
                Ok(()) => report.files += 1,
                Err(error @ Error::Corrupt { .. }) => report.faults.push(error.to_string()),
                Err(error) => return Err(error),
            }
        }
        Ok(report)
    }

    fn needed<T>(&self, file: Option<T>, name: &str) -> Result<T> {
        file.ok_or_else(|| Error::corrupt(&self.folder.path().join(name), "it is missing"))
    }

    fn check_guide(&self, guide: Subspace) -> Result<()> {
        for detail in Detail::Distances.files() {
            let label = Label::new(self.tables.index(), guide, detail);
            let file = self.needed(self.folder.file(label)?, &label.file_name())?;
            file.check()?;
            Manifest::check_known(self.tables.game(), [&file].into_iter())?;
        }
        Ok(())
    }

    /// After [`PackVerifier::quick`], compares the pack with the tables in the folder `full`: every
    /// stored entry if the depth asks for that, and then random positions, as many from each subspace.
    pub fn compare(&self, full: &Path, depth: Depth, seed: u64, job: &Job) -> Result<PackReport> {
        job.begin(self.entries(), "entries");
        let mut report = self.quick(job)?;
        let sample = match depth {
            Depth::Checksums => return Ok(report),
            Depth::Sample(count) => count,
            Depth::EveryEntry => Self::USUAL_SAMPLE,
        };
        if !report.faults.is_empty() {
            return Ok(report);
        }
        let index = self.tables.index();
        let folder = Folder::new(full, index)?;
        if let Some(subspace) = self.first_lacking(&folder)? {
            return Err(folder.catalogue()?.lack(&format!("the table {subspace}")));
        }
        self.compare_guides(&folder, job, &mut report)?;
        for listed in &self.pack.contents().subspaces {
            if report.faults.is_empty() {
                self.compare_table(&folder, listed, depth, job, &mut report)?;
            }
        }
        if report.faults.is_empty() {
            let full = Tables::open(index.game(), full)?.without_embedded();
            self.compare_sample(&full, &self.draw(sample, seed), job, &mut report)?;
        }
        Ok(report)
    }

    /// Where the full tables have no distances, the guides are solved again.
    fn compare_guides(&self, full: &Folder, job: &Job, report: &mut PackReport) -> Result<()> {
        let index = self.tables.index();
        let guides = Vec::from_iter(self.pack.contents().guides());
        let with_distances = full.catalogue()?.tables(Detail::Distances);
        let scratch = tempfile::tempdir().map_err(Error::io(&env::temp_dir()))?;
        let right = if guides.iter().all(|guide| with_distances.contains(guide)) {
            full.clone()
        } else {
            guides::solve(index, scratch.path(), &guides, job)?
        };
        for label in guides::labels(index, &guides) {
            let hash =
                |folder: &Folder| Ok::<_, Error>(folder.file(label)?.map(|file| file.hash()));
            if hash(&self.folder)? != hash(&right)? {
                report
                    .faults
                    .push(format!("{}: it differs from the full tables'", label.file_name()));
            }
        }
        Ok(())
    }

    /// Compares a subspace's counts, and its stored entries if the depth asks for that.
    fn compare_table(
        &self,
        full: &Folder,
        listed: &Listed,
        depth: Depth,
        job: &Job,

        report: &mut PackReport,
    ) -> Result<()> {
        let index = self.tables.index();
        let subspace = listed.subspace;
        let gone = || Error::Missing(format!("a file of {subspace} was removed"));
        let table = full.table(index, subspace, Detail::Outcomes)?.ok_or_else(gone)?;
        if counts_of(&table) != listed.counts {
            report
                .faults
                .push(format!("the pack and the tables differ in the counts of {subspace}"));
        }
        if depth != Depth::EveryEntry || listed.stored == Parities::NONE {
            return Ok(());
        }
        job.working_on(subspace);
        let file = self.pack.read(index, listed)?.ok_or_else(gone)?;
        let outcomes = Outcomes::read(index, &table, listed.stored, self.pack.contents().dark)?;
        let comparison = outcomes.compare(&file, &Windows::new(index.game().board()), job)?;
        report.entries += comparison.entries;
        if let Some(men) = comparison.wrong {
            report.faults.push(self.fault(&subspace.position(index.game(), men)));
        }
        job.advance(index.len(subspace));
        Ok(())
    }

    fn draw(&self, count: u64, seed: u64) -> Vec<Position> {
        let index = self.tables.index();
        let mut random = StdRng::seed_from_u64(seed);
        let subspaces = self.pack.contents().subspaces.iter().map(|listed| listed.subspace);
        let draw =
            |subspace| index.unrank(subspace, random.random_range(0..index.len(subspace).max(1)));
        subspaces.cycle().take(count as usize).filter_map(draw).collect()
    }

    fn compare_sample(
        &self,
        full: &Tables,
        positions: &[Position],
        job: &Job,
        report: &mut PackReport,
    ) -> Result<()> {
        let index = self.tables.index();
        let differs = |position: &Position| {
            job.go_on()?;
            // Tables beside the pack would answer before it.
            Ok(self.pack.outcome(index, 1, position)? != full.read_outcome(position)?)
        };
        let differences: Vec<bool> = positions.par_iter().map(differs).collect::<Result<_>>()?;
        report.sampled = positions.len() as u64;
        let wrong = differences.iter().position(|&differs| differs);
        report.faults.extend(wrong.map(|place| self.fault(&positions[place])));
        Ok(())
    }

    fn fault(&self, position: &Position) -> String {
        format!(
            "the pack and the tables differ at {}",
            self.tables.game().format_position(position)
        )
    }
}

impl std::fmt::Debug for PackVerifier {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("PackVerifier").field(&self.tables).finish()
    }
}
