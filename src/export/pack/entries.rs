//! The entries that a pack stores of one table, in memory.

use morris_tb_core::internal::Cpu;
use morris_tb_core::internal::table::pack::model::Windows;
use morris_tb_core::internal::table::pack::{PackFile, SHARD, shard_count, shard_of};
use morris_tb_core::internal::table::{OUTCOME_BLOCK, Span, Table, code};
use rayon::prelude::*;

use super::waits::LongWaits;
use crate::game::PointSet;
use crate::index::{Index, Layout, Men, Parities};
use crate::{Job, Outcome, Result, Subspace};

/// The code, in place of its outcome's, of an entry whose wait is long.
const LONG: u8 = 3;

/// A pack's file, held against a table.
pub(crate) struct Comparison {
    pub entries: u64,
    /// The first entry in which they differ.
    pub wrong: Option<Men>,
}

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub rank: u64,
    pub men: Men,
    /// That of its outcome.
    pub code: u8,
    pub long_wait: Option<u16>,
}

impl Entry {
    #[inline(always)]
    pub fn outcome(&self) -> Outcome {
        Span::outcome_in(self.code, 0)
    }
}

pub(crate) struct Entries<'a> {
    index: &'a Index,
    subspace: Subspace,
    layout: &'a Layout,
    /// Four to a byte.
    codes: Vec<u8>,
    stored: Parities,
    pub waits: LongWaits,
}

impl<'a> Entries<'a> {
    pub fn read(
        index: &'a Index,
        table: &Table,
        stored: Parities,
        waits: LongWaits,
    ) -> Result<Self> {
        let label = table.outcomes.label();
        let mut codes = vec![0; label.blocks() * OUTCOME_BLOCK / 4];
        for (block, bytes) in codes.chunks_mut(OUTCOME_BLOCK / 4).enumerate() {
            table.outcomes.read_outcomes(block, bytes)?;
        }
        for (rank, long) in waits.all() {
            if code_at(&codes, rank) == code(long.outcome) {
                codes[(rank / 4) as usize] |= LONG << (rank % 4 * 2);
            }
        }
        let subspace = label.subspace;
        Ok(Self { index, subspace, layout: index.layout(subspace), codes, stored, waits })
    }

    /// All of the table's entries, stored or not.
    pub fn len(&self) -> u64 {
        self.layout.len
    }

    #[inline(always)]
    fn entry(&self, (rank, men): (u64, Men)) -> Entry {
        let own = code_at(&self.codes, rank);
        let long = if own == LONG { self.waits.get(rank) } else { None };
        let code = long.map_or(own, |long| code(long.outcome));
        Entry { rank, men, code, long_wait: long.map(|long| long.wait) }
    }

    /// The stored ones among `count` entries from `first` on.
    pub fn stretch(&self, first: u64, count: u64) -> impl Iterator<Item = Entry> {
        let all = (first..).zip(self.layout.men(self.index, first..first + count));
        all.filter(|&(_, men)| self.stored.include(self.index.dark, men)).map(|own| self.entry(own))
    }

    /// The mover's men in each shard's entries, one for each class under the symmetries.
    pub fn movers_by_shard(&self) -> Vec<Vec<PointSet>> {
        let index = self.index;
        let count = shard_count(index, self.subspace);
        let mut shards = vec![Vec::new(); count];
        let can_be_stored = |mover| {
            let others = [PointSet::EMPTY, index.dark.last().into()];
            others.into_iter().any(|other| self.stored.include(index.dark, [mover, other]))
        };
        let points = index.game().board().points();
        each_choice(points, self.subspace.mover.into(), PointSet::EMPTY, &mut |mover| {
            if count > 0 && can_be_stored(mover) && index.group.least_image(mover) == mover {
                shards[shard_of(index, count, mover)].push(mover);
            }
        });
        shards
    }

    /// The stored entries in which the mover has some of these men.
    pub fn shard(&self, movers: &[PointSet]) -> Vec<Entry> {
        let Self { index, layout, stored, .. } = *self;
        let mut all = Vec::new();
        for &mover in movers {
            let mut found = Vec::new();
            let free = index.game().board().points() - mover;
            each_choice(free, self.subspace.other.into(), PointSet::EMPTY, &mut |other| {
                if stored.include(index.dark, [mover, other]) {
                    found.push(layout.entry(index, [mover, other]));
                }
            });
            // Where a symmetry keeps the mover's men, an entry comes in several images.
            let images = index.group.twists().map(|twist| index.group.symmetry(twist).set(mover));
            if images.filter(|&image| image == mover).count() > 1 {
                found.sort_unstable_by_key(|&(rank, _)| rank);
                found.dedup_by_key(|&mut (rank, _)| rank);
            }
            all.extend(found.into_iter().map(|own| self.entry(own)));
        }
        all
    }

    /// Compares every stored entry with a pack's file.
    pub fn compare(&self, file: &PackFile, windows: &Windows, job: &Job) -> Result<Comparison> {
        let cpu = Cpu::detect()?;
        let agrees = |entry: &Entry| -> Result<bool> {
            let guess = file.guess(cpu, self.index, windows, entry.rank, entry.men);
            let outcome = file.outcome(cpu, guess)?;
            let long_wait = match outcome {
                Outcome::Draw => None,
                decided => file.long_wait(cpu, guess, decided)?,
            };
            Ok((outcome, long_wait) == (entry.outcome(), entry.long_wait))
        };
        let compare = |number| {
            job.go_on()?;
            let entries = Vec::from_iter(self.stretch(number * SHARD, SHARD));
            let mut wrong = None;
            for entry in &entries {
                if wrong.is_none() && !agrees(entry)? {
                    wrong = Some(entry.men);
                }
            }
            Ok(Comparison { entries: entries.len() as u64, wrong })
        };
        let parts: Vec<Comparison> =
            (0..self.len().div_ceil(SHARD)).into_par_iter().map(compare).collect::<Result<_>>()?;
        Ok(Comparison {
            entries: parts.iter().map(|part| part.entries).sum(),
            wrong: parts.iter().find_map(|part| part.wrong),
        })
    }
}

#[inline(always)]
fn code_at(codes: &[u8], rank: u64) -> u8 {
    codes[(rank / 4) as usize] >> (rank % 4 * 2) & 3
}

/// Calls `visit` with `chosen` and each choice of `count` more points from `free`.
fn each_choice(
    mut free: PointSet,
    count: usize,
    chosen: PointSet,
    visit: &mut impl FnMut(PointSet),
) {
    match count {
        0 => visit(chosen),
        1 => free.for_each(|point| visit(chosen | point)),
        _ => {
            while free.len() >= count
                && let Some(point) = free.next()
            {
                each_choice(free, count - 1, chosen | point, visit);
            }
        }
    }
}
