//! Keeping two builds in one folder from solving the same unit.

use std::fs::{self, File, TryLockError};
use std::path::PathBuf;

use super::unit;
use crate::game::Game;
use crate::index::Subspace;
use crate::table::Folder;
use crate::{Error, Result};

/// The right to write a unit's files. The system takes it from a process that dies.
pub(super) struct Lock {
    path: PathBuf,
    _file: File,
}

impl Lock {
    /// The lock of a subspace's unit, or `None` while another build holds it.
    pub fn try_take(folder: &Folder, game: &Game, subspace: Subspace) -> Result<Option<Self>> {
        let path = folder.path().join(format!("{}.lock", unit::members(game, subspace)[0]));
        let open = File::options().write(true).create(true).truncate(false).open(&path);
        let file = open.map_err(Error::io(&path))?;
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Ok(None),
            Err(TryLockError::Error(cause)) => return Err(Error::io(&path)(cause)),
        }
        // The last holder may have removed the file between our opening and our locking it.
        let ours =
            file.try_clone().and_then(same_file::Handle::from_file).map_err(Error::io(&path))?;
        let named = same_file::Handle::from_path(&path).is_ok_and(|named| named == ours);
        Ok(named.then(|| Self { path, _file: file }))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // A lock file that stays behind does no harm, and the next build clears it.
        let _ = fs::remove_file(&self.path);
    }
}

/// Removes the temporary files and locks of builds that died.
///
/// A build of `only` one unit clears only that unit's. The others may be at work on other nodes of
/// a cluster, whose locks this node cannot always see.
pub(super) fn clear_leftovers(folder: &Folder, game: &Game, only: Option<Subspace>) -> Result<()> {
    let mut leftovers = [folder.list("tmp")?, folder.list("lock")?].concat();
    if let Some(only) = only {
        let own = unit::members(game, only);
        leftovers.retain(|(subspace, _)| own.contains(subspace));
    }
    for (subspace, path) in leftovers {
        if let Some(lock) = Lock::try_take(folder, game, subspace)?
            && path != lock.path
            && path.exists()
        {
            fs::remove_file(&path).map_err(Error::io(&path))?;
        }
    }
    Ok(())
}
