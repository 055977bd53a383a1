//! A table file's header.
//!
//! All numbers are little-endian.
//!
//! | Bytes | Content |
//! |---|---|
//! | 8 | `MORRISTB` |
//! | 2 | Format version |
//! | 1 | 0 for outcomes, 1 for distances |
//! | 1 | 1 if blocks follow, 0 if the values are derived |
//! | 4 | The subspace: M, O, MH, OH |
//! | 8 | The identity of the rules |
//! | 8 | Entries |
//! | 8 | The file's length |
//! | 32 | Content hash |
//! | 8 | N |
//! | 8 N | Counts of arrangements: draws, wins and losses, or one for each distance |
//! | 8 | XXH3 of all the above |

use xxhash_rust::xxh3::xxh3_64;

use super::{Detail, Label};
use crate::game::Subspace;
use crate::words::counted;

const MAGIC: &[u8; 8] = b"MORRISTB";
const NEWEST_VERSION: u16 = 2;
/// The bytes before the counts.
const FIXED: usize = 80;
const MOST_COUNTS: u64 = 1 << 16;

/// BLAKE3 of a file's counts and of each uncompressed chunk's own hash. It does not depend on zstd.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ContentHash(pub [u8; 32]);

pub struct Header {
    pub stored: bool,
    pub length: u64,
    pub hash: ContentHash,
    pub counts: Vec<u64>,
}

impl Header {
    /// Its size in a file with so many counts.
    pub fn size(counts: usize) -> usize {
        FIXED + 8 * counts + 8
    }

    pub fn to_bytes(&self, label: &Label) -> Vec<u8> {
        let mut bytes = MAGIC.to_vec();
        bytes.extend(label.version.to_le_bytes());
        bytes.extend([label.detail as u8, self.stored.into()]);
        bytes.extend(label.subspace.to_bytes());
        bytes.extend(
            [label.identity, label.entries, self.length].into_iter().flat_map(u64::to_le_bytes),
        );
        bytes.extend(self.hash.0);
        bytes.extend((self.counts.len() as u64).to_le_bytes());
        bytes.extend(self.counts.iter().flat_map(|count| count.to_le_bytes()));
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        bytes
    }

    /// The size that a header claims in its first bytes, within reason.
    pub(super) fn claimed_size(start: &[u8]) -> usize {
        let counts = start.get(FIXED - 8..).and_then(<[u8]>::first_chunk);
        Self::size(counts.map_or(0, |&bytes| u64::from_le_bytes(bytes).min(MOST_COUNTS)) as usize)
    }

    /// Reads the header at the head of a file of `size` bytes, and checks that the file is the one
    /// that `label` means. The label gets the file's version.
    pub(super) fn parse(head: &[u8], size: u64, label: &mut Label) -> Result<Self, String> {
        let cut_short = || format!("it is cut short, at {}", counted(size, "byte"));
        let word = |at: usize| {
            let bytes = head.get(at..).and_then(<[u8]>::first_chunk);
            bytes.map(|&bytes| u64::from_le_bytes(bytes)).ok_or_else(cut_short)
        };
        if size == 0 {
            return Err("it is empty".into());
        }
        if word(0)?.to_le_bytes() != *MAGIC {
            return Err("it is not a morris table".into());
        }
        let [low, high, detail, stored, mover, other, mover_hand, other_hand] =
            word(8)?.to_le_bytes();
        let version = u16::from_le_bytes([low, high]);
        if !(1..=NEWEST_VERSION).contains(&version) {
            let age = if version > NEWEST_VERSION { "newer than" } else { "not" };
            return Err(format!(
                "its format version {version} is {age} the 1 or {NEWEST_VERSION} that this program reads"
            ));
        }
        let counts = match word(FIXED - 8)? {
            counts @ 0..=MOST_COUNTS => counts as usize,
            counts => return Err(format!("its header claims {counts} counts")),
        };
        let end = Self::size(counts) - 8;
        if word(end)? != xxh3_64(&head[..end]) {
            return Err("its header fails its checksum".into());
        }
        if word(16)? != label.identity {
            return Err("it is a table of other rules".into());
        }
        let subspace = Subspace::new(mover, other, mover_hand, other_hand);
        if (subspace, detail) != (label.subspace, label.detail as u8) {
            let kind = if detail == 0 { "outcomes" } else { "distances" };
            return Err(format!("it is misnamed: it holds the {kind} of {subspace}"));
        }
        let entries = word(24)?;
        let length = word(32)?;
        if entries != label.entries {
            return Err(format!(
                "it claims {entries} entries, where its subspace has {}",
                label.entries
            ));
        }
        if length != size {
            return Err(format!("it has {size} bytes, where its header says {length}"));
        }
        let counts = (FIXED..end).step_by(8).map(word).collect::<Result<Vec<_>, _>>()?;
        let total = counts.iter().map(|&count| u128::from(count)).sum::<u128>();
        let counts_fit = match label.detail {
            Detail::Outcomes => counts.len() == 3 && total == label.arrangements.into(),
            Detail::Distances => total <= label.arrangements.into(),
        };
        let version_fits = version <= label.newest_version(stored == 1, counts.len());
        if !counts_fit || !version_fits || stored > 1 || (stored == 0 && !label.derivable) {
            return Err("its header contradicts its subspace".into());
        }
        label.version = version;
        let hash = ContentHash(std::array::from_fn(|i| head[40 + i]));
        Ok(Self { stored: stored == 1, length, hash, counts })
    }
}
