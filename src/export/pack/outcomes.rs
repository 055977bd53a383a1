//! The outcomes of one table, in memory.

use morris_tb_core::internal::Cpu;
use morris_tb_core::internal::table::pack::model::Windows;
use morris_tb_core::internal::table::pack::{PackFile, SHARD};
use morris_tb_core::internal::table::{OUTCOME_BLOCK, Table, code};
use rayon::prelude::*;

use crate::game::PointSet;
use crate::index::{Index, Layout, Men, Parities};
use crate::{Job, Result};

/// A pack's file, held against a table.
pub(crate) struct Comparison {
    pub entries: u64,
    /// The first entry in which they differ.
    pub wrong: Option<Men>,
}

/// An entry that a pack stores.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub rank: u64,
    pub men: Men,
    /// That of its outcome.
    pub code: u8,
}

pub(crate) struct Outcomes<'a> {
    index: &'a Index,
    layout: &'a Layout,
    /// Four to a byte.
    codes: Vec<u8>,
    stored: Parities,
    dark: PointSet,
}

impl<'a> Outcomes<'a> {
    pub fn read(index: &'a Index, table: &Table, stored: Parities, dark: PointSet) -> Result<Self> {
        let label = table.outcomes.label();
        let mut codes = vec![0; label.blocks() * OUTCOME_BLOCK / 4];
        for (block, bytes) in codes.chunks_mut(OUTCOME_BLOCK / 4).enumerate() {
            table.outcomes.read_outcomes(block, bytes)?;
        }
        Ok(Self { index, layout: index.layout(label.subspace), codes, stored, dark })
    }

    /// All of the table's entries, stored or not.
    pub fn len(&self) -> u64 {
        self.layout.len
    }

    pub fn shards(&self) -> u64 {
        self.len().div_ceil(SHARD)
    }

    pub fn shard(&self, number: u64) -> Vec<Entry> {
        self.stretch(number * SHARD, SHARD).collect()
    }

    /// Compares every stored entry with a pack's file.
    pub fn compare(&self, file: &PackFile, windows: &Windows, job: &Job) -> Result<Comparison> {
        let cpu = Cpu::detect()?;
        let compare = |shard| {
            job.go_on()?;
            let entries = self.shard(shard);
            let wrong =
                entries.iter().find(|e| code(file.outcome(cpu, windows, e.rank, e.men)) != e.code);
            Ok(Comparison { entries: entries.len() as u64, wrong: wrong.map(|entry| entry.men) })
        };
        let shards: Vec<Comparison> =
            (0..self.shards()).into_par_iter().map(compare).collect::<Result<_>>()?;
        Ok(Comparison {
            entries: shards.iter().map(|shard| shard.entries).sum(),
            wrong: shards.iter().find_map(|shard| shard.wrong),
        })
    }

    /// The stored ones among `count` entries from `first` on.
    pub fn stretch(&self, first: u64, count: u64) -> impl Iterator<Item = Entry> {
        let all = (first..).zip(self.layout.men(self.index, first..first + count));
        all.filter(|&(_, men)| self.stored.include(self.dark, men)).map(|(rank, men)| Entry {
            rank,
            men,
            code: self.codes[(rank / 4) as usize] >> (rank % 4 * 2) & 3,
        })
    }
}
