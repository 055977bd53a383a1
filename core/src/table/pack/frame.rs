//! What every file of a pack begins and ends with.

use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

use crate::table::source::{ReadAt, Source, in_memory};
use crate::{Error, Result};

const MAGIC: &[u8; 8] = b"MORRISPK";
const VERSION: u32 = 1;
/// The magic, the version and the identity of the rules.
const HEAD: usize = 20;
const CHECKSUM: usize = 8;

/// A file that has passed its checksum.
pub struct Frame {
    file: Box<dyn ReadAt>,
}

impl Frame {
    /// The bytes of a file with this body.
    pub fn seal(identity: u64, body: &[u8]) -> Vec<u8> {
        let mut bytes = [MAGIC, &VERSION.to_le_bytes()[..], &identity.to_le_bytes(), body].concat();
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        bytes
    }

    /// Reads and checks the whole of a file, if the source has it.
    pub fn open(source: &dyn Source, name: &str, identity: u64) -> Result<Option<Self>> {
        let path = source.path(name);
        let Some(file) = source.open(name).map_err(Error::io(&path))? else { return Ok(None) };
        let file = in_memory(file).map_err(Error::io(&path))?;
        check(file.as_slice().unwrap_or_default(), identity, &path)?;
        Ok(Some(Self { file }))
    }

    #[inline]
    pub fn body(&self) -> &[u8] {
        let bytes = self.file.as_slice().unwrap_or_default();
        &bytes[HEAD..bytes.len() - CHECKSUM]
    }

    pub fn size(&self) -> u64 {
        self.file.size()
    }

    pub fn is_current(&self) -> bool {
        self.file.is_current()
    }
}

fn check(bytes: &[u8], identity: u64, path: &Path) -> Result<()> {
    let fault = match bytes.split_last_chunk::<CHECKSUM>() {
        _ if !bytes.starts_with(MAGIC) => "it is no file of a pack",
        Some((rest, checksum))
            if rest.len() >= HEAD && xxh3_64(rest).to_le_bytes() == *checksum =>
        {
            if rest[8..12] != VERSION.to_le_bytes() {
                "it is of a newer format than this program reads"
            } else if rest[12..HEAD] != identity.to_le_bytes() {
                "it is of other rules"
            } else {
                return Ok(());
            }
        }
        _ => "it is damaged or cut short",
    };
    Err(Error::corrupt(path, fault))
}

/// Takes the first `N` bytes off a slice.
pub(super) fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    let (first, rest) = bytes.split_first_chunk()?;
    *bytes = rest;
    Some(*first)
}
