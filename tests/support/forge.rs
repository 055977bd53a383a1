//! A second reader and writer of table files, to make wrong ones with valid checksums.

#[path = "outcome_code.rs"]
mod outcome_code;

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

const ZSTD_MAGIC: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];

#[derive(Clone)]
pub struct Forgery {
    /// The header up to its counts.
    pub head: [u8; 80],
    pub counts: Vec<u64>,
    /// Uncompressed.
    pub blocks: Vec<Vec<u8>>,
}

fn number(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

/// Renews the checksum of a header with so many counts.
pub fn seal_header(file: &mut [u8], counts: usize) {
    let (header, rest) = file.split_at_mut(80 + 8 * counts);
    rest[..8].copy_from_slice(&xxh3_64(header).to_le_bytes());
}

impl Forgery {
    pub fn read(file: &[u8]) -> Self {
        let end = 80 + 8 * number(&file[72..80]) as usize;
        let offset = |block: usize| number(&file[end + 8 + 5 * block..][..5]) as usize;
        let blocks = if file[11] == 1 { (offset(0) - end - 8) / 5 - 1 } else { 0 };
        let content = |block| {
            let frame = &file[offset(block) + 4..offset(block + 1)];
            let left = || (number(&file[24..32]) as usize).div_ceil(4) - 1024 * block;
            match file[10] {
                0 => outcome_code::decode(frame, left().min(1024)),
                _ => zstd::bulk::decompress(&[&ZSTD_MAGIC, frame].concat(), 3 << 15).unwrap(),
            }
        };
        Self {
            head: file[..80].try_into().unwrap(),
            counts: file[80..end].chunks(8).map(number).collect(),
            blocks: (0..blocks).map(content).collect(),
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.to_bytes_with(|_, _| {})
    }

    /// `tamper` may change each block's frame before its checksum is taken.
    pub fn to_bytes_with(&self, tamper: impl Fn(usize, &mut Vec<u8>)) -> Vec<u8> {
        let counts: Vec<u8> = self.counts.iter().flat_map(|count| count.to_le_bytes()).collect();
        let mut file = [&self.head[..], &counts, &[0; 8]].concat();
        let directory = file.len();
        if !self.blocks.is_empty() {
            file.resize(directory + 5 * (self.blocks.len() + 1), 0);
        }
        let name = number(&self.head[12..16]) << 1 | u64::from(self.head[10]);
        let seed = number(&self.head[16..24]) ^ name << 31;
        for (block, content) in self.blocks.iter().enumerate() {
            // Not the solver's choices, as the content hash must not depend on them.
            let mut frame = match self.head[10] {
                0 => outcome_code::encode(content),
                _ => zstd::bulk::compress(content, 2).unwrap().split_off(4),
            };
            tamper(block, &mut frame);
            let start = file.len() as u64;
            file.extend((xxh3_64_with_seed(&frame, seed ^ block as u64) as u32).to_le_bytes());
            file.extend(frame);
            let offsets = [start, file.len() as u64].map(|at| at.to_le_bytes()[..5].to_vec());
            file[directory + 5 * block..][..10].copy_from_slice(&offsets.concat());
        }
        let mut hasher = blake3::Hasher::new();
        hasher.update(&counts);
        // The tables of these tests fit in one chunk.
        if !self.blocks.is_empty() {
            hasher.update(blake3::hash(&self.blocks.concat()).as_bytes());
        }
        let length = file.len() as u64;
        file[32..40].copy_from_slice(&length.to_le_bytes());
        file[40..72].copy_from_slice(hasher.finalize().as_bytes());
        file[72..80].copy_from_slice(&(self.counts.len() as u64).to_le_bytes());
        seal_header(&mut file, self.counts.len());
        file
    }
}
