//! A piece is the least part of a file that can be fetched and checked: the two ribbons of one shard.

use std::borrow::Cow;
use std::sync::OnceLock;

use xxhash_rust::xxh3::xxh3_64;

use super::frame::take;
use super::{Frame, Version};
use crate::Result;

/// The answers to the [questions](super::Question) of one shard.
#[derive(Clone, Copy)]
pub struct Ribbons<Bytes> {
    pub filter: Bytes,
    pub corrections: Bytes,
}

impl Ribbons<Vec<u8>> {
    /// Adds the piece's line to a file's head, and its bytes to those that follow the head.
    pub(super) fn write(&self, head: &mut Vec<u8>, pieces: &mut Vec<u8>) {
        let start = pieces.len();
        for ribbon in [&self.filter, &self.corrections] {
            head.extend((ribbon.len() as u32).to_le_bytes());
            pieces.extend(ribbon);
        }
        head.extend(xxh3_64(&pieces[start..]).to_le_bytes());
    }
}

pub(super) struct Piece {
    start: u64,
    lengths: Ribbons<u32>,
    /// In version 1 the checksum of the head covers it.
    checksum: Option<u64>,
    /// Set once it is checked. It has a copy of the bytes, unless the file is in memory.
    checked: OnceLock<Option<Box<[u8]>>>,
}

impl Piece {
    /// Takes the lines of so many pieces off a head. Their starts count from the first one's.
    pub fn parse_all(lines: &mut &[u8], count: usize, version: Version) -> Option<Vec<Self>> {
        let mut pieces = Vec::<Self>::new();
        for _ in 0..count {
            let filter = u32::from_le_bytes(take(lines)?);
            let corrections = u32::from_le_bytes(take(lines)?);
            let checksum = match version {
                Version::One => None,
                Version::Two => Some(u64::from_le_bytes(take(lines)?)),
            };
            pieces.push(Self {
                start: pieces.last().map_or(0, Self::end),
                lengths: Ribbons { filter, corrections },
                checksum,
                checked: OnceLock::new(),
            });
        }
        Some(pieces)
    }

    pub fn shift(&mut self, bytes: u64) {
        self.start += bytes;
    }

    pub fn end(&self) -> u64 {
        self.start + u64::from(self.lengths.filter) + u64::from(self.lengths.corrections)
    }

    /// The first call reads and checks them.
    #[inline]
    pub fn ribbons<'a>(&'a self, frame: &'a Frame) -> Result<Ribbons<&'a [u8]>> {
        let checked = match self.checked.get() {
            Some(checked) => checked,
            None => self.check(frame)?,
        };
        let bytes = match checked {
            Some(copy) => copy,
            None => match frame.read(self.start..self.end())? {
                Cow::Borrowed(bytes) => bytes,
                Cow::Owned(_) => return Err(frame.damaged()),
            },
        };
        let (filter, corrections) = bytes.split_at(self.lengths.filter as usize);
        Ok(Ribbons { filter, corrections })
    }

    #[cold]
    fn check(&self, frame: &Frame) -> Result<&Option<Box<[u8]>>> {
        let bytes = frame.read(self.start..self.end())?;
        if self.checksum.is_some_and(|checksum| checksum != xxh3_64(&bytes)) {
            return Err(frame.damaged());
        }
        Ok(self.checked.get_or_init(|| match bytes {
            Cow::Borrowed(_) => None,
            Cow::Owned(copy) => Some(copy.into()),
        }))
    }
}
