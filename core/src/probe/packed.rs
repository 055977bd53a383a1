//! Outcomes from a pack, where there is no table.

use std::sync::{Arc, PoisonError, RwLock};

use super::pack::Pack;
use super::tables::Location;
use super::{Detail, Tables};
use crate::{Outcome, Position, Result, Subspace, Value};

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
            && let Some(answer) = pack.reaches(&self.index, self.epoch(), position, goal)?
        {
            return Ok(Some(answer));
        }
        Ok(self.read_outcome(position)?.map(|outcome| outcome >= goal))
    }

    /// The value of a position that has no table.
    #[cold]
    pub(super) fn packed_value(&self, position: &Position) -> Result<Option<Value>> {
        if let Some(outcome) = self.game().final_outcome(position) {
            return Ok(Some(Value::ended(outcome)));
        }
        let Some(pack) = self.pack()? else { return Ok(None) };
        Ok(pack.outcome(&self.index, self.epoch(), position)?.map(Value::from))
    }
}
