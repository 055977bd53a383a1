//! Lists of content hashes, as text.
//!
//! The first line is `morris-tb manifest VERSION IDENTITY`, with the rules' identity in hex. Each
//! other line is a file's name and its content hash. Limit tables have an identity of their own.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::str::FromStr;
use std::{fmt, fs};

use morris_tb_core::internal::table::{ContentHash, Detail, TableFile};

use super::{FileKind, Folder, MANIFEST_FILE};
use crate::game::{Game, Subspace};
use crate::index::Index;
use crate::words::{quoted, without_byte_order_mark};
use crate::{Error, Result};

const VERSION: &str = "1";

macro_rules! built_in {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../tablebases/", $name, ".manifest")))),*]
    };
}

/// Each is named after its rule set's folder, and so ends with the rules' identity.
const BUILT_IN: &[(&str, &str)] = built_in![
    "16points-8mills-45093235b71d7416",
    "24points-16mills-flying-18f71666fa3bdde3",
    "24points-16mills-flying-lasker-c730203614d335a3",
    "24points-20mills-flying-5653654a0f093dae",
    "24points-20mills-flying-fullboardloss-swingban-412d955322016896",
    "24points-20mills-flying-takefrommills-fullboardremove-handcapture-af43864281e92e5a",
    "9points-6mills-flying-632510d042f7db79",
    "9points-8mills-45680d1208b8255d",
];

/// The content hashes of one rule set's files. They are taken over values, so that they are the
/// same for every build, whatever its compressor.
///
/// ```
/// use morris_tb::{Game, verify::Manifest};
///
/// let manifest = Manifest::built_in(&Game::named("three")?).unwrap();
/// assert_eq!(manifest.to_string().parse::<Manifest>()?, manifest);
/// # Ok::<(), morris_tb::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Manifest {
    identity: u64,
    /// Whether its distances are the waits of limit tables.
    has_waits: bool,
    hashes: BTreeMap<(Subspace, Detail), ContentHash>,
}

impl Manifest {
    pub(crate) fn new(index: &Index) -> Self {
        Self {
            identity: index.identity(),
            has_waits: index.kind().has_waits(),
            hashes: BTreeMap::new(),
        }
    }

    /// The list of the files that were copied into a folder, if it has one.
    pub(crate) fn in_folder(folder: &Folder, index: &Index) -> Result<Option<Self>> {
        let path = folder.path().join(MANIFEST_FILE);
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            bytes => bytes.map_err(Error::io(&path))?,
        };
        let damaged = |error: Error| Error::corrupt(&path, error.to_string());
        let manifest: Self = String::from_utf8_lossy(&bytes).parse().map_err(damaged)?;
        manifest.check_rules(index).map_err(damaged)?;
        Ok(Some(Self { hashes: manifest.hashes, ..Self::new(index) }))
    }

    pub(crate) fn write_to(&self, folder: &Folder) -> Result<()> {
        folder.write(MANIFEST_FILE, self.to_string().as_bytes())
    }

    /// The manifest of these rules that is compiled into the library, if there is one.
    pub fn built_in(game: &Game) -> Option<Self> {
        let identity = format!("{:016x}", game.identity());
        let (_, text) = BUILT_IN.iter().find(|(name, _)| name.ends_with(&identity))?;
        Some(text.parse().expect("tests read every built-in manifest"))
    }

    /// The number of files that it lists.
    pub fn files(&self) -> usize {
        self.hashes.len()
    }

    pub(crate) fn check_rules(&self, index: &Index) -> Result<()> {
        if self.identity != index.identity() {
            return Err(Error::input("the manifest is of other rules"));
        }
        Ok(())
    }

    /// Fails if the game's built-in manifest has other values for one of these ordinary tables.
    /// Nothing that is in a folder may be replaced from such a table.
    pub(crate) fn check_known<'a>(
        game: &Game,
        mut files: impl Iterator<Item = &'a TableFile>,
    ) -> Result<()> {
        let Some(known) = Self::built_in(game) else { return Ok(()) };
        match files.find(|file| known.contradicts(file)) {
            Some(file) => Err(Error::corrupt(file.path(), "it differs from the manifest")),
            None => Ok(()),
        }
    }

    /// Whether it lists the file with another hash.
    pub(crate) fn contradicts(&self, file: &TableFile) -> bool {
        self.get(file.label().subspace, file.label().detail).is_some_and(|hash| hash != file.hash())
    }

    pub(crate) fn listed(&self) -> impl Iterator<Item = (Subspace, Detail)> {
        self.hashes.keys().copied()
    }

    pub(crate) fn remove_distances(&mut self) {
        self.hashes.retain(|&(_, detail), _| detail == Detail::Outcomes);
    }

    pub(crate) fn get(&self, subspace: Subspace, detail: Detail) -> Option<ContentHash> {
        self.hashes.get(&(subspace, detail)).copied()
    }

    pub(crate) fn insert(&mut self, subspace: Subspace, detail: Detail, hash: ContentHash) {
        self.hashes.insert((subspace, detail), hash);
    }
}

impl fmt::Display for Manifest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "morris-tb manifest {VERSION} {:016x}", self.identity)?;
        for ((subspace, detail), hash) in &self.hashes {
            let is_waits = self.has_waits && *detail == Detail::Distances;
            let ending = if is_waits { "dtz" } else { detail.extension() };
            writeln!(f, "{subspace}.{ending} {}", blake3::Hash::from(hash.0))?;
        }
        Ok(())
    }
}

impl FromStr for Manifest {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = without_byte_order_mark(text).to_ascii_lowercase();
        let mut lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
        let first = lines.next().map_or("", |(_, line)| line);
        let identity = match first.split_whitespace().collect::<Vec<_>>()[..] {
            ["morris-tb", "manifest", VERSION, identity] => u64::from_str_radix(identity, 16).ok(),
            ["morris-tb", "manifest", version, ..] if version != VERSION => {
                return Err(Error::input(format!(
                    "the manifest's version is {}, and this program reads {VERSION}",
                    quoted(version)
                )));
            }
            _ => None,
        };
        let wanted = || Error::input("a manifest starts with \"morris-tb manifest 1 IDENTITY\"");
        let identity = identity.ok_or_else(wanted)?;
        let mut manifest = Self { identity, has_waits: false, hashes: BTreeMap::new() };
        for (number, line) in lines {
            let fault = |cause| Error::input(format!("line {number}: {} {cause}", quoted(line)));
            let unreadable = || fault("is no table's name and hash");
            let (kind, hash) = entry(line).ok_or_else(unreadable)?;
            let file = kind.table_file().ok_or_else(unreadable)?;
            manifest.has_waits |= matches!(kind, FileKind::Waits(_));
            if manifest.hashes.insert(file, hash).is_some() {
                return Err(fault("repeats a file"));
            }
        }
        Ok(manifest)
    }
}

fn entry(line: &str) -> Option<(FileKind, ContentHash)> {
    let (name, hash) = line.trim().split_once(char::is_whitespace)?;
    let hash = ContentHash(blake3::Hash::from_hex(hash.trim()).ok()?.into());
    Some((FileKind::named(name)?, hash))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn built_in_manifests_are_of_the_rules_that_name_them() {
        for (name, text) in BUILT_IN {
            let manifest: Manifest = text.parse().unwrap();
            assert!(name.ends_with(&format!("-{:016x}", manifest.identity)), "{name}");
        }
    }
}
