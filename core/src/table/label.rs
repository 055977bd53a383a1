//! The names of table files, and what follows from a name alone.

use super::derived::is_fixed;
use super::{Detail, ESCAPE, OUTCOME_BLOCK, SPAN, derivable};
use crate::game::Subspace;
use crate::table::index::Index;

/// The folder of an index's tables, as a source names it.
pub fn folder_name(index: &Index) -> String {
    let rule_set = index.game().rule_set_name();
    match index.kind().subfolder() {
        Some(inner) => format!("{rule_set}/{inner}"),
        None => rule_set,
    }
}

/// Which file is meant, and all that follows from that alone.
#[derive(Clone, Copy, Debug)]
pub struct Label {
    pub identity: u64,
    pub subspace: Subspace,
    pub detail: Detail,
    pub entries: u64,
    /// That of the format. It is 1 until a header says otherwise.
    pub version: u16,
    pub(super) arrangements: u64,
    /// Whether the file may be only a header.
    pub(super) derivable: bool,
    extension: &'static str,
}

impl Label {
    pub fn new(index: &Index, subspace: Subspace, detail: Detail) -> Self {
        let kind = index.kind();
        Self {
            identity: index.identity(),
            subspace,
            detail,
            entries: index.len(subspace),
            version: 1,
            arrangements: subspace.arrangements(index.game()),
            derivable: is_fixed(index, subspace, detail) || derivable(index, subspace),
            extension: kind.extension(detail),
        }
    }

    pub fn file_name(&self) -> String {
        format!("{}.{}", self.subspace, self.extension)
    }

    /// Its name in a source.
    pub fn name_in(&self, rule_set: &str) -> String {
        format!("{rule_set}/{}", self.file_name())
    }

    #[inline]
    pub fn block_entries(&self) -> usize {
        if self.detail == Detail::Distances && self.version == 1 { SPAN } else { OUTCOME_BLOCK }
    }

    /// The newest version that a file with so many counts can have. Version 2 is for stored
    /// distances that each fit a byte.
    pub fn newest_version(&self, stored: bool, counts: usize) -> u16 {
        let fits = counts <= 2 * usize::from(ESCAPE);
        if self.detail == Detail::Distances && stored && fits { 2 } else { 1 }
    }

    pub fn blocks(&self) -> usize {
        self.entries.div_ceil(self.block_entries() as u64) as usize
    }

    /// A block's checksum covers its file and its place, so that no other block can pass for it.
    pub fn checksum(&self, block: usize, frame: &[u8]) -> [u8; 4] {
        let file =
            u64::from(u32::from_le_bytes(self.subspace.to_bytes())) << 1 | self.detail as u64;
        let seed = self.identity ^ file << 31 ^ block as u64;
        (xxhash_rust::xxh3::xxh3_64_with_seed(frame, seed) as u32).to_le_bytes()
    }
}
