//! Keeping two programs from doing the same work in one folder.

use std::fs::{self, File, TryLockError};
use std::path::PathBuf;

use crate::{Error, Result};

/// The right to write some files. The system takes it from a process that dies.
pub(crate) struct Lock {
    path: PathBuf,
    _file: File,
}

impl Lock {
    /// `None` while another program holds it.
    pub fn try_take(path: PathBuf) -> Result<Option<Self>> {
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
        // A lock file that stays behind does no harm, and the next run clears it.
        let _ = fs::remove_file(&self.path);
    }
}
