//! Making a pack: the smallest files that give every outcome and wait. `docs/internals/packing.md`
//! has the method.

mod choose;
mod encode;
mod entries;
mod ribbon;
mod train;
mod wait_code;
pub(crate) mod waits;
mod write;

use std::cmp::Reverse;
use std::path::Path;

use morris_tb_core::internal::graph;
use morris_tb_core::internal::table::pack::Contents;
use morris_tb_core::internal::table::pack::model::Windows;
use morris_tb_core::internal::table::{Detail, Table};
use serde::Serialize;

use crate::index::{Index, Parities};
use crate::solve::{Scope, WaitPlan};
use crate::store::{Catalogue, Folder, Manifest};
use crate::{Error, Game, Result, Subspace};

pub(crate) use self::choose::counts_of;
pub(crate) use self::entries::Entries;

/// The stored entries that one core packs in a second, training included.
const ENTRIES_A_SECOND: f64 = 2.5e6;
/// The size of a pack's outcomes, in parts of their size in the tables.
const SHARE_OF_SIZE: f64 = 0.56;
/// The size of its waits, for each entry that can have a long one.
const WAIT_BYTES_AN_ENTRY: f64 = 0.014;
/// The memory for each entry of a table that is being packed: its outcome, and its share of the rest.
const BYTES_AN_ENTRY: f64 = 0.6;
/// The memory beside that, for the program and each thread.
const BYTES_A_THREAD: u64 = 48 << 20;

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
    source: Folder,
    folder: Folder,
    /// The index of the pack that is there.
    old: Option<Contents>,
    /// The sizes are 0 where a file is still to be written.
    contents: Contents,
    /// The source of each subspace in the contents.
    tables: Vec<Table>,
    /// For the waits that the tables do not have.
    wait_plan: Option<WaitPlan>,
}

/// A pack, before or after it is written.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Packed {
    /// The rule set's folder in it.
    pub folder: String,
    /// The files of tables to write, or written.
    pub files: usize,
    /// Those that were there already. Before the run, they are yet to be compared with the tables.
    pub skipped: usize,
    /// About how many entries the files to write hold.
    pub entries: u64,
    /// The size of all its files, which is a guess until they are written.
    pub bytes: u64,
    /// A guess at the seconds that one core needs to write them.
    pub cpu_seconds: f64,
    /// A guess at the most memory that this takes, in bytes.
    pub memory: u64,
}

impl Packer {
    /// Chooses what to store of the tables of `scope` in the folder `from`, which must have them all,
    /// and finds what an earlier run has left in the folder `to`. A pack that is there can be mended
    /// or widened, but it is an error if it covers anything that the new one would not.
    ///
    /// If the game has a move limit, the pack is of its limit tables.
    pub fn new(game: &Game, from: &Path, scope: Scope, to: &Path) -> Result<Self> {
        let index = match game.rules().move_limits() {
            Some(_) => Index::of_limit_tables(game)?,
            None => Index::new(game),
        };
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
        let detail = index.kind().written_detail(Detail::Outcomes);
        let mut tables = Vec::new();
        for &subspace in subspaces {
            match source.table(&index, subspace, detail)? {
                Some(table) if built.contains(&subspace) && table.detail() == detail => {
                    tables.push(table)
                }
                _ => return Err(catalogue.lack(&format!("the table {subspace}"))),
            }
        }
        let windows = Windows::new(index.game().board());
        let mut contents = choose::contents(&index, &tables, old.as_ref());
        for listed in &mut contents.subspaces {
            let before = old.as_ref().and_then(|old| old.get(listed.subspace));
            let is_stale = before.is_some_and(|before| before.counts != listed.counts);
            listed.bytes = match folder.pack_file(&index, &windows, listed) {
                Ok(Some(file)) if !is_stale && file.short().is_some() => file.size(),
                _ => 0,
            };
        }
        let wait_plan = waits::plan(&index, contents.stored().map(|listed| listed.subspace))?;
        let source = source.clone();
        let packer = Self { index, windows, source, folder, old, contents, tables, wait_plan };
        packer.check_sources(&packer.unwritten())?;
        Ok(packer)
    }

    /// Refuses to replace the files at these places from tables that are known to be wrong.
    fn check_sources(&self, places: &[usize]) -> Result<()> {
        if self.index.kind().has_waits() {
            // Only ordinary tables have built-in manifests.
            return Ok(());
        }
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

    /// The entries that take as long to pack as a file's waits take to solve.
    fn solving(&self, place: usize) -> u64 {
        let listed = &self.contents.subspaces[place];
        let plan = self.wait_plan.as_ref().filter(|_| listed.stored != Parities::NONE);
        plan.map_or(0, |plan| (plan.seconds(listed.subspace) * ENTRIES_A_SECOND) as u64)
    }

    /// The bytes that the stored entries take in the tables.
    fn unpacked_bytes(&self, place: usize) -> f64 {
        self.tables[place].outcomes.size() as f64 * self.share(place)
    }

    fn likely_bytes(&self, place: usize) -> f64 {
        let loops = graph::loops(self.index.game(), self.contents.subspaces[place].subspace);
        let waits = if loops { self.entries(place) as f64 * WAIT_BYTES_AN_ENTRY } else { 0.0 };
        self.unpacked_bytes(place) * SHARE_OF_SIZE + waits
    }

    /// What is left to do, and what it will cost.
    pub fn summary(&self) -> Packed {
        let unwritten = self.unwritten();
        let entries = unwritten.iter().map(|&place| self.entries(place)).sum();
        let to_write: f64 = unwritten.iter().map(|&place| self.likely_bytes(place)).sum();
        let sizes = self.contents.subspaces.iter().map(|listed| listed.bytes);
        let plan = self.wait_plan.as_ref();
        let solving: u64 = unwritten.iter().map(|&place| self.solving(place)).sum();
        let threads = rayon::current_num_threads();
        let largest = self.stored().take(threads);
        let in_memory: u64 = largest.map(|place| self.tables[place].outcomes.label().entries).sum();
        Packed {
            folder: self.folder.rule_set().display().to_string(),
            files: unwritten.len(),
            skipped: sizes.clone().filter(|&bytes| bytes > 0).count(),
            entries,
            bytes: sizes.sum::<u64>() + to_write as u64,
            cpu_seconds: (entries + solving) as f64 / ENTRIES_A_SECOND,
            memory: plan.map_or(0, WaitPlan::memory)
                + (in_memory as f64 * BYTES_AN_ENTRY) as u64
                + BYTES_A_THREAD * threads as u64,
        }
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
