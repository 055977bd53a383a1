//! What every file of a pack begins with: a head, which has its own checksum.

use std::borrow::Cow;
use std::ops::Range;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use crate::table::source::{ReadAt, Source, in_memory};
use crate::{Error, Result};

const MAGIC: &[u8; 8] = b"MORRISPK";
/// The magic, the version and the identity of the rules.
const LABEL: usize = 20;
/// The length of the head, which follows the label from version 2 on.
const LENGTH: usize = 4;
const CHECKSUM: usize = 8;
const DAMAGED: &str = "it is damaged or cut short";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    /// It has no waits, and the whole file is its head.
    One = 1,
    Two = 2,
}

/// A file whose head has passed its checksum.
pub struct Frame {
    file: Box<dyn ReadAt>,
    path: PathBuf,
    version: Version,
    /// Where the head lies in the file.
    head: Range<u64>,
    checksum: u64,
}

impl Frame {
    /// The first bytes of a file with this head.
    pub fn seal(identity: u64, head: &[u8]) -> Vec<u8> {
        let mut bytes = MAGIC.to_vec();
        bytes.extend((Version::Two as u32).to_le_bytes());
        bytes.extend(identity.to_le_bytes());
        bytes.extend((head.len() as u32).to_le_bytes());
        bytes.extend(head);
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        bytes
    }

    /// Opens a file, if the source has it, and gives its head.
    pub fn open(source: &dyn Source, name: &str, identity: u64) -> Result<Option<(Self, Vec<u8>)>> {
        let path = source.path(name);
        let Some(mut file) = source.open(name).map_err(Error::io(&path))? else { return Ok(None) };
        let label = read(&*file, &path, 0..(LABEL + LENGTH) as u64)?.into_owned();
        if !label.starts_with(MAGIC) {
            return Err(Error::corrupt(&path, "it is no file of a pack"));
        }
        let number = |at: usize| u32::from_le_bytes([0, 1, 2, 3].map(|byte| label[at + byte]));
        let version = number(MAGIC.len());
        let (start, end) = if version == Version::One as u32 {
            file = in_memory(file).map_err(Error::io(&path))?;
            (LABEL, file.size())
        } else {
            (LABEL + LENGTH, (LABEL + LENGTH + CHECKSUM) as u64 + u64::from(number(LABEL)))
        };

        let sealed = read(&*file, &path, 0..end)?;
        let damaged = || Error::corrupt(&path, DAMAGED);
        let (checked, checksum) = sealed.split_last_chunk::<CHECKSUM>().ok_or_else(damaged)?;
        let checksum = u64::from_le_bytes(*checksum);
        if xxh3_64(checked) != checksum {
            return Err(damaged());
        }
        let head = checked.get(start..).ok_or_else(damaged)?.to_vec();
        let version = match version {
            1 => Version::One,
            2 => Version::Two,
            _ => {
                return Err(Error::corrupt(
                    &path,
                    "it is of a newer format than this program reads",
                ));
            }
        };
        if !label[..LABEL].ends_with(&identity.to_le_bytes()) {
            return Err(Error::corrupt(&path, "it is of other rules"));
        }
        let place = start as u64..end - CHECKSUM as u64;
        Ok(Some((Self { file, path, version, head: place, checksum }, head)))
    }

    pub fn version(&self) -> Version {
        self.version
    }

    /// That of the head. It stands for the whole file, as the head has those of the other parts.
    pub fn checksum(&self) -> u64 {
        self.checksum
    }

    /// Where the head lies in the file.
    pub(super) fn head(&self) -> Range<u64> {
        self.head.clone()
    }

    /// Where the bytes after the head's checksum begin.
    pub(super) fn past_head(&self) -> u64 {
        self.head.end + CHECKSUM as u64
    }

    /// Bytes that are yet to be checked.
    #[inline]
    pub(super) fn read(&self, range: Range<u64>) -> Result<Cow<'_, [u8]>> {
        read(&*self.file, &self.path, range)
    }

    /// The error for a file that fails a checksum, or has the wrong size.
    pub(super) fn damaged(&self) -> Error {
        self.corrupt(DAMAGED)
    }

    pub(super) fn corrupt(&self, fault: &str) -> Error {
        Error::corrupt(&self.path, fault)
    }

    pub fn size(&self) -> u64 {
        self.file.size()
    }

    pub fn is_current(&self) -> bool {
        self.file.is_current()
    }
}

/// It copies nothing if the file is in memory.
#[inline]
fn read<'a>(file: &'a dyn ReadAt, path: &Path, range: Range<u64>) -> Result<Cow<'a, [u8]>> {
    if range.end > file.size() {
        return Err(Error::corrupt(path, DAMAGED));
    }
    if let Some(bytes) = file.as_slice() {
        return Ok(bytes[range.start as usize..range.end as usize].into());
    }
    let mut bytes = vec![0; (range.end - range.start) as usize];
    if !bytes.is_empty() {
        file.read_at(range.start, &mut bytes).map_err(Error::io(path))?;
    }
    Ok(bytes.into())
}

/// Takes the first `N` bytes off a slice.
pub(super) fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    let (first, rest) = bytes.split_first_chunk()?;
    *bytes = rest;
    Some(*first)
}
