//! Making a pack: the smallest files that give every outcome. `docs/pack.md` has the method.

mod choose;
mod encode;
pub(crate) mod guides;
mod outcomes;
mod ribbon;
mod train;

use std::cmp::Reverse;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use morris_tb_core::Cpu;
use morris_tb_core::pack::model::Windows;
use morris_tb_core::pack::{CONTENTS_FILE, Contents, Frame, Listed, PackFile, Parities, file_name};
use serde::Serialize;

pub(crate) use self::outcomes::Outcomes;
use self::train::Training;
use crate::disk::make_with_room;
use crate::draft::Draft;
use crate::index::Index;
use crate::parallel;
use crate::solve::Scope;
use crate::sorting::Arrange;
use crate::source::MappedFiles;
use crate::table::{Detail, Folder, Table, VARIANT_FILE, rule_set_name};
use crate::{Error, Game, Result, Subspace};

/// The stored entries that one core packs in a second, training included.
const ENTRIES_A_SECOND: f64 = 4e6;
/// A pack's size, in parts of the size that its entries have in the tables.
const SHARE_OF_SIZE: f64 = 0.56;

/// The work of packing a built game.
///
/// ```
/// use morris_tb::folders::Packer;
/// use morris_tb::solve::{Build, Plan, Scope};
/// use morris_tb::{Game, Outcome, Tables, probe::Detail};
///
/// let game = Game::named("three")?;
/// let [full, pack] = [(); 2].map(|()| tempfile::tempdir().unwrap());
/// Build::new(Plan::new(&game, Scope::default(), Detail::Outcomes)?, full.path())?.run()?;
/// Packer::new(&game, full.path(), Scope::default(), pack.path())?.run(&false.into(), |_| {})?;
/// assert_eq!(Tables::open(&game, pack.path())?.outcome(&game.start())?, Some(Outcome::Win));
/// # Ok::<(), morris_tb::Error>(())
/// ```
pub struct Packer {
    index: Index,
    windows: Windows,
    folder: Folder,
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
    /// Those that were there already.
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
    /// and finds what an earlier run has left in the folder `to`.
    pub fn new(game: &Game, from: &Path, scope: Scope, to: &Path) -> Result<Self> {
        let index = Index::new(game);
        let source = Folder::new(from, &index)?;
        let folder = source.elsewhere(to, &index)?;
        let mut tables = Vec::new();
        for subspace in Subspace::all(game).into_iter().filter(|&s| scope.contains(s)) {
            let lack = || {
                Error::Missing(format!("{} lacks the table {subspace}", source.path().display()))
            };
            tables.push(source.table(&index, subspace, Detail::Outcomes)?.ok_or_else(lack)?);
        }
        if tables.is_empty() {
            return Err(Error::input("that part of the game has no tables"));
        }
        let windows = Windows::new(game.board());
        let mut contents = choose::contents(&index, &tables);
        let rule_set = rule_set_name(game);
        let written = MappedFiles::holding(to, &rule_set)?;
        for listed in &mut contents.subspaces {
            let file = PackFile::open(
                &written,
                &rule_set,
                &index,
                &windows,
                listed.subspace,
                listed.stored,
            );
            listed.bytes = file.ok().flatten().map_or(0, |file| file.size());
        }
        Ok(Self { index, windows, folder, contents, tables })
    }

    /// The places in the contents of the files to write, the largest first.
    fn unwritten(&self) -> Vec<usize> {
        let all = &self.contents.subspaces;
        let is_due = |&place: &usize| all[place].stored != Parities::NONE && all[place].bytes == 0;
        let mut places = Vec::from_iter((0..all.len()).filter(is_due));
        places.arrange_by_key(|&place| Reverse(self.entries(place)));
        places
    }

    fn guides(&self) -> impl Iterator<Item = Subspace> {
        let guides = self.contents.subspaces.iter().filter(|listed| listed.is_guide);
        guides.map(|listed| listed.subspace)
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
        let guides: u64 =
            self.guides().map(|guide| guides::size(&self.index, &self.folder, guide)).sum();
        Packed {
            folder: self.folder.path().display().to_string(),
            files: unwritten.len(),
            skipped: sizes.clone().filter(|&bytes| bytes > 0).count(),
            entries,
            bytes: sizes.sum::<u64>() + guides + (unpacked * SHARE_OF_SIZE) as u64,
            cpu_seconds: entries as f64 / ENTRIES_A_SECOND,
        }
    }

    /// Writes the pack, on the threads of rayon's pool. `progress` gets the entries as they are done.
    /// It ends soon after `stop` is set, and a later run keeps the files that were finished.
    pub fn run(mut self, stop: &AtomicBool, progress: impl Fn(u64) + Sync) -> Result<Packed> {
        let summary = self.summary();
        make_with_room(self.folder.path(), summary.bytes)?;
        let pack = |place| Ok((place, self.pack(place, stop, &progress)?));
        for (place, bytes) in parallel::map(self.unwritten(), pack)? {
            self.contents.subspaces[place].bytes = bytes;
        }
        guides::write(&self.index, &self.folder, &Vec::from_iter(self.guides()), stop)?;
        let game = self.index.game();
        self.write(VARIANT_FILE, game.to_toml().as_bytes())?;
        let list =
            self.write(CONTENTS_FILE, &Frame::seal(game.identity(), &self.contents.to_bytes()))?;
        Ok(Packed { bytes: self.summary().bytes + list, ..summary })
    }

    fn pack(
        &self,
        place: usize,
        stop: &AtomicBool,
        progress: &(dyn Fn(u64) + Sync),
    ) -> Result<u64> {
        let Listed { subspace, stored, counts, .. } = self.contents.subspaces[place];
        let outcomes =
            Outcomes::read(&self.index, &self.tables[place], stored, self.contents.dark)?;
        let cpu = Cpu::detect()?;
        let training =
            Training::new(&self.windows, counts, self.entries(place), self.unpacked_bytes(place));
        let (layers, rows) = training.run(cpu, &outcomes, stop)?;
        let scorer = encode::Scorer { cpu, windows: &self.windows, layers: &layers, rows: &rows };
        let ribbons = encode::ribbons(&scorer, &outcomes, stop, progress)?;
        let body = PackFile::body(subspace, stored, &layers, &rows, &ribbons);
        self.write(&file_name(subspace), &Frame::seal(self.index.game().identity(), &body))
    }

    fn write(&self, name: &str, bytes: &[u8]) -> Result<u64> {
        let path = self.folder.path().join(name);
        Draft::replace(&path, bytes).map_err(Error::io(&path))?;
        Ok(bytes.len() as u64)
    }
}

impl std::fmt::Debug for Packer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Packer").field("folder", &self.folder).finish_non_exhaustive()
    }
}
