//! Checking a pack: its files alone, or its outcomes against the full tables.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use morris_tb_core::Cpu;
use morris_tb_core::pack::model::Windows;
use morris_tb_core::pack::{Listed, Pack, Parities, file_name};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde::Serialize;

use super::Event;
use crate::pack::{Outcomes, guides};
use crate::parallel;
use crate::table::{Detail, Folder, Label, code};
use crate::{Error, Game, Position, Result, Subspace, Tables};

/// Checks a pack, on the threads of rayon's global pool.
pub struct PackVerifier {
    tables: Tables,
    pack: Arc<Pack>,
    folder: Folder,
}

/// What a check of a pack found.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PackReport {
    /// The files of outcomes that pass their checksums.
    pub files: usize,
    /// The stored entries that were compared with the full tables.
    pub entries: u64,
    /// The random positions that were compared, most of which take a search.
    pub sampled: u64,
    /// The files that are damaged or missing, or else the first wrong outcome, in words.
    pub faults: Vec<String>,
}

impl PackVerifier {
    /// The random positions in a full check.
    pub const USUAL_SAMPLE: u64 = 50_000;

    /// The pack of this game in the folder of tables `root`, if there is one.
    pub fn new(game: &Game, root: impl AsRef<Path>) -> Result<Option<Self>> {
        let tables = Tables::open(game, &root)?.without_embedded();
        let folder = Folder::new(root.as_ref(), tables.index())?;
        Ok(tables.pack()?.map(|pack| Self { tables, pack, folder }))
    }

    fn guides(&self) -> impl Iterator<Item = Subspace> {
        let all = self.pack.contents().subspaces.iter();
        all.filter(|listed| listed.is_guide).map(|listed| listed.subspace)
    }

    /// Whether the folder has no tables but those that go with the pack.
    pub fn is_alone(&self) -> Result<bool> {
        Ok(self
            .folder
            .subspaces()?
            .into_iter()
            .all(|subspace| self.guides().any(|guide| guide == subspace)))
    }

    fn stored(&self) -> impl Iterator<Item = &Listed> {
        self.pack.contents().subspaces.iter().filter(|listed| listed.stored != Parities::NONE)
    }

    /// The entries of the subspaces that have a file, which [`Event::Advanced`] counts up to.
    pub fn entries(&self) -> u64 {
        self.stored().map(|listed| self.tables.index().len(listed.subspace)).sum()
    }

    /// Checks that every file is there, and passes its checksum.
    pub fn quick(&self) -> Result<PackReport> {
        let mut report = PackReport::default();
        let index = self.tables.index();
        let read = |listed: &Listed| {
            (file_name(listed.subspace), self.pack.read(index, listed).map(|file| file.is_some()))
        };
        let check = |guide| {
            (
                format!("the table {guide}"),
                guides::check(index, &self.folder, guide).map(|size| size.is_some()),
            )
        };
        for (name, is_there) in self.stored().map(read).chain(self.guides().map(check)) {
            match is_there {
                Ok(true) => report.files += 1,
                Ok(false) => report.faults.push(format!("{name}: it is missing")),
                Err(error @ Error::Corrupt { .. }) => report.faults.push(error.to_string()),
                Err(error) => return Err(error),
            }
        }
        Ok(report)
    }

    /// After [`PackVerifier::quick`], compares the pack with the tables in the folder `full`: every
    /// stored entry if `stored`, and then `sample` positions, as many from each subspace.
    pub fn compare(
        &self,
        full: &Path,
        stored: bool,
        (sample, seed): (u64, u64),
        stop: &AtomicBool,
        observe: impl Fn(Event),
    ) -> Result<PackReport> {
        let mut report = self.quick()?;
        let index = self.tables.index();
        let folder = Folder::new(full, index)?;
        let has_table =
            |listed: &&Listed| folder.path_of(listed.subspace, Detail::Outcomes).exists();
        if let Some(listed) =
            self.pack.contents().subspaces.iter().find(|listed| !has_table(listed))
        {
            let path = folder.path().display();
            return Err(Error::Missing(format!("{path} lacks the table {}", listed.subspace)));
        }
        for subspace in self.guides().filter(|_| report.faults.is_empty()).collect::<Vec<_>>() {
            for label in Detail::Distances.files().map(|detail| Label::new(index, subspace, detail))
            {
                let pair = self.folder.file(label)?.zip(folder.file(label)?);
                let differing = pair.filter(|(own, full)| own.hash() != full.hash());
                report.faults.extend(
                    differing.map(|_| {
                        format!("{}: it differs from the full tables'", label.file_name())
                    }),
                );
            }
        }
        for listed in self.stored().filter(|_| stored) {
            if report.faults.is_empty() {
                observe(Event::Started(listed.subspace));
                self.compare_file(&folder, listed, stop, &mut report)?;
                observe(Event::Advanced(index.len(listed.subspace)));
            }
        }
        if report.faults.is_empty() {
            let full = Tables::open(index.game(), full)?.without_embedded();
            self.compare_sample(&full, &self.draw(sample, seed), stop, &mut report)?;
        }
        Ok(report)
    }

    fn compare_file(
        &self,
        full: &Folder,
        listed: &Listed,
        stop: &AtomicBool,
        report: &mut PackReport,
    ) -> Result<()> {
        let index = self.tables.index();
        let gone = || Error::Missing(format!("a file of {} was removed", listed.subspace));
        let table = full.table(index, listed.subspace, Detail::Outcomes)?.ok_or_else(gone)?;
        let file = self.pack.read(index, listed)?.ok_or_else(gone)?;
        let outcomes = Outcomes::read(index, &table, listed.stored, self.pack.contents().dark)?;
        let windows = Windows::new(index.game().board());
        let cpu = Cpu::detect()?;
        let compare = |shard| {
            Error::if_set(stop)?;
            let entries = outcomes.shard(shard);
            let wrong =
                entries.iter().find(|e| code(file.outcome(cpu, &windows, e.rank, e.men)) != e.code);
            Ok((entries.len() as u64, wrong.map(|entry| entry.men)))
        };
        let shards = parallel::map(0..outcomes.shards(), compare)?;
        report.entries += shards.iter().map(|(entries, _)| entries).sum::<u64>();
        let wrong = shards.into_iter().find_map(|(_, wrong)| wrong);
        report
            .faults
            .extend(wrong.map(|men| self.fault(&listed.subspace.position(index.game(), men))));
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
        stop: &AtomicBool,
        report: &mut PackReport,
    ) -> Result<()> {
        let index = self.tables.index();
        let differs = |position: &Position| {
            Error::if_set(stop)?;
            // Tables beside the pack would answer before it.
            Ok(self.pack.outcome(index, 1, position)? != full.outcome(position)?)
        };
        let verdicts = parallel::map(positions, differs)?;
        report.sampled = positions.len() as u64;
        let wrong = verdicts.iter().position(|&differs| differs);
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
