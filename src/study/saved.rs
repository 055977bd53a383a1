//! What the learners' files have in common.

use std::fs::File;
use std::io;
use std::path::Path;

use crate::{Error, Game, Result};

/// Opens a file that the caller named.
pub(super) fn open(path: &Path) -> Result<File> {
    if path.is_dir() {
        return Err(Error::input(format!("{} is a folder, not a file", path.display())));
    }
    File::open(path).map_err(|cause| Error::input(format!("{}: {cause}", path.display())))
}

/// Has `write` make a draft beside `path`, and then renames it.
pub(super) fn replace(path: &Path, write: impl FnOnce(&Path) -> io::Result<()>) -> Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    let create = |path: &Path| File::create_new(path);
    let draft = tempfile::Builder::new().make_in(folder, create).map_err(Error::io(path))?;
    let usual = draft.as_file().metadata().map_err(Error::io(path))?.permissions();
    let draft = draft.into_temp_path();
    let sync = |()| {
        // `write` may have put a private file of its own in the draft's place.
        let file = File::options().write(true).open(&draft)?;
        file.set_permissions(usual).and_then(|()| file.sync_all())
    };
    write(&draft).and_then(sync).map_err(Error::io(path))?;
    draft.persist(path).map_err(|failure| Error::io(path)(failure.error))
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
