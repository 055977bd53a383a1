//! Reading all the entries of a table, and checking its content hashes on the way.

use std::sync::OnceLock;

use morris_tb_core::internal::Cpu;
use morris_tb_core::internal::table::{CHUNK, Detail, SPAN, Span, Table};

use super::cell::Cell;
use crate::Result;
use crate::store::Check;

/// What the readers of one table share.
pub(super) struct Reading<'a> {
    table: &'a Table,
    detail: Detail,
    cpu: Cpu,
    /// By chunk, the hashes of its outcomes and its distances.
    hashes: Vec<OnceLock<[blake3::Hash; 2]>>,
}

/// It holds one chunk, so it suits entries that are read in order.
pub(super) struct Reader<'a, C> {
    reading: &'a Reading<'a>,
    spans: [Span; CHUNK / SPAN],
    /// The number of the span that is in `cells`.
    unpacked: Option<usize>,
    cells: Vec<C>,
    /// Room to put a chunk's content together.
    content: Vec<u8>,
}

impl<'a> Reading<'a> {
    /// The table stores `detail`.
    pub fn new(table: &'a Table, detail: Detail, cpu: Cpu) -> Self {
        let chunks = table.outcomes.label().entries.div_ceil(CHUNK as u64);
        Self { table, detail, cpu, hashes: vec![OnceLock::new(); chunks as usize] }
    }

    pub fn reader<C: Cell>(&self) -> Reader<'_, C> {
        let cells = vec![C::DRAW; SPAN];
        Reader { reading: self, spans: Default::default(), unpacked: None, cells, content: vec![] }
    }

    /// Fails unless every chunk has been read, and the hashes are those in the headers.
    pub fn finish(&self) -> Result<()> {
        for (file, detail) in self.table.files().zip(self.detail.files()) {
            let hashes = self.hashes.iter().filter_map(OnceLock::get);
            file.check_hash(&Vec::from_iter(hashes.map(|both| both[detail as usize])))?;
        }
        Ok(())
    }
}

impl<C: Cell> Reader<'_, C> {
    /// Fills `out` with the entries from `rank` on.
    pub fn read(&mut self, mut rank: u64, mut out: &mut [C]) -> Result<()> {
        while !out.is_empty() {
            let span = (rank / SPAN as u64) as usize;
            let first = (rank % SPAN as u64) as usize;
            if self.unpacked != Some(span) {
                let spans = self.spans.len();
                if self.unpacked.is_none_or(|before| before / spans != span / spans) {
                    self.read_chunk(span / spans)?;
                }
                C::unpack(self.reading.cpu, &mut self.spans[span % spans], &mut self.cells);
                self.unpacked = Some(span);
            }
            let piece;
            (piece, out) = out.split_at_mut(out.len().min(SPAN - first));
            piece.copy_from_slice(&self.cells[first..][..piece.len()]);
            rank += piece.len() as u64;
        }
        Ok(())
    }

    fn read_chunk(&mut self, chunk: usize) -> Result<()> {
        let Reading { table, detail, ref hashes, .. } = *self.reading;
        let all = table.outcomes.label().entries.div_ceil(SPAN as u64) as usize;
        let first = chunk * (CHUNK / SPAN);
        let spans = &mut self.spans[..(all - first).min(CHUNK / SPAN)];
        for (number, span) in (first..).zip(&mut *spans) {
            span.read(table, number, detail)?;
        }
        let mut hash = |part: fn(&Span) -> &[u8]| {
            self.content.clear();
            for span in spans.iter() {
                self.content.extend_from_slice(part(span));
            }
            blake3::hash(&self.content)
        };
        hashes[chunk].get_or_init(|| [hash(|span| &span.outcomes), hash(|span| &span.distances)]);
        Ok(())
    }
}
