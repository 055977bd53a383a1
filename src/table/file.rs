//! Reading one table file.
//!
//! After the header comes the directory: five bytes for the offset of each block, and five for
//! the end of the last. A block is a four-byte checksum and a frame: outcomes in their own code, or
//! distances in a zstd frame without its magic number.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use zstd::bulk::Decompressor;

use super::header::Header;
use super::{CHUNK, ContentHash, Detail, Label, codec};
use crate::{Error, Result};

pub(super) const OFFSET_BYTES: usize = 5;
pub(super) const ZSTD_MAGIC: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];

thread_local! {
    /// A decompressor, and room to put a frame together.
    static UNPACKER: RefCell<(Decompressor<'static>, Vec<u8>)> = RefCell::default();
}

pub(crate) struct TableFile {
    bytes: Box<dyn AsRef<[u8]> + Send + Sync>,
    path: PathBuf,
    label: Label,
    header: Header,
}

impl TableFile {
    /// Checks the header of a file's bytes. `path` is for messages.
    pub fn new(
        bytes: impl AsRef<[u8]> + Send + Sync + 'static,
        path: PathBuf,
        label: Label,
    ) -> Result<Self> {
        let header =
            Header::parse(bytes.as_ref(), &label).map_err(|why| Error::corrupt(&path, why))?;
        Ok(Self { bytes: Box::new(bytes), path, label, header })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn label(&self) -> &Label {
        &self.label
    }

    /// Whether it holds blocks. If not, its values are left to a one-ply search.
    #[inline]
    pub fn stored(&self) -> bool {
        self.header.stored
    }

    pub fn counts(&self) -> &[u64] {
        &self.header.counts
    }

    /// The hash that the header claims. [`TableFile::check`] tests the claim.
    pub fn hash(&self) -> ContentHash {
        self.header.hash
    }

    pub(super) fn damaged(&self, block: usize, fault: &str) -> Error {
        Error::corrupt(&self.path, format!("block {block} {fault}"))
    }

    /// A block as it is stored, if the directory points into the file.
    #[inline]
    fn stored_block(&self, block: usize) -> Option<&[u8]> {
        let (file, directory) = ((*self.bytes).as_ref(), Header::size(self.header.counts.len()));
        let offset = |block: usize| {
            let &[a, b, c, d, e] = file.get(directory + block * OFFSET_BYTES..)?.first_chunk()?;
            usize::try_from(u64::from_le_bytes([a, b, c, d, e, 0, 0, 0])).ok()
        };
        file.get(offset(block)?..offset(block + 1)?)
    }

    /// Reads a block's first byte, so that the waits for several blocks can overlap.
    #[inline]
    pub fn touch(&self, block: usize) {
        std::hint::black_box(self.stored_block(block).and_then(|bytes| bytes.first().copied()));
    }

    /// A block's frame, once it has passed its checksum.
    fn frame(&self, block: usize) -> Result<&[u8]> {
        let bytes = self.stored_block(block);
        // No frame is much longer than its content, which is at most three bytes an entry.
        match bytes
            .filter(|b| b.len() <= 4 * self.label.block_entries())
            .and_then(<[u8]>::split_first_chunk)
        {
            Some((&checksum, frame)) if checksum == self.label.checksum(block, frame) => Ok(frame),
            _ => Err(self.damaged(block, "fails its checksum")),
        }
    }

    /// Decompresses a block of distances into `out`, and gives its length.
    pub(super) fn read_distances(&self, block: usize, out: &mut [u8]) -> Result<usize> {
        let frame = self.frame(block)?;
        UNPACKER.with_borrow_mut(|(decompressor, whole)| {
            whole.clear();
            whole.extend_from_slice(&ZSTD_MAGIC);
            whole.extend_from_slice(frame);
            decompressor
                .decompress_to_buffer(whole, out)
                .map_err(|_| self.damaged(block, "does not decompress"))
        })
    }

    /// Decompresses a block of outcomes into `out`, and gives its length.
    pub fn read_outcomes(&self, block: usize, out: &mut [u8]) -> Result<usize> {
        let size = self.label.block_entries() as u64;
        let entries = size.min(self.label.entries.saturating_sub(block as u64 * size));
        let (frame, out) = (self.frame(block)?, &mut out[..entries.div_ceil(4) as usize]);
        let decoded = codec::decode(frame, out);
        let threes = out.iter().fold(0, |any, byte| any | byte & byte >> 1) & 0x55;
        if decoded.is_none() || threes != 0 {
            return Err(self.damaged(block, "is no list of outcomes"));
        }
        Ok(out.len())
    }

    /// Checks every block's checksum and the content hash.
    pub fn check(&self) -> Result<()> {
        let blocks = if self.stored() { self.label.blocks() } else { 0 };
        let (size, per_chunk) = (self.label.block_entries(), CHUNK / self.label.block_entries());
        let hash_chunk = |content: &mut Vec<u8>, first: usize| {
            let mut length = 0;
            for block in first..blocks.min(first + per_chunk) {
                content.resize(content.len().max(length + 3 * size), 0);
                let out = &mut content[length..length + 3 * size];
                length += match self.label.detail {
                    Detail::Outcomes => self.read_outcomes(block, out)?,
                    Detail::Distances => self.read_distances(block, out)?,
                };
            }
            Ok(blake3::hash(&content[..length]))
        };
        let firsts = (0..blocks).into_par_iter().step_by(per_chunk);
        let chunks: Vec<_> = firsts.map_init(Vec::new, hash_chunk).collect::<Result<_>>()?;
        if ContentHash::new(self.counts(), &chunks) != self.hash() {
            return Err(Error::corrupt(&self.path, "its values do not match its content hash"));
        }
        Ok(())
    }
}
