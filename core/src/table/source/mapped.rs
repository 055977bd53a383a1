//! Table files in a folder, mapped into memory.
#![allow(unsafe_code)]

use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};

use memmap2::Mmap;

use super::read::{InMemory, ReadAt, Source};
use crate::{Error, Result};

/// A folder of tables, whose files are mapped into memory as they are needed.
///
/// A file that is open must not be overwritten or shortened: rename a new one over it, as a build
/// does. Windows refuses even that while any program has the file mapped.
#[derive(Clone, Debug)]
pub struct MappedFiles {
    root: PathBuf,
}

impl MappedFiles {
    /// The files under `root`, which holds a folder for each rule set, and need not exist yet.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into() }
    }

    /// The same, but `root` may also be the folder of `rule_set` itself.
    #[doc(hidden)]
    pub fn holding(root: &Path, rule_set: &str) -> Result<Self> {
        let shown = root.display();
        if root.is_file() {
            return Err(Error::input(format!("{shown} is a file, not a folder of tables")));
        }
        let last = root.file_name().and_then(|last| last.to_str());
        match last.filter(|last| rule_set_identity(last).is_some()) {
            None => Ok(Self::new(root)),
            Some(last) if last == rule_set => Ok(Self::new(root.parent().unwrap_or(root))),
            Some(_) => Err(Error::input(format!(
                "{shown} holds tables of other rules: this game's are called {rule_set}"
            ))),
        }
    }
}

impl Source for MappedFiles {
    fn open(&self, name: &str) -> io::Result<Option<Box<dyn ReadAt>>> {
        let path = self.path(name);
        let file = match File::open(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            file => file?,
        };
        let opened = stamp(&file.metadata()?);
        // SAFETY: a table is written under another name and renamed into place, and is never changed
        // afterwards. A repair replaces the name, which leaves existing mappings whole.
        let bytes = unsafe { Mmap::map(&file) }?;
        let is_current = move || fs::metadata(&path).is_ok_and(|now| stamp(&now) == opened);
        Ok(Some(Box::new(InMemory(bytes, is_current))))
    }

    fn path(&self, name: &str) -> PathBuf {
        name.split('/').fold(self.root.clone(), |path, part| path.join(part))
    }
}

/// What tells a file from one that has replaced it.
fn stamp(file: &Metadata) -> impl Eq + Send + Sync + use<> {
    #[cfg(unix)]
    let number = std::os::unix::fs::MetadataExt::ino(file);
    #[cfg(not(unix))]
    let number = 0;
    (number, file.len(), file.modified().ok())
}

/// The identity of the rules, if this is the name of a rule set's folder.
#[doc(hidden)]
pub fn rule_set_identity(name: &str) -> Option<u64> {
    let identity = name.rsplit('-').next()?;
    if !name.contains("points-") || identity.len() != 16 {
        return None;
    }
    u64::from_str_radix(identity, 16).ok()
}
