//! Reading one table file.
//!
//! After the header comes the directory: five bytes for the offset of each block, and five for
//! the end of the last. A block is a four-byte checksum and a frame: outcomes in their own code, or
//! distances in a zstd frame without its magic number.

use std::borrow::Cow;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::codec::Extent;
use super::{ContentHash, Header, Label, codec, zstd_frame};
use crate::cpu::instructions::{LINE, prefetch};
use crate::table::source::{ReadAt, Source};
use crate::{Error, Result};

pub const OFFSET_BYTES: usize = 5;

pub struct TableFile {
    bytes: Box<dyn ReadAt>,
    /// For messages.
    path: PathBuf,
    label: Label,
    header: Header,
}

impl TableFile {
    /// Opens a file of a rule set, if the source has it, and checks its header.
    pub fn open(source: &dyn Source, rule_set: &str, mut label: Label) -> Result<Option<Self>> {
        let name = label.name_in(rule_set);
        let path = source.path(&name);
        let Some(bytes) = source.open(&name).map_err(Error::io(&path))? else { return Ok(None) };
        let start = |length: usize| read(&*bytes, 0..bytes.size().min(length as u64), &path);
        let head = start(Header::claimed_size(&start(Header::size(0))?))?;
        let header = Header::parse(&head, bytes.size(), &mut label)
            .map_err(|why| Error::corrupt(&path, why))?;
        Ok(Some(Self { bytes, path, label, header }))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    #[inline]
    pub fn label(&self) -> &Label {
        &self.label
    }

    /// Whether it holds blocks. If not, its values are left to a one-ply search.
    #[inline]
    pub fn stored(&self) -> bool {
        self.header.stored
    }

    pub fn size(&self) -> u64 {
        self.header.length
    }

    pub fn counts(&self) -> &[u64] {
        &self.header.counts
    }

    /// The hash that the header claims.
    pub fn hash(&self) -> ContentHash {
        self.header.hash
    }

    pub fn is_current(&self) -> bool {
        self.bytes.is_current()
    }

    pub(super) fn damaged(&self, block: usize, fault: &str) -> Error {
        Error::corrupt(&self.path, format!("block {block} {fault}"))
    }

    /// A block as it is stored, or nothing if the directory does not point to one.
    #[inline]
    fn stored_block(&self, block: usize) -> Result<Cow<'_, [u8]>> {
        let entry = (Header::size(self.header.counts.len()) + block * OFFSET_BYTES) as u64;
        let offsets = read(&*self.bytes, entry..entry + 2 * OFFSET_BYTES as u64, &self.path)?;
        let &[start, end] = offsets.as_chunks::<OFFSET_BYTES>().0 else {
            return Ok(Cow::default());
        };
        let number = |[a, b, c, d, e]: [u8; _]| u64::from_le_bytes([a, b, c, d, e, 0, 0, 0]);
        let place = number(start)..number(end);
        // No frame is much longer than its content, which is at most three bytes an entry.
        if place.end.wrapping_sub(place.start) > 4 * self.label.block_entries() as u64 {
            return Ok(Cow::default());
        }
        read(&*self.bytes, place, &self.path)
    }

    /// Starts to fetch an entry's block, if that is in memory, so that the wait can overlap other work.
    #[inline]
    pub fn touch(&self, rank: u64) {
        self.touch_block((rank / self.label.block_entries() as u64) as usize);
    }

    /// The same by the block's number. One past the end does no harm.
    #[inline]
    pub fn touch_block(&self, block: usize) {
        if self.bytes.as_slice().is_some()
            && let Ok(bytes) = self.stored_block(block)
        {
            for byte in bytes.iter().step_by(LINE).take(64) {
                prefetch(byte);
            }
        }
    }

    /// The frame of a stored block, once it has passed its checksum.
    fn frame<'a>(&self, block: usize, stored: &'a [u8]) -> Result<&'a [u8]> {
        match stored.split_first_chunk() {
            Some((&checksum, frame)) if checksum == self.label.checksum(block, frame) => Ok(frame),
            _ => Err(self.damaged(block, "fails its checksum")),
        }
    }

    /// Decompresses a block of distances into `out`, and gives its length.
    pub fn read_distances(&self, block: usize, out: &mut [u8]) -> Result<usize> {
        let stored = self.stored_block(block)?;
        zstd_frame::decompress(self.frame(block, &stored)?, out)
            .ok_or_else(|| self.damaged(block, "does not decompress"))
    }

    /// Decompresses a block of outcomes into `out`, and gives its length.
    pub fn read_outcomes(&self, block: usize, out: &mut [u8]) -> Result<usize> {
        let size = self.label.block_entries() as u64;
        let entries = size.min(self.label.entries.saturating_sub(block as u64 * size));
        let out = &mut out[..entries.div_ceil(4) as usize];
        self.decode_outcomes(block, out, Extent::Whole).map(|()| out.len())
    }

    /// Fills `out` with the start of a block of outcomes,  or all of it.
    pub(super) fn decode_outcomes(
        &self,
        block: usize,
        out: &mut [u8],
        extent: Extent,
    ) -> Result<()> {
        let stored = self.stored_block(block)?;
        let decoded = codec::decode(self.frame(block, &stored)?, out, extent);
        let threes = out.iter().fold(0, |any, byte| any | byte & byte >> 1) & 0x55;
        if decoded.is_none() || threes != 0 {
            return Err(self.damaged(block, "is no list of outcomes"));
        }
        Ok(())
    }
}

/// A range of a file's bytes, or nothing if the file does not hold it all.
#[inline]
fn read<'a>(file: &'a dyn ReadAt, range: Range<u64>, path: &Path) -> Result<Cow<'a, [u8]>> {
    if range.is_empty() || range.end > file.size() {
        return Ok(Cow::default());
    }
    if let Some(all) = file.as_slice() {
        return Ok(all.get(range.start as usize..range.end as usize).unwrap_or_default().into());
    }
    let mut bytes = vec![0; (range.end - range.start) as usize];
    file.read_at(range.start, &mut bytes).map_err(Error::io(path))?;
    Ok(bytes.into())
}
