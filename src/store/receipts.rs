//! What this user's earlier runs have checked or written, so that resumed work can skip it.
//!
//! Receipts lie in the user's cache folder, and not beside the tables, where they could come with
//! someone else's files. Losing them costs only time, so errors are ignored.
//!
//! A line is the program's version, that of this format, a subspace, and a hash of all that the work
//! read and wrote. So a line that is torn, or older than a file or the program, matches nothing.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::Subspace;

const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "/1");
/// Receipts that have not changed for so long are removed, as their folder may be gone.
const LIFE: Duration = Duration::from_secs(30 * 24 * 3600);

/// The receipts of one kind of work in one folder.
pub(crate) struct Receipts {
    path: Option<PathBuf>,
    lines: HashSet<String>,
}

impl Receipts {
    /// There are none, and none are kept, unless `folder` exists.
    pub fn open(work: &str, folder: &Path) -> Self {
        let path = file_for(work, folder);
        let text = path.as_ref().and_then(|path| fs::read_to_string(path).ok()).unwrap_or_default();
        Self { path, lines: text.lines().map(str::to_owned).collect() }
    }

    pub fn has(&self, subspace: Subspace, fingerprint: blake3::Hash) -> bool {
        self.lines.contains(&line(subspace, fingerprint))
    }

    pub fn add(&self, subspace: Subspace, fingerprint: blake3::Hash) {
        let Some(path) = &self.path else { return };
        let file = File::options().append(true).create(true).open(path);
        let line = line(subspace, fingerprint) + "\n";
        let _ = file.and_then(|mut file| file.write_all(line.as_bytes()));
    }

    /// Has the next run repeat the work on these subspaces.
    pub fn remove(self, subspaces: &[Subspace]) {
        let Some(path) = self.path else { return };
        let text = fs::read_to_string(&path).unwrap_or_default();
        let subspace = |line: &str| line.split(' ').nth(1)?.parse().ok();
        let stays = |line: &&str| subspace(line).is_some_and(|named| !subspaces.contains(&named));
        let others: String = text.split_inclusive('\n').filter(stays).collect();
        let _ = if others.is_empty() { fs::remove_file(path) } else { fs::write(path, others) };
    }
}

fn line(subspace: Subspace, fingerprint: blake3::Hash) -> String {
    format!("{VERSION} {subspace} {fingerprint}")
}

fn file_for(work: &str, folder: &Path) -> Option<PathBuf> {
    let name = blake3::hash(folder.canonicalize().ok()?.as_os_str().as_encoded_bytes());
    let store = crate::user_folders::cache_folder()?.join("receipts");
    fs::create_dir_all(&store).ok()?;
    for entry in fs::read_dir(&store).ok()?.flatten() {
        let changed = entry.metadata().and_then(|metadata| metadata.modified());
        if changed.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > LIFE)) {
            let _ = fs::remove_file(entry.path());
        }
    }
    Some(store.join(format!("{name}.{work}")))
}
