//! Making a pack: the smallest files that give every outcome. `docs/internals/packing.md` has the method.

mod choose;
mod encode;
pub(crate) mod guides;
mod outcomes;
mod ribbon;
mod train;

use std::cmp::Reverse;
use std::fs;
use std::path::Path;

use morris_tb_core::internal::Cpu;
use morris_tb_core::internal::table::pack::model::Windows;
use morris_tb_core::internal::table::pack::{
    CONTENTS_FILE, Contents, Frame, Listed, PackFile, file_name,
};
use morris_tb_core::internal::table::{Detail, Table};
use serde::Serialize;

use self::train::Training;
use crate::index::{Index, Parities};
use crate::solve::Scope;
use crate::store::disk::make_with_room;
use crate::store::receipts::Receipts;
use crate::store::{Catalogue, Folder, Lock, Manifest, PACK_LOCK};
use crate::{Error, Game, Job, Result, Subspace, parallel};

pub(crate) use self::choose::counts_of;
pub(crate) use self::outcomes::Outcomes;

/// The stored entries that one core packs in a second, training included.
const ENTRIES_A_SECOND: f64 = 4e6;
/// A pack's size, in parts of the size that its entries have in the tables.
const SHARE_OF_SIZE: f64 = 0.56;

/// The work of packing a built game.
///
/// ```
/// use morris_tb::folders::Packer;
/// use morris_tb::solve::{Build, Plan, Scope};
/// use morris_tb::{Game, Job, Outcome, Tables, probe::Detail};
///
/// let game = Game::named("three")?;
/// let full = tempfile::tempdir().unwrap();
/// let pack = tempfile::tempdir().unwrap();
/// Build::new(Plan::new(&game, Scope::default(), Detail::Outcomes)?, full.path())?.run(&Job::new())?;
/// Packer::new(&game, full.path(), Scope::default(), pack.path())?.run(&Job::new())?;
/// assert_eq!(Tables::open(&game, pack.path())?.outcome(&game.start())?, Some(Outcome::Win));
/// # Ok::<(), morris_tb::Error>(())
/// ```
pub struct Packer {
    index: Index,
    windows: Windows,
    folder: Folder,
    /// The index of the pack that is there.
    old: Option<Contents>,
    /// The sizes are 0 where a file is still to be written.
    contents: Contents,
    /// The source of each subspace in the contents.
    tables: Vec<Table>,
}

/// A pack, before or after it is written.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Packed {
    /// The rule set's folder in it.
    pub folder: String,
    /// The files of outcomes to write, or written.
    pub files: usize,
    /// Those that were there already. Before the run, they are yet to be compared with the tables.
    pub skipped: usize,
    /// About how many entries the files to write hold.
    pub entries: u64,
    /// The size of all its files, which is a guess until they are written.
    pub bytes: u64,
    /// A guess at the seconds that one core needs to write them.
    pub cpu_seconds: f64,
}

impl Packer {
    /// Chooses what to store of the tables of `scope` in the folder `from`, which must have them all,
    /// and finds what an earlier run has left in the folder `to`. A pack that is there can be mended
    /// or widened, but it is an error if it covers anything that the new one would not.
    pub fn new(game: &Game, from: &Path, scope: Scope, to: &Path) -> Result<Self> {
        let index = Index::new(game);
        let source = Folder::new(from, &index)?;
        let folder = source.elsewhere(to, &index)?;
        let mut subspaces = Subspace::all(game);
        subspaces.retain(|&subspace| scope.contains(subspace));
        Self::of(index, &source, &subspaces, folder)
    }

    /// Packs these subspaces. The two folders may be the same.
    pub(crate) fn of(
        index: Index,
        source: &Folder,
        subspaces: &[Subspace],
        folder: Folder,
    ) -> Result<Self> {
        if subspaces.is_empty() {
            return Err(Error::input("that part of the game has no tables"));
        }
        let there = folder.catalogue()?;
        let old = readable_index(&there)?;
        let covered = old.as_ref().map_or_else(|| there.packed(), |old| old.covered().collect());
        if let Some(lost) = covered.iter().find(|subspace| !subspaces.contains(subspace)) {
            return Err(Error::input(format!(
                "{} has a pack that covers {lost}, and this one would not; pack into another folder",
                folder.path().display()
            )));
        }
        let catalogue = source.catalogue()?;
        let built = catalogue.tables(Detail::Outcomes);
        let mut tables = Vec::new();
        for &subspace in subspaces {
            match source.table(&index, subspace, Detail::Outcomes)? {
                Some(table) if built.contains(&subspace) => tables.push(table),
                _ => return Err(catalogue.lack(&format!("the table {subspace}"))),
            }
        }
        let windows = Windows::new(index.game().board());
        let mut contents = choose::contents(&index, &tables, old.as_ref());
        for listed in &mut contents.subspaces {
            let before = old.as_ref().and_then(|old| old.get(listed.subspace));
            let is_stale = before.is_some_and(|before| before.counts != listed.counts);
            listed.bytes = match folder.pack_file(&index, &windows, listed) {
                Ok(Some(file)) if !is_stale => file.size(),
                _ => 0,
            };
        }
        let packer = Self { index, windows, folder, old, contents, tables };
        packer.check_sources(&packer.unwritten())?;
        Ok(packer)
    }

    /// Refuses to replace the files at these places from tables that are known to be wrong.
    fn check_sources(&self, places: &[usize]) -> Result<()> {
        let packed = self.folder.catalogue()?.packed();
        let replaces = |&&place: &&usize| packed.contains(&self.contents.subspaces[place].subspace);
        let sources = places.iter().filter(replaces).map(|&place| &self.tables[place].outcomes);
        Manifest::check_known(self.index.game(), sources)
    }

    /// The places in the contents of the subspaces that get a file, the largest first.
    fn stored(&self) -> impl Iterator<Item = usize> {
        let all = &self.contents.subspaces;
        let mut places = Vec::from_iter(0..all.len());
        places.retain(|&place| all[place].stored != Parities::NONE);
        places.sort_by_key(|&place| Reverse(self.entries(place)));
        places.into_iter()
    }

    fn written(&self) -> Vec<usize> {
        self.stored().filter(|&place| self.contents.subspaces[place].bytes > 0).collect()
    }

    fn unwritten(&self) -> Vec<usize> {
        self.stored().filter(|&place| self.contents.subspaces[place].bytes == 0).collect()
    }

    fn share(&self, place: usize) -> f64 {
        f64::from(self.contents.subspaces[place].stored.0.count_ones()) / 4.0
    }

    fn entries(&self, place: usize) -> u64 {
        (self.tables[place].outcomes.label().entries as f64 * self.share(place)) as u64
    }

    /// The bytes that the stored entries take in the tables.
    fn unpacked_bytes(&self, place: usize) -> f64 {
        self.tables[place].outcomes.size() as f64 * self.share(place)
    }

    /// What is left to do, and what it will cost.
    pub fn summary(&self) -> Packed {
        let unwritten = self.unwritten();
        let entries = unwritten.iter().map(|&place| self.entries(place)).sum();
        let unpacked: f64 = unwritten.iter().map(|&place| self.unpacked_bytes(place)).sum();
        let sizes = self.contents.subspaces.iter().map(|listed| listed.bytes);
        let guides: u64 = self
            .contents
            .guides()
            .map(|guide| guides::size(&self.index, &self.folder, guide))
            .sum();
        Packed {
            folder: self.folder.path().display().to_string(),
            files: unwritten.len(),
            skipped: sizes.clone().filter(|&bytes| bytes > 0).count(),
            entries,
            bytes: sizes.sum::<u64>() + guides + (unpacked * SHARE_OF_SIZE) as u64,
            cpu_seconds: entries as f64 / ENTRIES_A_SECOND,
        }
    }

    /// Writes the pack, on the threads of rayon's pool. A file that is there stays if it gives the
    /// tables' outcomes. Its progress is in entries.
    ///
    /// It ends soon after the job is stopped. A pack that was there works until the new one is whole.
    pub fn run(mut self, job: &Job) -> Result<Packed> {
        job.begin((0..self.tables.len()).map(|place| self.entries(place)).sum(), "entries");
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
        let mut stale = Vec::new();
        for place in self.written() {
            if self.is_right(place, &receipts, job)? {
                job.advance(self.entries(place));
            } else {
                stale.push(place);
            }
        }
        self.check_sources(&stale)?;
        for place in stale {
            self.contents.subspaces[place].bytes = 0;
        }

        let summary = self.summary();
        let kept: u64 = self.contents.subspaces.iter().map(|listed| listed.bytes).sum();
        make_with_room(self.folder.path(), summary.bytes - kept)?;
        let game = self.index.game().clone();
        self.folder.write_variant(&game)?;
        let pack = |place| Ok((place, self.pack(place, &receipts, job)?));
        for (place, bytes) in parallel::map(self.unwritten(), pack)? {
            self.contents.subspaces[place].bytes = bytes;
        }
        guides::write(&self.index, &self.folder, &Vec::from_iter(self.contents.guides()), job)?;
        let list = Frame::seal(game.identity(), &self.contents.to_bytes());
        self.folder.write(CONTENTS_FILE, &list)?;
        self.remove_unused(&there)?;
        Ok(Packed { bytes: self.summary().bytes + list.len() as u64, ..summary })
    }

    /// Removes the files that an unfinished run wrote for subspaces which this pack does not store.
    fn remove_unused(&self, there: &Catalogue) -> Result<()> {
        for subspace in there.packed() {
            if self.contents.get(subspace).is_some_and(|listed| listed.stored == Parities::NONE) {
                let path = self.folder.path().join(file_name(subspace));
                fs::remove_file(&path).map_err(Error::io(&path))?;
            }
        }
        Ok(())
    }

    fn outcomes(&self, place: usize) -> Result<Outcomes<'_>> {
        let stored = self.contents.subspaces[place].stored;
        Outcomes::read(&self.index, &self.tables[place], stored, self.contents.dark)
    }

    /// Whether the file that is there gives the outcomes of the source.
    fn is_right(&self, place: usize, receipts: &Receipts, job: &Job) -> Result<bool> {
        let listed = &self.contents.subspaces[place];
        let Some(file) = self.folder.pack_file(&self.index, &self.windows, listed)? else {
            return Ok(false);
        };
        let fingerprint = self.fingerprint(place, file.as_bytes());
        if !receipts.has(listed.subspace, fingerprint) {
            if self.outcomes(place)?.compare(&file, &self.windows, job)?.wrong.is_some() {
                return Ok(false);
            }
            receipts.add(listed.subspace, fingerprint);
        }
        Ok(true)
    }

    /// A hash of a file's body and of the table that it is from.
    fn fingerprint(&self, place: usize, body: &[u8]) -> blake3::Hash {
        let source = self.tables[place].outcomes.hash();
        blake3::Hasher::new().update(&source.0).update(body).finalize()
    }

    fn pack(&self, place: usize, receipts: &Receipts, job: &Job) -> Result<u64> {
        let Listed { subspace, stored, counts, .. } = self.contents.subspaces[place];
        let outcomes = self.outcomes(place)?;
        let cpu = Cpu::detect()?;
        let training =
            Training::new(&self.windows, counts, self.entries(place), self.unpacked_bytes(place));
        let (layers, rows) = training.run(cpu, &outcomes, job)?;
        let scorer =
            encode::FileScorer { cpu, windows: &self.windows, layers: &layers, rows: &rows };
        let ribbons = encode::ribbons(&scorer, &outcomes, job)?;
        let body = PackFile::body(subspace, stored, &layers, &rows, &ribbons);
        let bytes = Frame::seal(self.index.game().identity(), &body);
        self.folder.write(&file_name(subspace), &bytes)?;
        receipts.add(subspace, self.fingerprint(place, &body));
        Ok(bytes.len() as u64)
    }
}

/// The index of a folder's pack. A damaged one counts as none, and will be replaced.
pub(crate) fn readable_index(catalogue: &Catalogue) -> Result<Option<Contents>> {
    match catalogue.pack() {
        Err(Error::Corrupt { .. }) => Ok(None),
        index => index,
    }
}

impl std::fmt::Debug for Packer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Packer").field("folder", &self.folder).finish_non_exhaustive()
    }
}
