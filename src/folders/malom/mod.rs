//! Writing the database that Malom and Sanmill read. `docs/sanmill.md` describes its use.
//!
//! The format is that of Gábor E. Gévay's and Gábor Danner's Malom. A *sector* is a subspace, and
//! its file has a header, a slot of three bytes for each position, and a count of no overflows.

mod family;
mod slots;
mod values;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;
use serde::Serialize;

use crate::disk::make_with_room;
use crate::draft::Draft;
use crate::probe::Detail;
use crate::solve::{Lookup, Scope, with_loaded};
use crate::{Error, Game, Outcome, Result, Subspace, Tables, Value};
use family::Family;
use slots::Slots;
use values::SectorValues;

const HEADER_BYTES: usize = 64;
const SLOT_BYTES: usize = 3;
/// The slots that are made together, in parallel, and then written.
const ROUND: usize = 1 << 22;
/// The slots that are looked up together. Their lists fit in the cache.
const PIECE: usize = 4096;

/// An export that has passed its checks.
pub struct MalomExport {
    game: Game,
    root: PathBuf,
    to: PathBuf,
    detail: Detail,
    family: Family,
    slots: Slots,
    values: SectorValues,
    /// The sectors whose files the target lacks.
    due: Vec<Subspace>,
    summary: Exported,
}

/// What an export writes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Exported {
    /// The sectors to write.
    pub sectors: usize,
    /// Those that the target has already, and keeps.
    pub skipped: usize,
    /// The size of the new files.
    pub bytes: u64,
    /// Whether the target then has every sector.
    pub whole_game: bool,
    /// Whether the target had no `.secval` file, so that this export writes its own.
    pub fresh: bool,
}

impl MalomExport {
    /// Plans the export of `scope` from the folder of tables `root` to the folder `to`. It reads no
    /// table and writes nothing. Where `to` has a `.secval` file, the new sectors will agree with it.
    ///
    /// With outcomes alone every win is given as one in 1, so a player may never finish it.
    pub fn new(game: &Game, root: &Path, scope: Scope, detail: Detail, to: &Path) -> Result<Self> {
        let family = Family::of(game)?;
        let all = family::sectors(game);
        let path = to.join(format!("{}.secval", family.prefix));
        let is_there = |sector: &Subspace| to.join(family.sector_file(*sector)).exists();
        let unusable = |why: String| Error::input(format!("{}: {why}", path.display()));
        let fresh = !path.exists();
        let values = match fresh {
            true if all.iter().any(is_there) => {
                return Err(unusable(
                    "it is missing, and the sectors beside it mean nothing without it".into(),
                ));
            }
            true => SectorValues {
                win: family.win,
                values: all.iter().map(|&sector| (sector, 0)).collect(),
            },
            false => {
                let text = fs::read(&path).map_err(Error::io(&path))?;
                SectorValues::parse(&String::from_utf8_lossy(&text))
                    .ok_or_else(|| unusable("it is no list of sector values".into()))?
            }
        };
        let slots = Slots::new(game.board())?;
        let size = |sector| (HEADER_BYTES + 4) as u64 + SLOT_BYTES as u64 * slots.count(sector);
        // The published files may end with overflows. A shorter one was cut off.
        let is_whole = |sector: Subspace| {
            to.join(family.sector_file(sector))
                .metadata()
                .is_ok_and(|file| file.len() >= size(sector))
        };
        let (kept, due): (Vec<_>, Vec<_>) =
            all.iter().copied().filter(|&s| scope.contains(s)).partition(|&s| is_whole(s));
        if kept.is_empty() && due.is_empty() {
            return Err(Error::input(
                "these limits leave no sector: the smallest has 6 men and empty hands",
            ));
        }
        for sector in &due {
            let value = values
                .values
                .get(sector)
                .ok_or_else(|| unusable(format!("it does not list {sector}")))?;
            if values.win + value.abs() >= 1 << (family.low_bits - 1) {
                return Err(unusable(format!("its value for {sector} is too large")));
            }
        }
        let summary = Exported {
            sectors: due.len(),
            skipped: kept.len(),
            bytes: due.iter().map(|&sector| size(sector)).sum(),
            whole_game: all.iter().all(|&sector| scope.contains(sector) || is_whole(sector)),
            fresh,
        };
        Ok(Self {
            game: game.clone(),
            root: root.to_owned(),
            to: to.to_owned(),
            detail,
            family,
            slots,
            values,
            due,
            summary,
        })
    }

    /// What it will write.
    pub fn summary(&self) -> Exported {
        self.summary
    }

    /// Checks the tables and the disk, and writes each file whole or not at all. It ends soon after
    /// `stop` is set, and a later export goes on from there. `progress` gets the bytes as they are written.
    pub fn run(&self, stop: &AtomicBool, progress: impl Fn(u64)) -> Result<()> {
        let tables = Tables::open(&self.game, &self.root)?.without_embedded();
        for &sector in &self.due {
            match tables.detail(sector)? {
                None => {
                    return Err(Error::Missing(format!(
                        "there is no table {sector}; `morris build` makes it"
                    )));
                }
                Some(there) if there < self.detail => {
                    return Err(Error::Missing(format!("the table {sector} has no distances")));
                }
                Some(_) => {}
            }
        }
        make_with_room(&self.to, self.summary.bytes)?;
        if self.summary.fresh {
            let path = self.to.join(format!("{}.secval", self.family.prefix));
            Draft::replace(&path, self.values.to_string().as_bytes()).map_err(Error::io(&path))?;
        }
        for &sector in &self.due {
            let path = self.to.join(self.family.sector_file(sector));
            with_loaded(
                &self.game,
                &self.root,
                sector,
                self.detail,
                stop,
                &mut |lookup| match self.write(&path, sector, lookup, stop, &progress) {
                    Err(_) if stop.load(Ordering::Relaxed) => Err(Error::Stopped),
                    written => written.map_err(Error::io(&path)),
                },
            )?;
        }
        Ok(())
    }

    fn write(
        &self,
        path: &Path,
        sector: Subspace,
        lookup: Lookup,
        stop: &AtomicBool,
        progress: &dyn Fn(u64),
    ) -> io::Result<()> {
        let mut file = Draft::new(path)?;
        let mut header =
            [2, SLOT_BYTES as u32, self.family.low_bits].map(u32::to_le_bytes).concat();
        header.resize(HEADER_BYTES, 0);
        file.write_all(&header)?;
        let others = Slots::others(sector);
        let sector_value = self.values.values[&sector];
        let mut ready = Vec::new();
        let mut making = Vec::new();
        // Each round is written while the next is made.
        for seeds in self.slots.seeds(sector).chunks(ROUND.div_ceil(others.len())).chain([&[][..]])
        {
            if stop.load(Ordering::Relaxed) {
                return Err(io::ErrorKind::Interrupted.into());
            }
            making.resize(seeds.len() * others.len(), [0; SLOT_BYTES]);
            let make = || {
                making.par_chunks_mut(others.len()).zip(seeds).for_each(|(slots, &seed)| {
                    for (slots, others) in slots.chunks_mut(PIECE).zip(others.chunks(PIECE)) {
                        for (slot, value) in
                            slots.iter_mut().zip(lookup(&self.slots.men(seed, others)))
                        {
                            *slot = self.slot(value, sector_value);
                        }
                    }
                });
            };
            rayon::join(|| file.write_all(ready.as_flattened()), make).0?;
            progress(ready.as_flattened().len() as u64);
            std::mem::swap(&mut ready, &mut making);
        }
        file.write_all(&[0; 4])?;
        progress(HEADER_BYTES as u64 + 4);
        file.finish()
    }

    /// No win of these three games is too long for the high field, which holds 511 plies at least.
    fn slot(&self, value: Value, sector_value: i32) -> [u8; SLOT_BYTES] {
        let sign = i32::from(value.outcome() == Outcome::Win)
            - i32::from(value.outcome() == Outcome::Loss);
        let low =
            (sign * self.values.win - sector_value) as u32 & ((1 << self.family.low_bits) - 1);
        let [a, b, c, _] =
            (u32::from(value.plies().unwrap_or(0)) << self.family.low_bits | low).to_le_bytes();
        [a, b, c]
    }
}

impl std::fmt::Debug for MalomExport {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.summary.fmt(f)
    }
}
