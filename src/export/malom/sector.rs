//! One sector's file: a header, a slot of three bytes for each position, and a list of overflows.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::path::PathBuf;

use rayon::prelude::*;

use super::family::Family;
use super::slots::Slots;
use crate::draft::Draft;
use crate::solve::Lookup;
use crate::{Error, Job, Outcome, Result, Subspace, Value};

const HEADER_BYTES: usize = 64;
const SLOT_BYTES: usize = 3;
/// The number of overflows follows the slots.
const COUNT_BYTES: usize = 4;
/// The slots that are made together, in parallel, and then written.
const ROUND: usize = 1 << 22;
/// The slots that are looked up together. Their lists fit in the cache.
const PIECE: usize = 4096;

type Slot = [u8; SLOT_BYTES];

pub struct SectorFile<'a> {
    pub path: PathBuf,
    pub sector: Subspace,
    pub family: Family,
    pub slots: &'a Slots,
    /// The number for a win, and the sector's own, as the `.secval` file has them.
    pub win: i32,
    pub value: i32,
}

/// The size of a file with no overflows. The published files may have some.
pub fn size(slots: &Slots, sector: Subspace) -> u64 {
    (HEADER_BYTES + COUNT_BYTES) as u64 + SLOT_BYTES as u64 * slots.count(sector)
}

impl SectorFile<'_> {
    /// Writes it whole or not at all. The job advances by its bytes.
    pub fn write(&self, lookup: Lookup, job: &Job) -> Result<()> {
        let write = || {
            let mut file = Draft::new(&self.path)?;
            file.write_all(&self.header())?;
            self.each_round(lookup, job, |slots| {
                job.advance(slots.as_flattened().len() as u64);
                file.write_all(slots.as_flattened())
            })?;
            file.write_all(&[0; COUNT_BYTES])?;
            job.advance((HEADER_BYTES + COUNT_BYTES) as u64);
            file.finish()
        };
        write().map_err(|cause| self.failure(cause))
    }

    /// Whether the file that is there gives our outcome and distance in every slot.
    pub fn agrees(&self, lookup: Lookup, job: &Job) -> Result<bool> {
        let compare = || {
            let mut file = File::open(&self.path)?;
            let mut header = [0; HEADER_BYTES];
            file.read_exact(&mut header)?;
            let mut agrees = header == self.header();
            let mut theirs = Vec::new();
            self.each_round(lookup, job, |ours| {
                theirs.resize(ours.len(), Slot::default());
                file.read_exact(theirs.as_flattened_mut())?;
                agrees = agrees && theirs.iter().zip(ours).all(|(&a, &b)| self.means(a, b));
                Ok(())
            })?;
            let mut count = [0; COUNT_BYTES];
            file.read_exact(&mut count)?;
            let overflows = 8 * u64::from(u32::from_le_bytes(count));
            Ok(agrees && file.metadata()?.len() == size(self.slots, self.sector) + overflows)
        };
        compare().map_err(|cause| self.failure(cause))
    }

    fn failure(&self, cause: io::Error) -> Error {
        if cause.kind() == ErrorKind::Interrupted {
            Error::Stopped
        } else {
            Error::io(&self.path)(cause)
        }
    }

    fn header(&self) -> [u8; HEADER_BYTES] {
        let numbers = [2, SLOT_BYTES as u32, self.family.low_bits].map(u32::to_le_bytes).concat();
        let mut header = [0; HEADER_BYTES];
        header[..numbers.len()].copy_from_slice(&numbers);
        header
    }

    /// Hands all slots to `take` in order. Each round is taken while the next is made.
    fn each_round(
        &self,
        lookup: Lookup,
        job: &Job,
        mut take: impl FnMut(&[Slot]) -> io::Result<()> + Send,
    ) -> io::Result<()> {
        let others = Slots::others(self.sector);
        let mut ready = Vec::new();
        let mut making = Vec::new();
        for seeds in self.slots.seeds(self.sector).chunks(ROUND.div_ceil(others.len())) {
            if job.is_stopped() {
                return Err(ErrorKind::Interrupted.into());
            }
            making.resize(seeds.len() * others.len(), Slot::default());
            let make = || {
                making.par_chunks_mut(others.len()).zip(seeds).for_each(|(slots, &seed)| {
                    for (slots, others) in slots.chunks_mut(PIECE).zip(others.chunks(PIECE)) {
                        let values = lookup(&self.slots.men(seed, others));
                        for (slot, value) in slots.iter_mut().zip(values) {
                            *slot = self.slot(value);
                        }
                    }
                });
            };
            rayon::join(|| take(&ready), make).0?;
            std::mem::swap(&mut ready, &mut making);
        }
        take(&ready)
    }

    /// No win of these three games is too long for the high field, which holds 511 plies at least.
    fn slot(&self, value: Value) -> Slot {
        let sign = i32::from(value.outcome() == Outcome::Win)
            - i32::from(value.outcome() == Outcome::Loss);
        let bits = self.family.low_bits;
        let low = (sign * self.win - self.value) as u32 & ((1 << bits) - 1);
        let [a, b, c, _] = (u32::from(value.plies().unwrap_or(0)) << bits | low).to_le_bytes();
        [a, b, c]
    }

    /// Whether another writer's slot means the same as ours. The published files rank their draws,
    /// and where two slots hold one position, the second only points to the first.
    fn means(&self, theirs: Slot, ours: Slot) -> bool {
        let fields = |[a, b, c]: Slot| {
            let number = i32::from_le_bytes([0, a, b, c]) >> 8;
            let spare = i32::BITS - self.family.low_bits;
            (number << spare >> spare, number >> self.family.low_bits)
        };
        let is_draw = |slot| (fields(slot).0 + self.value).abs() != self.win;
        let is_pointer = matches!(fields(theirs), (0, -16..=-1));
        theirs == ours || is_pointer || (is_draw(theirs) && is_draw(ours))
    }
}
