//! Writing one table file, from many threads.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use morris_tb_core::internal::Cpu;
use morris_tb_core::internal::table::{
    CHUNK, Detail, Header, Label, OFFSET_BYTES, OUTCOME_BLOCK, Span, ZSTD_MAGIC, codec,
    count_decided,
};
use zstd::bulk::Compressor;
use zstd::zstd_safe::{CParameter, ParamSwitch, compress_bound};

use super::check::content_hash;
use super::{Check, Folder};
use crate::draft::Draft;
use crate::{Error, Result};

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

/// What a thread reuses from chunk to chunk.
#[derive(Default)]
struct Scratch {
    compressor: Compressor<'static>,
    frame: Vec<u8>,
    /// The chunk as it is before compression, for its hash.
    content: Vec<u8>,
}

/// The blocks of one chunk, ready to be appended.
struct Chunk {
    bytes: Vec<u8>,
    /// Where each block ends in `bytes`.
    ends: Vec<usize>,
    hash: blake3::Hash,
}

struct OpenFile {
    file: Draft,
    /// Where each block written so far starts, and where the last one ends.
    offsets: Vec<u64>,
    hashes: Vec<blake3::Hash>,
    /// Chunks that came before their turn.
    early: HashMap<usize, Chunk>,
}

/// A file in the making, under a temporary name. Dropping it removes the file.
pub(crate) struct TableWriter {
    folder: Folder,
    label: Label,
    path: PathBuf,
    stored: bool,
    counts: Vec<u64>,
    output: Mutex<OpenFile>,
}

impl TableWriter {
    /// Unless `stored`, the file is only a header, and takes no chunks.
    pub fn new(folder: &Folder, mut label: Label, counts: Vec<u64>, stored: bool) -> Result<Self> {
        label.version = label.newest_version(stored, counts.len());
        let path = folder.path_of(label.subspace, label.detail);
        let directory = if stored { (label.blocks() + 1) * OFFSET_BYTES } else { 0 };
        let start = (Header::size(counts.len()) + directory) as u64;
        let mut file = Draft::new(&path).map_err(Error::io(&path))?;
        file.seek(SeekFrom::Start(start)).map_err(Error::io(&path))?;
        let output =
            OpenFile { file, offsets: vec![start], hashes: Vec::new(), early: HashMap::new() };
        Ok(Self { folder: folder.clone(), label, path, stored, counts, output: Mutex::new(output) })
    }

    /// The number of chunks that it needs.
    pub fn chunks(&self) -> usize {
        if self.stored { self.label.entries.div_ceil(CHUNK as u64) as usize } else { 0 }
    }

    /// Compresses and adds a chunk. Chunks may come in any order, but wait in memory for their turn.
    pub fn add(&self, cpu: Cpu, number: usize, spans: &[Span]) -> Result<()> {
        let chunk = self.compress(cpu, number, spans).map_err(Error::io(&self.path))?;
        let output = &mut *self.output.lock().unwrap_or_else(PoisonError::into_inner);
        output.early.insert(number, chunk);
        while let Some(chunk) = output.early.remove(&output.hashes.len()) {
            output.file.write_all(&chunk.bytes).map_err(Error::io(&self.path))?;
            let start = output.offsets[output.offsets.len() - 1];
            output.offsets.extend(chunk.ends.iter().map(|&end| start + end as u64));
            output.hashes.push(chunk.hash);
        }
        Ok(())
    }

    fn compress(&self, cpu: Cpu, number: usize, spans: &[Span]) -> io::Result<Chunk> {
        let blocks: Vec<&[u8]> = match self.label.detail {
            Detail::Outcomes => {
                spans.iter().flat_map(|s| s.outcomes.chunks(OUTCOME_BLOCK / 4)).collect()
            }
            Detail::Distances if self.label.version == 1 => {
                spans.iter().map(|s| s.distances.as_slice()).collect()
            }
            Detail::Distances => spans.iter().flat_map(|span| distance_blocks(cpu, span)).collect(),
        };
        SCRATCH.with_borrow_mut(|Scratch { compressor, frame, content }| {
            let mut bytes = Vec::new();
            let mut ends = Vec::new();
            content.clear();
            for (block, data) in (number * (CHUNK / self.label.block_entries())..).zip(blocks) {
                frame.clear();
                let frame = match self.label.detail {
                    Detail::Outcomes => {
                        cpu.run(
                            #[inline(always)]
                            || codec::encode(data, frame),
                        );
                        frame.as_slice()
                    }
                    Detail::Distances => compress_distances(compressor, data, frame)?,
                };
                bytes.extend(self.label.checksum(block, frame));
                bytes.extend_from_slice(frame);
                ends.push(bytes.len());
                content.extend_from_slice(data);
            }
            Ok(Chunk { bytes, ends, hash: blake3::hash(content) })
        })
    }

    /// Completes the file, flushes it to the disk, and renames it into place. Gives its length.
    ///
    /// A sound file of the same values is left as it is, and counts as no bytes. It is checked on
    /// `threads`.
    pub fn finish(self, threads: &rayon::ThreadPool) -> Result<u64> {
        let OpenFile { mut file, offsets, hashes, .. } =
            self.output.into_inner().unwrap_or_else(PoisonError::into_inner);
        let hash = content_hash(&self.counts, &hashes);
        let length = offsets[offsets.len() - 1];
        let old = self.folder.file(self.label).ok().flatten();
        if old.is_some_and(|old| old.hash() == hash && threads.install(|| old.check()).is_ok()) {
            return Ok(0);
        }
        let header = Header { stored: self.stored, length, hash, counts: self.counts };
        let mut head = header.to_bytes(&self.label);
        if self.stored {
            assert_eq!(offsets.len(), self.label.blocks() + 1, "every chunk has been added");
            head.extend(
                offsets.iter().flat_map(|at| at.to_le_bytes().into_iter().take(OFFSET_BYTES)),
            );
        }
        file.rewind()
            .and_then(|()| file.write_all(&head))
            .and_then(|()| file.finish())
            .map_err(Error::io(&self.path))?;
        Ok(length)
    }
}

/// Cuts a span's distances, which each fit a byte, into the blocks of version 2.
fn distance_blocks(cpu: Cpu, span: &Span) -> impl Iterator<Item = &[u8]> {
    let mut rest = span.distances.as_slice();
    span.outcomes.chunks(OUTCOME_BLOCK / 4).map(move |outcomes| {
        let (block, later) = rest.split_at(cpu.run(|| count_decided(outcomes)));
        rest = later;
        block
    })
}

/// Gives their zstd frame without its magic number.
fn compress_distances<'a>(
    compressor: &mut Compressor,
    distances: &[u8],
    room: &'a mut Vec<u8>,
) -> io::Result<&'a [u8]> {
    // Distances gain little from matches, and only from near ones, so the search for them is slight.
    // Level 19 saves 13% and takes 40 times as long. Dictionaries and differences save nothing.
    compressor.set_parameter(CParameter::CompressionLevel(-3))?;
    compressor.set_parameter(CParameter::HashLog(7))?;
    compressor.set_parameter(CParameter::LiteralCompressionMode(ParamSwitch::Enable))?;
    compressor.set_parameter(CParameter::MinMatch(7))?;
    compressor.set_parameter(CParameter::ContentSizeFlag(false))?;
    room.reserve(compress_bound(distances.len()));
    compressor.compress_to_buffer(distances, room)?;
    Ok(&room[ZSTD_MAGIC.len()..])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::index::Index;
    use crate::{Game, Subspace, Value};

    #[test]
    fn long_distances_come_back_from_a_file() {
        let game = Game::named("three").unwrap();
        let root = tempfile::tempdir().unwrap();
        let index = Index::new(&game);
        let subspace = Subspace::new(3, 3, 0, 0);
        let folder = Folder::new(root.path(), &index).unwrap();
        std::fs::create_dir(folder.path()).unwrap();
        let win = Value::win;
        let loss = Value::loss;
        let some = [win(509), loss(510), Value::DRAW, win(511), loss(0), win(60_001), win(257)];
        let values: Vec<_> = some.into_iter().cycle().take(index.len(subspace) as usize).collect();
        let mut span = Span::default();
        span.fill(values.iter().copied());
        let counts = [vec![subspace.arrangements(&game), 0, 0], vec![0; 60_002]];
        for (detail, counts) in Detail::Distances.files().zip(counts) {
            let writer =
                TableWriter::new(&folder, Label::new(&index, subspace, detail), counts, true)
                    .unwrap();
            writer.add(Cpu::all()[0], 0, std::slice::from_ref(&span)).unwrap();
            writer.finish(&rayon::ThreadPoolBuilder::new().build().unwrap()).unwrap();
        }
        let table = folder.table(&index, subspace, Detail::Distances).unwrap().unwrap();
        span.read(&table, 0, Detail::Distances).unwrap();
        assert_eq!(span.values().take(values.len()).collect::<Vec<_>>(), values);
        assert_eq!((0..values.len()).map(|place| span.value(place)).collect::<Vec<_>>(), values);
    }
}
