//! The list of tables that an unfinished run has passed, kept beside them in `verify.progress`.
//!
//! A line is the program's version, a subspace, and a hash of all the values that its check read.
//! So a line that is torn, or older than a table or the program, matches nothing.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::index::Subspace;

/// Errors are ignored: a read-only folder can be checked, though not in instalments.
pub(super) struct ProgressFile {
    path: PathBuf,
    lines: HashSet<String>,
}

fn line(subspace: Subspace, fingerprint: blake3::Hash) -> String {
    format!("{} {subspace} {fingerprint}", env!("CARGO_PKG_VERSION"))
}

impl ProgressFile {
    pub fn open(folder: &Path, resume: bool) -> Self {
        let path = folder.join("verify.progress");
        let text = resume.then(|| fs::read_to_string(&path).ok()).flatten().unwrap_or_default();
        Self { path, lines: text.lines().map(str::to_owned).collect() }
    }

    pub fn has(&self, subspace: Subspace, fingerprint: blake3::Hash) -> bool {
        self.lines.contains(&line(subspace, fingerprint))
    }

    pub fn add(&self, subspace: Subspace, fingerprint: blake3::Hash) {
        let file = File::options().append(true).create(true).open(&self.path);
        let line = line(subspace, fingerprint) + "\n";
        let _ = file.and_then(|mut file| file.write_all(line.as_bytes()));
    }

    /// Ends the check of these tables, so that the next run repeats it.
    pub fn close(self, checked: &[Subspace]) {
        let text = fs::read_to_string(&self.path).unwrap_or_default();
        let subspace = |line: &str| line.split(' ').nth(1)?.parse().ok();
        let open = |line: &&str| subspace(line).is_some_and(|named| !checked.contains(&named));
        let _ = match text.split_inclusive('\n').filter(open).collect::<String>() {
            others if others.is_empty() => fs::remove_file(self.path),
            others => fs::write(self.path, others),
        };
    }
}
