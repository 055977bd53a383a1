//! The check of the disk before a long write.

use std::path::Path;

use crate::words::size;
use crate::{Error, Result};

/// The free bytes where a folder is or will be, and the part of its path that exists.
pub(crate) fn free_space(folder: &Path) -> Result<(u64, &Path)> {
    let existing = folder.ancestors().find(|path| path.exists()).unwrap_or(Path::new("."));
    Ok((fs4::available_space(existing).map_err(Error::io(existing))?, existing))
}

/// Makes a folder, unless its disk lacks room for so many bytes.
pub(crate) fn make_with_room(folder: &Path, bytes: u64) -> Result<()> {
    let (free, existing) = free_space(folder)?;
    if bytes > free {
        let place = existing.display();
        return Err(Error::TooLarge(format!(
            "not enough disk: the files need {}, but {place} has {} free",
            size(bytes),
            size(free)
        )));
    }
    std::fs::create_dir_all(folder).map_err(Error::io(folder))
}

/// It is no error if the file is not there.
pub(crate) fn remove_file(path: &Path) -> Result<()> {
    match std::fs::remove_file(path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(()),
        removed => removed.map_err(Error::io(path)),
    }
}
