//! The files and the stored entries of one pack.

use std::path::Path;
use std::sync::Arc;

use morris_tb_core::internal::Pack;
use morris_tb_core::internal::table::pack::model::Windows;
use morris_tb_core::internal::table::pack::{CONTENTS_FILE, Frame, Listed, file_name};
use morris_tb_core::internal::table::{Detail, Label, folder_name};

use super::sample::Sampler;
use crate::export::pack::waits::{self, LongWaits, WaitSource};
use crate::export::pack::{Entries, counts_of};
use crate::index::{Index, Parities};
use crate::source::MappedFiles;
use crate::store::{Check, Folder, with_room_for};
use crate::verify::{Depth, Manifest, PackReport};
use crate::{Error, Job, Position, Result, Subspace};

/// The random positions in a check of every entry.
const USUAL_SAMPLE: u64 = 50_000;
/// The memory for what the searches of a sample find.
const CACHE_BYTES: usize = 64 << 20;

pub(crate) struct OnePack {
    index: Index,
    pack: Pack,
    folder: Folder,
}

impl OnePack {
    /// The pack of an index's tables, if there is any part of one.
    pub fn new(index: &Index, root: &Path) -> Result<Option<Self>> {
        let folder = Folder::new(root, index)?;
        let catalogue = folder.catalogue()?;
        if catalogue.pack()?.is_none() && catalogue.packed().is_empty() {
            return Ok(None);
        }
        let no_index = || {
            let path = folder.path().join(CONTENTS_FILE);
            Error::corrupt(&path, "it is missing, so the pack is unfinished")
        };
        let game = with_room_for(index.game(), catalogue.pack()?.ok_or_else(no_index)?.covered())?;
        let index = Index::of_kind(&game, index.kind());
        let files = Arc::new(MappedFiles::holding(root, &game.rule_set_name())?);
        let pack = Pack::open(files, &folder_name(&index), &index, CACHE_BYTES)?;
        Ok(Some(Self { pack: pack.ok_or_else(no_index)?, index, folder }))
    }

    pub fn has_its_tables(&self) -> Result<bool> {
        Ok(self.first_lacking(&self.folder)?.is_none())
    }

    fn first_lacking(&self, full: &Folder) -> Result<Option<Subspace>> {
        let tables = full.catalogue()?.tables(Detail::Outcomes);
        Ok(self.pack.contents().covered().find(|subspace| !tables.contains(subspace)))
    }

    /// The entries of the subspaces that have a file.
    pub fn entries(&self) -> u64 {
        self.pack.contents().stored().map(|listed| self.index.len(listed.subspace)).sum()
    }

    pub fn check_files(&self, job: &Job, report: &mut PackReport) -> Result<()> {
        let contents = self.pack.contents();
        let mut checks = Vec::new();
        for listed in contents.stored() {
            job.go_on()?;
            checks.push(self.check_file(listed));
        }
        checks.extend(contents.guides().map(|guide| self.check_guide(guide)));
        // A run that is widening the pack has written these. Nothing reads them until it ends.
        let mut unlisted = self.folder.catalogue()?.packed();
        for listed in contents.stored() {
            unlisted.remove(&listed.subspace);
        }
        let files = MappedFiles::new(self.folder.path());
        for subspace in unlisted {
            checks.push(Frame::open(&files, &file_name(subspace), self.index.identity()).map(drop));
        }

        for check in checks {
            match check {
                Ok(()) => report.files += 1,
                Err(error @ Error::Corrupt { .. }) => report.faults.push(error.to_string()),
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    fn check_file(&self, listed: &Listed) -> Result<()> {
        let name = file_name(listed.subspace);
        let file = self.needed(self.pack.read(&self.index, listed)?, &name)?;
        if self.pack.contents().has_waits() && file.short().is_none() {
            let fault = "it is of an older pack, and has no waits";
            return Err(Error::corrupt(&self.folder.path().join(name), fault));
        }
        file.check()
    }

    fn needed<T>(&self, file: Option<T>, name: &str) -> Result<T> {
        file.ok_or_else(|| Error::corrupt(&self.folder.path().join(name), "it is missing"))
    }

    fn check_guide(&self, guide: Subspace) -> Result<()> {
        for detail in Detail::Distances.files() {
            let label = Label::new(&self.index, guide, detail);
            let file = self.needed(self.folder.file(label)?, &label.file_name())?;
            file.check()?;
            Manifest::check_known(self.index.game(), [&file].into_iter())?;
        }
        Ok(())
    }

    /// Compares it with the tables in the folder `root`, up to the first fault.
    pub fn compare(
        &self,
        root: &Path,
        depth: Depth,
        seed: u64,
        job: &Job,
        report: &mut PackReport,
    ) -> Result<()> {
        let contents = self.pack.contents();
        let full = Folder::new(root, &self.index)?;
        if let Some(subspace) = self.first_lacking(&full)? {
            return Err(full.catalogue()?.lack(&format!("the table {subspace}")));
        }
        self.compare_guides(&full, report)?;
        let mut with_waits = Vec::new();
        for listed in contents.stored().filter(|_| depth == Depth::EveryEntry) {
            let short = self.pack.read(&self.index, listed)?.and_then(|file| file.short());
            with_waits.extend(short.map(|_| listed.subspace));
        }
        let plan = waits::plan(&self.index, with_waits.into_iter())?;
        let part = job.part();
        let waits = WaitSource::new(&self.index, &full, plan.as_ref(), &part)?;
        for listed in &contents.subspaces {
            if report.faults.is_empty() {
                let waits = (depth == Depth::EveryEntry).then_some(&waits);
                self.compare_table(&full, listed, waits, job, report)?;
            }
        }
        drop(waits);
        if report.faults.is_empty() {
            let count = if let Depth::Sample(count) = depth { count } else { USUAL_SAMPLE };
            let sampler = Sampler::new(&self.index, &self.pack, root)?;
            let positions = sampler.draw(count, seed);
            report.sampled += positions.len() as u64;
            let wrong = sampler.first_wrong(&positions, job)?;
            report.faults.extend(wrong.map(|position| self.fault(&position)));
        }
        Ok(())
    }

    /// Compares each file of a guide that the full tables have too.
    fn compare_guides(&self, full: &Folder, report: &mut PackReport) -> Result<()> {
        for guide in self.pack.contents().guides() {
            for detail in Detail::Distances.files() {
                let label = Label::new(&self.index, guide, detail);
                if full.file(label)?.is_some_and(|file| !self.folder.has_same(&file)) {
                    let name = label.file_name();
                    report.faults.push(format!("{name}: it differs from the full tables'"));
                }
            }
        }
        Ok(())
    }

    /// Compares a subspace's counts, and its stored entries if a source of their waits is given.
    fn compare_table(
        &self,
        full: &Folder,
        listed: &Listed,
        waits: Option<&WaitSource>,
        job: &Job,
        report: &mut PackReport,
    ) -> Result<()> {
        let index = &self.index;
        let subspace = listed.subspace;
        let gone = || Error::Missing(format!("a file of {subspace} was removed"));
        let table = full.table(index, subspace, Detail::Outcomes)?.ok_or_else(gone)?;
        if counts_of(&table) != listed.counts {
            report
                .faults
                .push(format!("the pack and the tables differ in the counts of {subspace}"));
        }
        let Some(waits) = waits.filter(|_| listed.stored != Parities::NONE) else { return Ok(()) };
        job.working_on(subspace);
        let file = self.pack.read(index, listed)?.ok_or_else(gone)?;
        let long = match file.short() {
            Some(short) => waits.long(subspace, short)?,
            None => LongWaits::default(),
        };
        let entries = Entries::read(index, &table, listed.stored, long)?;
        let comparison = entries.compare(&file, &Windows::new(index.game().board()), job)?;
        report.entries += comparison.entries;
        if let Some(men) = comparison.wrong {
            report.faults.push(self.fault(&subspace.position(index.game(), men)));
        }
        job.advance(index.len(subspace));
        Ok(())
    }

    fn fault(&self, position: &Position) -> String {
        format!("the pack and the tables differ at {}", self.index.game().format_position(position))
    }
}

impl std::fmt::Debug for OnePack {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("OnePack").field(&self.folder).finish()
    }
}
