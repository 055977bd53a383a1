//! Keeping two builds in one folder from solving the same unit.

use morris_tb_core::internal::graph;

use crate::Result;
use crate::game::{Game, Subspace};
use crate::store::{Folder, Lock};

/// The lock of a subspace's unit, or `None` while another build holds it.
pub(crate) fn try_lock(folder: &Folder, game: &Game, subspace: Subspace) -> Result<Option<Lock>> {
    Lock::try_take(folder.path().join(format!("{}.lock", graph::members(game, subspace)[0])))
}

/// Removes the drafts and locks of programs that died.
///
/// A build of `only` one unit clears only that unit's. The others may be at work on other nodes of
/// a cluster, whose locks this node cannot always see.
pub(crate) fn clear_leftovers(folder: &Folder, game: &Game, only: Option<Subspace>) -> Result<()> {
    let own = only.map(|only| graph::members(game, only));
    let is_own = |subspace: Option<Subspace>| {
        own.as_ref().is_none_or(|own| subspace.is_some_and(|subspace| own.contains(&subspace)))
    };
    let catalogue = folder.catalogue()?;
    catalogue.clear_drafts(|kind| is_own(kind.subspace()))?;
    for subspace in catalogue.locks().filter(|&subspace| is_own(Some(subspace))) {
        // Dropping a lock removes its file.
        drop(try_lock(folder, game, subspace)?);
    }
    Ok(())
}
