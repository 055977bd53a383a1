//! Outcomes and waits from a pack, where there is no table.

use std::sync::{Arc, PoisonError, RwLock};

use super::pack::{Pack, PackSearch};
use super::tables::Location;
use super::{Detail, Tables};
use crate::game::graph;
use crate::table::index::Parities;
use crate::table::stored_wait;
use crate::{Move, Outcome, Position, Result, Subspace, Value};

/// The share of the caches' memory that holds what a pack's searches have settled.
const CACHE_SHARE: usize = 16;

/// The epoch in which the pack was last looked for, and what was found.
#[derive(Default)]
pub(super) struct OpenPack(RwLock<(u32, Option<Arc<Pack>>)>);

impl Tables {
    /// The pack beside these tables, if there is one.
    #[doc(hidden)]
    pub fn pack(&self) -> Result<Option<Arc<Pack>>> {
        let open = &self.caches.pack.0;
        let epoch = self.epoch();
        let (looked, pack) = open.read().unwrap_or_else(PoisonError::into_inner).clone();
        if looked == epoch {
            return Ok(pack);
        }
        let mut open = open.write().unwrap_or_else(PoisonError::into_inner);
        if !open.1.as_ref().is_some_and(|pack| pack.is_current()) {
            let source = self.open.sources[0].clone();
            let cache_bytes = self.cache_bytes / CACHE_SHARE;
            open.1 = Pack::open(source, self.rule_set(), &self.index, cache_bytes)?.map(Arc::new);
        }
        open.0 = epoch;
        Ok(open.1.clone())
    }

    /// Whether a subspace's outcomes come from a pack, so that a probe may take a search.
    pub(crate) fn is_packed(&self, subspace: Subspace) -> Result<bool> {
        let has_table = self.open.get(&self.index, subspace)?.is_some();
        Ok(!has_table && self.packed_counts(subspace)?.is_some())
    }

    /// Whether the files come from a source that is slow to read.
    pub(crate) fn has_slow_source(&self) -> bool {
        self.open.sources[0].is_slow()
    }

    /// Whether a probe of a subspace would fetch much of a pack. That is so late in the placing phase,
    /// where it takes several placements to reach a stored position.
    pub(crate) fn is_dear(&self, subspace: Subspace) -> Result<bool> {
        if !self.has_slow_source() || !self.is_packed(subspace)? {
            return Ok(false);
        }
        let Some(pack) = self.pack()? else { return Ok(false) };
        let is_left_out =
            |subspace| pack.listed(subspace).is_some_and(|listed| listed.stored == Parities::NONE);
        Ok(is_left_out(subspace)
            && graph::after_placing(self.game(), subspace).is_some_and(is_left_out))
    }

    /// Whether probes of a subspace are too slow for the nodes of a search.
    pub(crate) fn is_slow(&self, subspace: Subspace) -> Result<bool> {
        match self.open.get(&self.index, subspace)? {
            Some(table) => Ok(self.open.sources[table.source].is_slow()),
            None => Ok(true),
        }
    }

    /// The arrangements of a subspace that the pack covers, by the code of their outcome.
    pub(super) fn packed_counts(&self, subspace: Subspace) -> Result<Option<[u64; 3]>> {
        Ok(self.pack()?.and_then(|pack| Some(pack.listed(subspace)?.counts)))
    }

    /// Whether a position's outcome is `goal` or better. From a pack that takes half the search of
    /// [`Tables::outcome`].
    pub(crate) fn reaches(&self, position: &Position, goal: Outcome) -> Result<Option<bool>> {
        if let Location::Absent = self.locate(position, Subspace::of(position), Detail::Outcomes)?
            && let Some(pack) = self.pack()?
            && goal != Outcome::Loss
            && let Some(answer) = self.search(&pack).reaches(position, goal)?
        {
            return Ok(Some(answer));
        }
        Ok(self.read_outcome(position)?.map(|outcome| outcome >= goal))
    }

    /// The value of a position that has no table. Among limit tables, its distance is the wait.
    #[cold]
    pub(super) fn packed_value(&self, position: &Position, most: Detail) -> Result<Option<Value>> {
        let Some(outcome) = self.packed_outcome(position, usize::MAX)? else { return Ok(None) };
        if self.game().final_outcome(position).is_some() {
            return Ok(Some(Value::ended(outcome)));
        }
        if most == Detail::Distances
            && self.index.kind().has_waits()
            && let Some(wait) = self.packed_wait(position, outcome)?
        {
            return Ok(Some(stored_wait(outcome, wait)));
        }
        Ok(Some(outcome.into()))
    }

    /// The pack's outcome, if the next placement, capture or end must come within so many plies.
    pub(super) fn packed_outcome(
        &self,
        position: &Position,
        plies: usize,
    ) -> Result<Option<Outcome>> {
        if let Some(outcome) = self.game().final_outcome(position) {
            return Ok(Some(outcome));
        }
        let Some(pack) = self.pack()? else { return Ok(None) };
        self.search(&pack).outcome(position, plies)
    }

    /// The pack, if it has the waits of a subspace and no table of the user's comes before it.
    pub(crate) fn pack_with_waits(&self, subspace: Subspace) -> Result<Option<Arc<Pack>>> {
        if self.open.get(&self.index, subspace)?.is_some_and(|table| table.source == 0) {
            return Ok(None);
        }
        let has_them =
            |pack: &Arc<Pack>| pack.contents().has_waits() && pack.listed(subspace).is_some();
        Ok(self.pack()?.filter(has_them))
    }

    /// The wait of a position with this outcome, if that is decided and the pack has it.
    pub(super) fn packed_wait(&self, position: &Position, outcome: Outcome) -> Result<Option<u16>> {
        if outcome == Outcome::Draw {
            return Ok(None);
        }
        let Some(pack) = self.pack_with_waits(Subspace::of(position))? else { return Ok(None) };
        self.search(&pack).wait(position, outcome)
    }

    /// A move that wins and keeps to the wait, if the pack has one.
    pub(super) fn packed_win(&self, position: &Position) -> Result<Option<Move>> {
        let Some(pack) = self.pack_with_waits(Subspace::of(position))? else { return Ok(None) };
        if self.search(&pack).reaches(position, Outcome::Win)? != Some(true) {
            return Ok(None);
        }
        self.search(&pack).quickest_move(position)
    }

    fn search<'a>(&'a self, pack: &'a Pack) -> PackSearch<'a> {
        PackSearch::new(pack, &self.index, self.epoch())
    }
}
