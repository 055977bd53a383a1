//! Writing a pack's files, and keeping those that are right already.

use morris_tb_core::internal::table::pack::{
    CONTENTS_FILE, Contents, Frame, NewFile, PackFile, file_name,
};
use morris_tb_core::internal::table::{Detail, Table};
use morris_tb_core::internal::{Cpu, graph};

use super::train::Training;
use super::waits::{self, LongWaits, WaitSource};
use super::{Entries, Packed, Packer, encode, readable_index, wait_code};
use crate::index::Parities;
use crate::solve::WaitPlan;
use crate::store::disk::{make_with_room, remove_file};
use crate::store::receipts::Receipts;
use crate::store::{Catalogue, Lock, PACK_LOCK};
use crate::{Error, Job, Result, parallel};

/// The tables whose waits are solved before any of them is packed.
const TABLES_A_THREAD: usize = 4;

impl Packer {
    /// Writes the pack, on the threads of rayon's pool. A file that is there stays if it gives the
    /// tables' outcomes and waits. Its progress is in entries, and solving waits counts as the
    /// entries that take as long.
    ///
    /// It ends soon after the job is stopped. A pack that was there works until the new one is whole.
    pub fn run(mut self, job: &Job) -> Result<Packed> {
        job.begin(self.stored().map(|place| self.work(place)).sum(), "entries");
        self.wait_plan.as_ref().map_or(Ok(()), WaitPlan::check)?;
        make_with_room(self.folder.path(), 0)?;
        let busy = || {
            Error::input(format!("another run is packing into {}", self.folder.path().display()))
        };
        let _lock = Lock::try_take(self.folder.path().join(PACK_LOCK))?.ok_or_else(busy)?;
        let there = self.folder.catalogue()?;
        if readable_index(&there)? != self.old {
            return Err(busy());
        }
        there.clear_drafts(|_| true)?;
        let receipts = Receipts::open("pack", self.folder.path());
        let stale = self.stale(&receipts, job)?;
        self.check_sources(&stale)?;
        for place in stale {
            self.contents.subspaces[place].bytes = 0;
        }

        let summary = self.summary();
        let kept: u64 = self.contents.subspaces.iter().map(|listed| listed.bytes).sum();
        make_with_room(self.folder.path(), summary.bytes - kept)?;
        self.folder.write_variant(self.index.game())?;
        for (place, bytes) in self.write_files(&receipts, job)? {
            self.contents.subspaces[place].bytes = bytes;
        }
        self.remove_guides(&there)?;
        let list = Frame::seal(self.index.identity(), &self.contents.to_bytes());
        self.folder.write(CONTENTS_FILE, &list)?;
        self.remove_unused(&there)?;
        Ok(Packed { bytes: self.summary().bytes + list.len() as u64, ..summary })
    }

    /// A file's share of the progress.
    fn work(&self, place: usize) -> u64 {
        self.entries(place) + self.solving(place)
    }

    /// Removes the files that an unfinished run wrote for subspaces which this pack does not store.
    fn remove_unused(&self, there: &Catalogue) -> Result<()> {
        for subspace in there.packed() {
            if self.contents.get(subspace).is_some_and(|listed| listed.stored == Parities::NONE) {
                remove_file(&self.folder.path().join(file_name(subspace)))?;
            }
        }
        Ok(())
    }

    /// Removes the tables that came with a pack of version 1, unless a build has made them its own.
    fn remove_guides(&self, there: &Catalogue) -> Result<()> {
        let built = there.tables(Detail::Outcomes);
        for guide in
            self.old.iter().flat_map(Contents::guides).filter(|guide| !built.contains(guide))
        {
            for detail in [Detail::Distances, Detail::Outcomes] {
                remove_file(&self.folder.path_of(guide, detail))?;
            }
        }
        Ok(())
    }

    /// The places of the files that are there, but do not give the values of the source.
    fn stale(&self, receipts: &Receipts, job: &Job) -> Result<Vec<usize>> {
        let part = job.part();
        let waits = WaitSource::new(&self.index, &self.source, self.wait_plan.as_ref(), &part)?;
        let mut stale = Vec::new();
        for place in self.written() {
            if self.is_right(place, &waits, receipts, job)? {
                job.advance(self.work(place));
            } else {
                stale.push(place);
            }
        }
        Ok(stale)
    }

    fn is_right(
        &self,
        place: usize,
        waits: &WaitSource,
        receipts: &Receipts,
        job: &Job,
    ) -> Result<bool> {
        let listed = &self.contents.subspaces[place];
        let file = self.folder.pack_file(&self.index, &self.windows, listed)?;
        let Some((short, file)) = file.and_then(|file| Some((file.short()?, file))) else {
            return Ok(false);
        };
        let fingerprint = self.fingerprint(place, &file);
        if !receipts.has(listed.subspace, fingerprint) {
            let waits = waits.long(listed.subspace, short)?;
            let entries = Entries::read(&self.index, &self.tables[place], listed.stored, waits)?;
            if entries.compare(&file, &self.windows, job)?.wrong.is_some() {
                return Ok(false);
            }
            receipts.add(listed.subspace, fingerprint);
        }
        Ok(true)
    }

    /// A hash of a file, of its table, and of those that its waits follow from.
    fn fingerprint(&self, place: usize, file: &PackFile) -> blake3::Hash {
        let game = self.index.game();
        let subspace = self.contents.subspaces[place].subspace;
        let mut sources = vec![subspace];
        if graph::loops(game, subspace) {
            let members = graph::members(game, subspace);
            sources.extend(members.into_iter().flat_map(|member| graph::inputs(game, member)));
        }
        let is_source = |table: &&Table| sources.contains(&table.outcomes.label().subspace);
        let mut hasher = blake3::Hasher::new();
        for source in self.tables.iter().filter(is_source).flat_map(Table::files) {
            hasher.update(&source.hash().0);
        }
        hasher.update(&file.checksum().to_le_bytes()).finalize()
    }

    /// Gives the place and the size of each file that it writes.
    ///
    /// Solving waits takes all the threads and much memory, and training a model takes one thread. So
    /// it solves a few tables in turn, and then packs them side by side.
    fn write_files(&self, receipts: &Receipts, job: &Job) -> Result<Vec<(usize, u64)>> {
        let game = self.index.game();
        let part = job.part();
        let source = WaitSource::new(&self.index, &self.source, self.wait_plan.as_ref(), &part)?;
        let mut sizes = Vec::new();
        for places in self.unwritten().chunks(TABLES_A_THREAD * rayon::current_num_threads()) {
            let mut solved = Vec::new();
            for &place in places {
                let subspace = self.contents.subspaces[place].subspace;
                solved.push((place, source.long(subspace, waits::short(game, subspace))?));
                job.advance(self.solving(place));
            }
            let pack = |(place, waits)| Ok((place, self.pack(place, waits, receipts, job)?));
            sizes.extend(parallel::map(solved, pack)?);
        }
        Ok(sizes)
    }

    fn pack(&self, place: usize, waits: LongWaits, receipts: &Receipts, job: &Job) -> Result<u64> {
        let Self { index, windows, folder, .. } = self;
        let listed = &self.contents.subspaces[place];
        let entries = Entries::read(index, &self.tables[place], listed.stored, waits)?;
        let cpu = Cpu::detect()?;
        let training =
            Training::new(windows, listed.counts, self.entries(place), self.unpacked_bytes(place));
        let (layers, rows) = training.run(cpu, &entries, job)?;
        let scorer = encode::Scorer { cpu, windows, layers: &layers, rows: &rows };
        let wait_code = wait_code::choose(&scorer, &entries);
        let pieces = encode::pieces(&scorer, &wait_code, &entries, job)?;
        let bytes = NewFile { layers, rows, wait_code, pieces }.to_bytes(index, listed);
        folder.write(&file_name(listed.subspace), &bytes)?;
        if let Some(file) = folder.pack_file(index, windows, listed)? {
            receipts.add(listed.subspace, self.fingerprint(place, &file));
        }
        Ok(bytes.len() as u64)
    }
}
