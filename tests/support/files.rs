//! Temporary folders and fixtures.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

/// An empty temporary folder.
pub fn folder() -> TempDir {
    tempfile::tempdir().unwrap()
}

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

/// A text as a user pasted it.
pub fn pasted(name: &str) -> String {
    fs::read_to_string(fixture(&format!("pasted/{name}.txt"))).unwrap()
}

/// The length and hash of every file under a folder.
pub fn contents(root: &Path) -> BTreeMap<PathBuf, (usize, u64)> {
    let mut files = BTreeMap::new();
    let mut open = vec![root.to_owned()];
    while let Some(path) = open.pop() {
        if path.is_dir() {
            open.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else {
            let bytes = fs::read(&path).unwrap();
            let summary = (bytes.len(), xxhash_rust::xxh3::xxh3_64(&bytes));
            files.insert(path.strip_prefix(root).unwrap().to_owned(), summary);
        }
    }
    assert!(!files.is_empty(), "{} is empty", root.display());
    files
}

pub fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let copy = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &copy);
        } else {
            fs::copy(entry.path(), copy).unwrap();
        }
    }
}

/// Spoils the second half of every file under `path`.
pub fn damage(path: &Path) {
    if path.is_dir() {
        fs::read_dir(path).unwrap().for_each(|entry| damage(&entry.unwrap().path()));
    } else {
        let mut bytes = fs::read(path).unwrap();
        let half = bytes.len() / 2;
        bytes[half..].iter_mut().for_each(|byte| *byte ^= 0x55);
        fs::write(path, bytes).unwrap();
    }
}
