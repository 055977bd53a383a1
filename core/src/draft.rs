//! Replacing a file so that it is always whole: the old one, or the new.

use std::fs::{self, File, Metadata, TryLockError};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// The longest chain of symbolic links that is followed, as on Linux.
const MOST_LINKS: usize = 40;
/// The most characters of a name that its draft repeats, so that the draft's fits in 255 bytes.
const NAME_CHARACTERS: usize = 60;
/// The length of the random part of a draft's name.
const RANDOM_CHARACTERS: usize = 6;
/// Names of files that are already open, which a rename would take from under their owner.
const DESCRIPTORS: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"];

/// The next content of a file, kept beside it as `NAME.RANDOM.tmp` until [`Draft::finish`].
/// Dropping it leaves the file as it was. It is locked, which tells it from a dead program's.
///
/// A new file has the usual permissions, and an old one keeps its own. A symbolic link is
/// followed. A pipe or a device has nothing to lose, and is written directly.
#[derive(Debug)]
pub struct Draft {
    file: File,
    /// The draft's own name, and the one that it will take.
    rename: Option<(TempPath, PathBuf)>,
}

impl Draft {
    /// Begins to replace, or to make, the file at `path`.
    pub fn new(path: &Path) -> io::Result<Self> {
        let Some(target) = Self::target(path)? else {
            return Ok(Self { file: File::options().append(true).open(path)?, rename: None });
        };
        let (Some(folder), Some(name)) = (target.parent(), target.file_name()) else {
            return Err(ErrorKind::IsADirectory.into());
        };
        let prefix: String = name.to_string_lossy().chars().take(NAME_CHARACTERS).collect();
        let (file, own_path) = tempfile::Builder::new()
            .prefix(&(prefix + "."))
            .rand_bytes(RANDOM_CHARACTERS)
            .suffix(".tmp")
            .make_in(folder, create_locked)?
            .into_parts();
        if let Ok(old) = fs::metadata(&target) {
            inherit(&file, &old);
        }
        Ok(Self { file, rename: Some((own_path, target)) })
    }

    /// Replaces, or makes, the file at `path` in one step.
    pub fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
        let mut draft = Self::new(path)?;
        draft.write_all(content)?;
        draft.finish()
    }

    /// The file that a draft for `path` would become, or `None` if it is written directly.
    pub fn target(path: &Path) -> io::Result<Option<PathBuf>> {
        match fs::metadata(path) {
            Ok(found) if found.is_dir() => return Err(ErrorKind::IsADirectory.into()),
            Ok(found) if !found.is_file() => return Ok(None),
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
            _ => {}
        }
        // `canonicalize` would not follow a link to a file that is yet to be made.
        let mut target = std::path::absolute(path)?;
        for _ in 0..MOST_LINKS {
            if DESCRIPTORS.iter().any(|name| target.starts_with(name)) {
                return Ok(None);
            }
            let Ok(next) = fs::read_link(&target) else { break };
            target.pop();
            target.push(next);
        }
        if target.to_string_lossy().ends_with(std::path::is_separator) {
            Err(ErrorKind::IsADirectory.into())
        } else {
            Ok(Some(target))
        }
    }

    /// The name that the draft at `path` is to take, if `path` is named as drafts are.
    pub fn final_name(path: &Path) -> Option<&str> {
        let (name, random) = path.file_name()?.to_str()?.strip_suffix(".tmp")?.rsplit_once('.')?;
        let is_random = random.bytes().all(|byte| byte.is_ascii_alphanumeric());
        (is_random && random.len() == RANDOM_CHARACTERS).then_some(name)
    }

    /// Removes the draft at `path`, unless a program is still writing it.
    pub fn remove_if_abandoned(path: &Path) -> io::Result<()> {
        // Another user's draft may be closed to us, and is theirs to clear.
        let Ok(file) = File::options().write(true).open(path) else { return Ok(()) };
        if file.try_lock().is_err() {
            return Ok(());
        }
        match fs::remove_file(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            removed => removed,
        }
    }

    /// Where the draft lies, for a program that may exit without dropping it.
    pub fn path(&self) -> Option<&Path> {
        self.rename.as_ref().map(|(own_path, _)| &**own_path)
    }

    /// Flushes the draft to the disk, and renames it into place.
    pub fn finish(self) -> io::Result<()> {
        let Some((own_path, target)) = self.rename else { return Ok(()) };
        self.file.sync_all()?;
        // The file stays open, and so locked, until it has its name.
        own_path.persist(target).map_err(|failure| explain(failure.error, cfg!(windows)))
    }
}

/// Opens a new file like any other, so that the umask decides who may read it.
fn create_locked(path: &Path) -> io::Result<File> {
    let file = File::create_new(path)?;
    // Until it is locked it looks abandoned. If it is being cleared, this error asks for a new name.
    if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) || !path.exists() {
        return Err(ErrorKind::AlreadyExists.into());
    }
    Ok(file)
}

/// Windows will not replace a file that is mapped, and its message does not say so.
fn explain(error: io::Error, windows: bool) -> io::Error {
    // Access denied, a sharing violation, and a mapped section.
    if !windows || !matches!(error.raw_os_error(), Some(5 | 32 | 1224)) {
        return error;
    }
    let advice = "Windows cannot replace a file that a program has open, so close any that uses it";
    io::Error::new(error.kind(), format!("{error}; {advice}"))
}

/// Passes on the owner and the mode, as far as the user and the file system allow.
fn inherit(file: &File, old: &Metadata) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let _ = fchown(file, None, Some(old.gid()));
        let _ = fchown(file, Some(old.uid()), None);
    }
    let _ = file.set_permissions(old.permissions());
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Seek for Draft {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mapped_file_is_explained_on_windows_alone() {
        let message = |windows| explain(io::Error::from_raw_os_error(1224), windows).to_string();
        assert!(message(true).contains("close any that uses it"));
        assert!(!message(false).contains("Windows cannot"));
    }
}
