//! A file's content hash.

use morris_tb_core::internal::table::{CHUNK, ContentHash, Detail, TableFile};
use rayon::prelude::*;

use crate::{Error, Result};

/// The content hash of a file with these counts, and these hashes of its uncompressed chunks.
pub(super) fn content_hash(counts: &[u64], chunks: &[blake3::Hash]) -> ContentHash {
    let mut hasher = blake3::Hasher::new();
    for count in counts {
        hasher.update(&count.to_le_bytes());
    }
    for chunk in chunks {
        hasher.update(chunk.as_bytes());
    }
    ContentHash(hasher.finalize().into())
}

pub(crate) trait Check {
    /// Checks every block's checksum and the content hash.
    fn check(&self) -> Result<()>;
    /// Checks the content hash, given the hashes of the uncompressed chunks.
    fn check_hash(&self, chunks: &[blake3::Hash]) -> Result<()>;
}

impl Check for TableFile {
    fn check(&self) -> Result<()> {
        let label = self.label();
        let blocks = if self.stored() { label.blocks() } else { 0 };
        let most_bytes = 3 * label.block_entries();
        let per_chunk = CHUNK / label.block_entries();
        let hash_chunk = |first: usize| {
            let mut content = Vec::with_capacity(CHUNK + most_bytes);
            let mut length = 0;
            for block in first..blocks.min(first + per_chunk) {
                content.resize(content.len().max(length + most_bytes), 0);
                self.touch_block(block + 1);
                let out = &mut content[length..length + most_bytes];
                length += match label.detail {
                    Detail::Outcomes => self.read_outcomes(block, out)?,
                    Detail::Distances => self.read_distances(block, out)?,
                };
            }
            Ok(blake3::hash(&content[..length]))
        };
        let hashes: Vec<Result<_>> =
            (0..blocks).into_par_iter().step_by(per_chunk).map(hash_chunk).collect();
        // The error is that of the first damaged block, whichever thread met one first.
        self.check_hash(&hashes.into_iter().collect::<Result<Vec<_>>>()?)
    }

    fn check_hash(&self, chunks: &[blake3::Hash]) -> Result<()> {
        if content_hash(self.counts(), chunks) != self.hash() {
            return Err(Error::corrupt(self.path(), "its values do not match its content hash"));
        }
        Ok(())
    }
}
