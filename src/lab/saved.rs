//! What the learners' files have in common.

use std::fs::File;
use std::path::Path;

use crate::{Error, Game, Result};

/// Opens a file that the caller named.
pub(super) fn open(path: &Path) -> Result<File> {
    if path.is_dir() {
        return Err(Error::input(format!("{} is a folder, not a file", path.display())));
    }
    File::open(path).map_err(|cause| Error::input(format!("{}: {cause}", path.display())))
}

/// Refuses a file of another format version, or of other rules.
pub(super) fn check(
    path: &Path,
    game: &Game,
    versions: [u32; 2],
    identity: [u32; 2],
) -> Result<()> {
    let [found, known] = versions;
    if found != known {
        return Err(Error::corrupt(
            path,
            format!("format version {found}, where {known} is known"),
        ));
    }
    if whole(identity) != game.identity() {
        return Err(Error::input(format!(
            "{} was trained on another board or with other rules than these of {}",
            path.display(),
            game.name()
        )));
    }
    Ok(())
}

/// The low word, and then the high one.
pub(super) fn halves(number: u64) -> [u32; 2] {
    [number as u32, (number >> 32) as u32]
}

pub(super) fn whole([low, high]: [u32; 2]) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}
