//! Writing the database that Malom and Sanmill read. `docs/guides/export.md` describes its use.
//!
//! The format is that of Gábor E. Gévay's and Gábor Danner's Malom. A *sector* is a subspace.

mod family;
mod record;
mod sector;
mod slots;
mod values;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use morris_tb_core::internal::graph;
use morris_tb_core::internal::table::Table;
use serde::Serialize;

use crate::draft::Draft;
use crate::index::Index;
use crate::probe::Detail;
use crate::solve::{Lookup, Scope, with_loaded};
use crate::store::disk::make_with_room;
use crate::store::receipts::Receipts;
use crate::store::{Catalogue, Folder, Manifest};
use crate::{Error, Game, Job, Result, Subspace};
use family::Family;
use record::ExportLog;
use sector::SectorFile;
use slots::Slots;
use values::SectorValues;

pub use family::Program;

/// An export that has passed its checks.
pub struct MalomExport {
    index: Index,
    source: Folder,
    to: PathBuf,
    family: Family,
    slots: Slots,
    values: SectorValues,
    record: ExportLog,
    /// The chosen sectors that the target has a whole file of.
    there: Vec<Subspace>,
    /// The others.
    due: Vec<Subspace>,
    summary: Exported,
}

/// What an export writes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Exported {
    /// The sectors to write, or written.
    pub sectors: usize,
    /// Those that the target has already. Before the run, they are yet to be compared with the tables.
    pub skipped: usize,
    /// The size of the new files.
    pub bytes: u64,
    /// Whether the target then has every sector.
    pub whole_game: bool,
    /// Whether this export writes the `.secval` file.
    pub fresh: bool,
}

impl MalomExport {
    /// Plans the export of `scope` from the folder of tables `root` to the folder `to`, under the
    /// rules by which `program` plays the game. It reads no table and writes nothing. Where `to` has
    /// a `.secval` file, the new sectors will agree with it.
    pub fn new(
        game: &Game,
        root: &Path,
        scope: Scope,
        program: Program,
        to: &Path,
    ) -> Result<Self> {
        let (family, game) = Family::of(game, program)?;
        let index = Index::new(&game);
        let slots = Slots::new(game.board())?;
        let all = family::sectors(&game);
        let length = |sector| Some(to.join(family.sector_file(sector)).metadata().ok()?.len());
        let present = BTreeSet::from_iter(all.iter().copied().filter(|&s| length(s).is_some()));
        let is_whole = |sector| length(sector) >= Some(sector::size(&slots, sector));
        let chosen = Vec::from_iter(all.iter().copied().filter(|&sector| scope.contains(sector)));
        if chosen.is_empty() {
            return Err(Error::input(
                "these limits leave no sector: the smallest has 6 men and empty hands",
            ));
        }
        let record = read_record(&to.join(family.record_file()), &game, &present)?;
        let path = to.join(family.values_file());
        let unusable = |why: String| Error::input(format!("{}: {why}", path.display()));
        let found = read_text(&path)?;
        let (values, fresh) =
            SectorValues::choose(family, found.as_deref(), &all, &chosen, &present)
                .map_err(unusable)?;
        let (there, due): (Vec<_>, Vec<_>) = chosen.iter().partition(|&&sector| is_whole(sector));
        let summary = Exported {
            sectors: due.len(),
            skipped: there.len(),
            bytes: due.iter().map(|&sector| sector::size(&slots, sector)).sum(),
            whole_game: all.iter().all(|&sector| scope.contains(sector) || is_whole(sector)),
            fresh,
        };
        let source = Folder::new(root, &index)?;
        Ok(Self {
            index,
            source,
            to: to.to_owned(),
            family,
            slots,
            values,
            record,
            there,
            due,
            summary,
        })
    }

    /// The rule, as `KEY=VALUE`, by which the tables that it reads differ from those of `game`.
    pub fn added_rule(&self, game: &Game) -> Option<&'static str> {
        (game.identity() != self.game().identity()).then_some(self.family.sanmill_rule)
    }

    fn game(&self) -> &Game {
        self.index.game()
    }

    /// What it will write, if the sectors that are there prove right.
    pub fn summary(&self) -> Exported {
        self.summary
    }

    fn bytes(&self, sectors: &[Subspace]) -> u64 {
        sectors.iter().map(|&sector| sector::size(&self.slots, sector)).sum()
    }

    /// Checks the tables, the sectors that are there and the disk, and only then writes each file,
    /// whole or not at all. It ends soon after the job is stopped, and a later export goes on from there.
    /// Its progress is in bytes.
    pub fn run(mut self, job: &Job) -> Result<Exported> {
        job.begin(self.bytes(&self.there) + self.bytes(&self.due), "bytes");
        let built = self.source.catalogue()?;
        for &sector in self.due.iter().chain(&self.there) {
            self.tables(sector).map_err(|error| match error {
                Error::Missing(what) => built.lack(&what),
                error => error,
            })?;
        }
        let stale = self.stale(job)?;
        Catalogue::read(&self.to)?.clear_drafts(|_| true)?;
        make_with_room(&self.to, self.summary.bytes)?;
        let mut due = [&self.due[..], &stale].concat();
        // Sanmill's app puts back any of its own small sectors that it finds missing.
        due.sort_by_key(|&sector| sector::size(&self.slots, sector));
        if self.summary.fresh {
            self.write_text(self.family.values_file(), &self.values)?;
        }
        if !due.is_empty() {
            let identity = self.game().identity();
            self.record.rules.extend(due.iter().map(|&sector| (sector, identity)));
            self.write_text(self.family.record_file(), &self.record)?;
        }
        let receipts = Receipts::open("export", &self.to);
        for &sector in &due {
            let file = self.file(sector);
            self.with_values(sector, job, |lookup| file.write(lookup, job))?;
            receipts.add(sector, self.fingerprint(&file)?);
        }
        Ok(Exported {
            sectors: due.len(),
            skipped: self.there.len() - stale.len(),
            bytes: self.bytes(&due),
            ..self.summary
        })
    }

    /// The sectors that are there with other values than the tables'. It is an error if one of them
    /// is not ours to replace.
    fn stale(&self, job: &Job) -> Result<Vec<Subspace>> {
        let receipts = Receipts::open("export", &self.to);
        let mut stale = Vec::new();
        for &sector in &self.there {
            job.go_on()?;
            let file = self.file(sector);
            let fingerprint = self.fingerprint(&file)?;
            if receipts.has(sector, fingerprint) {
                job.advance(self.bytes(&[sector]));
            } else if self.with_values(sector, job, |lookup| file.agrees(lookup, job))? {
                receipts.add(sector, fingerprint);
                job.advance(self.bytes(&[sector]));
            } else if self.record.rules.contains_key(&sector) {
                Manifest::check_known(
                    self.game(),
                    self.tables(sector)?.iter().flat_map(Table::files),
                )?;
                stale.push(sector);
            } else {
                return Err(Error::input(format!(
                    "{} has other values than the tables, and no export has recorded it; \
                     delete it to have it written anew, or export into another folder",
                    file.path.display()
                )));
            }
        }
        Ok(stale)
    }

    /// The tables that a sector is made from: its own, and those that its distances are derived from.
    fn tables(&self, sector: Subspace) -> Result<Vec<Table>> {
        let open = |subspace| {
            let table = self.source.table(&self.index, subspace, Detail::Distances)?;
            let lack = || Error::Missing(format!("the table {subspace} with its distances"));
            table.filter(|table| table.distances.is_some()).ok_or_else(lack)
        };
        let mut tables = vec![open(sector)?];
        if !tables[0].stored(Detail::Distances) {
            for input in graph::inputs(self.game(), sector) {
                tables.push(open(input)?);
            }
        }
        Ok(tables)
    }

    fn file(&self, sector: Subspace) -> SectorFile<'_> {
        SectorFile {
            path: self.to.join(self.family.sector_file(sector)),
            sector,
            family: self.family,
            slots: &self.slots,
            win: self.values.win,
            value: self.values.values[&sector],
        }
    }

    fn with_values<T>(
        &self,
        sector: Subspace,
        job: &Job,
        work: impl Fn(Lookup) -> Result<T>,
    ) -> Result<T> {
        with_loaded(self.game(), &self.source.root(), sector, job, &work)
    }

    /// A hash of a sector's file, and of all that it is made from.
    fn fingerprint(&self, file: &SectorFile) -> Result<blake3::Hash> {
        let mut hasher = blake3::Hasher::new();
        hasher.update(&self.game().identity().to_le_bytes());
        hasher.update([file.win, file.value].map(i32::to_le_bytes).as_flattened());
        for source in self.tables(file.sector)?.iter().flat_map(Table::files) {
            hasher.update(&source.hash().0);
        }
        let content = File::open(&file.path).map_err(Error::io(&file.path))?;
        Ok(hasher.update_reader(content).map_err(Error::io(&file.path))?.finalize())
    }

    fn write_text(&self, name: String, text: &impl ToString) -> Result<()> {
        let path = self.to.join(name);
        Draft::replace(&path, text.to_string().as_bytes()).map_err(Error::io(&path))
    }
}

/// The record of the sectors that are `present`. It is an error if any is of other rules.
fn read_record(path: &Path, game: &Game, present: &BTreeSet<Subspace>) -> Result<ExportLog> {
    let Some(text) = read_text(path)? else { return Ok(ExportLog::default()) };
    let unusable = |why: &str| Error::input(format!("{}: {why}", path.display()));
    let mut record = ExportLog::parse(&text)
        .ok_or_else(|| unusable("it is no record of an export that this program reads"))?;
    record.rules.retain(|sector, _| present.contains(sector));
    if record.rules.values().any(|&identity| identity != game.identity()) {
        return Err(unusable(
            "the sectors beside it have the other program's rules; export into another folder",
        ));
    }
    Ok(record)
}

fn read_text(path: &Path) -> Result<Option<String>> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        bytes => Ok(Some(String::from_utf8_lossy(&bytes.map_err(Error::io(path))?).into_owned())),
    }
}

impl std::fmt::Debug for MalomExport {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.summary.fmt(f)
    }
}
