//! The open tables, by subspace. Each is opened when it is first needed.
//!
//! A probe takes no lock, so nothing here is ever taken back: a table whose files have been
//! replaced stays open, and points to its successor.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};
use std::sync::{Arc, OnceLock};

use crate::Result;
use crate::game::Subspace;
use crate::table::index::Index;
use crate::table::source::Source;
use crate::table::{Detail, OUTCOME_BLOCK, Table, folder_name};

pub(super) struct OpenTable {
    /// Its outcomes. Distances are opened apart, so that damage to them spares outcome probes.
    pub outcomes: Table,
    with_distances: OnceLock<Table>,
    /// The last epoch in which the distances were found missing.
    lacked_distances: AtomicU32,
    /// The number of the source that has it.
    pub source: usize,
    /// The cache key of its first block; the others follow.
    pub first_key: u64,
    successor: OnceLock<Slot>,
}

#[derive(Default)]
struct Slot {
    table: OnceLock<Box<OpenTable>>,
    /// The last epoch in which the table was found to be current.
    current: AtomicU32,
    /// The last epoch in which it was found missing.
    missing: AtomicU32,
}

pub(super) struct OpenTables {
    /// The first that has a subspace's outcomes gives its table.
    pub sources: Vec<Arc<dyn Source>>,
    pub rule_set: String,
    /// One more than the most men a side.
    radix: usize,
    /// By the two hands, then by the two numbers of men on the board.
    slots: Vec<OnceLock<Box<[Slot]>>>,
    /// Counts the refreshes, from 1.
    epoch: AtomicU32,
    next_key: AtomicU64,
}

impl OpenTables {
    pub fn new(index: &Index, sources: Vec<Arc<dyn Source>>) -> Self {
        let [white, black] = index.game().rules().men;
        let radix = usize::from(white.max(black)) + 1;
        Self {
            sources,
            rule_set: folder_name(index),
            radix,
            slots: (0..radix * radix).map(|_| OnceLock::new()).collect(),
            epoch: 1.into(),
            next_key: 1.into(),
        }
    }

    /// Has each file looked for again when it is next needed.
    pub fn refresh(&self) {
        self.epoch.fetch_add(1, Relaxed);
    }

    #[inline]
    pub fn epoch(&self) -> u32 {
        self.epoch.load(Relaxed)
    }

    #[inline(always)]
    pub fn get(&self, index: &Index, subspace: Subspace) -> Result<Option<&OpenTable>> {
        let radix = self.radix;
        if subspace.mover_total().max(subspace.turned().mover_total()) >= radix {
            return Ok(None);
        }
        let pair = |first: u8, second: u8| usize::from(first) * radix + usize::from(second);
        let slots = self.slots[pair(subspace.mover_hand, subspace.other_hand)]
            .get_or_init(|| (0..radix * radix).map(|_| Slot::default()).collect());
        let slot = &slots[pair(subspace.mover, subspace.other)];
        match slot.table.get() {
            Some(table) if slot.current.load(Relaxed) == self.epoch() => Ok(Some(table)),
            _ => self.look_up(index, subspace, slot),
        }
    }

    /// Follows a slot's successors to a table that is current, or opens one at their end.
    #[cold]
    fn look_up<'a>(
        &self,
        index: &Index,
        subspace: Subspace,
        mut slot: &'a Slot,
    ) -> Result<Option<&'a OpenTable>> {
        let epoch = self.epoch();
        while let Some(table) = slot.table.get() {
            let checked = slot.current.load(Relaxed) == epoch;
            if table.successor.get().is_none() && (checked || table.is_current()) {
                slot.current.store(epoch, Relaxed);
                return Ok(Some(table));
            }
            slot = table.successor.get_or_init(Slot::default);
        }
        if slot.missing.load(Relaxed) == epoch {
            return Ok(None);
        }
        let Some(table) = self.open(index, subspace)? else {
            slot.missing.store(epoch, Relaxed);
            return Ok(None);
        };
        slot.current.store(epoch, Relaxed);
        Ok(Some(slot.table.get_or_init(|| Box::new(table))))
    }

    fn open(&self, index: &Index, subspace: Subspace) -> Result<Option<OpenTable>> {
        for source in 0..self.sources.len() {
            if let Some(outcomes) = self.read(source, index, subspace, Detail::Outcomes)? {
                let blocks = index.len(subspace).div_ceil(OUTCOME_BLOCK as u64);
                return Ok(Some(OpenTable {
                    outcomes,
                    with_distances: OnceLock::new(),
                    lacked_distances: 0.into(),
                    source,
                    first_key: self.next_key.fetch_add(blocks, Relaxed),
                    successor: OnceLock::new(),
                }));
            }
        }
        Ok(None)
    }

    fn read(
        &self,
        source: usize,
        index: &Index,
        subspace: Subspace,
        most: Detail,
    ) -> Result<Option<Table>> {
        Table::open(&*self.sources[source], &self.rule_set, index, subspace, most)
    }

    /// An open table with as much as there is of `most` detail.
    pub fn detailed<'a>(
        &self,
        index: &Index,
        open: &'a OpenTable,
        most: Detail,
    ) -> Result<&'a Table> {
        if most == Detail::Outcomes {
            return Ok(&open.outcomes);
        }
        let epoch = self.epoch();
        if open.with_distances.get().is_none() && open.lacked_distances.load(Relaxed) != epoch {
            let subspace = open.outcomes.outcomes.label().subspace;
            match self.read(open.source, index, subspace, most)?.filter(|t| t.detail() == most) {
                Some(table) => drop(open.with_distances.set(table)),
                None => open.lacked_distances.store(epoch, Relaxed),
            }
        }
        Ok(open.with_distances.get().unwrap_or(&open.outcomes))
    }
}

impl OpenTable {
    /// An entry's key in the cache of derived outcomes.
    #[inline(always)]
    pub fn key(&self, rank: u64) -> u64 {
        self.first_key * OUTCOME_BLOCK as u64 + rank
    }

    fn is_current(&self) -> bool {
        self.outcomes.is_current() && self.with_distances.get().is_none_or(Table::is_current)
    }
}
