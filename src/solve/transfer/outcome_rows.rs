//! Between rows of bit planes and the packed outcomes of a file.
//!
//! Four rows are reordered at once. Their eight planes are transposed so that one byte holds the
//! outcome code of one cell in each of the four. A plain gather moves those bytes, and a second
//! transposition turns each four of them into a byte of four entries for each row.

use morris_tb_core::internal::Cpu;

use super::gather::pick;
use crate::index::LANES;
use crate::solve::kernels::word::{Bundle, Row};
use crate::solve::kernels::{Kernels, Simd, SimdWork, prefetch_pages, transpose};
use crate::solve::runtime::scratch::Scratch;

/// Rows of `width` entries, one after another from entry `start`. A byte follows the last entry's.
pub(crate) struct Stored<P> {
    pub packed: P,
    pub start: usize,
    pub width: usize,
}

impl<P> Stored<P> {
    /// A row's first byte, and the bits before it there.
    fn locate(&self, row: usize) -> (usize, usize) {
        let entry = self.start + row * self.width;
        (entry / 4, entry % 4 * 2)
    }
}

/// Sets the bits of `stored`, which are clear. Each of `rows` is a row's lost and not won planes,
/// and `cells` has a cell for each entry.
pub(crate) fn pack(
    cpu: Cpu,
    rows: &[[&Row<u8>; 2]],
    cells: &[u32],
    stored: Stored<&mut [u8]>,
    scratch: &mut Scratch,
) {
    let bundles = rows[0][0].len();
    let bytes = stored.width.div_ceil(4);
    let (by_cell, by_entry) = room(scratch, bundles, bytes + 2);
    for (first, four) in (0..).step_by(4).zip(rows.chunks(4)) {
        let rows = std::array::from_fn(|row| four[row % four.len()]);
        rows.as_flattened().iter().for_each(|row| prefetch_pages(row));
        u8::run(cpu, JoinPlanes { rows, by_cell });
        // Zeros stand before and after the entries, for the bytes that a row shares with others.
        by_entry[0] = 0;
        by_entry[bytes..].fill(0);
        let picked = &mut bytemuck::cast_slice_mut(&mut by_entry[1..])[..stored.width];
        pick(by_cell.as_flattened().as_flattened(), cells, picked);
        cpu.run(
            #[inline(always)]
            || {
                by_entry.iter_mut().for_each(|four| *four = transpose_codes(u32::from_le(*four)));
                for row in 0..four.len() {
                    let (at, shift) = stored.locate(first + row);
                    let pairs = by_entry.iter().zip(&by_entry[1..]);
                    for (byte, (before, this)) in stored.packed[at..].iter_mut().zip(pairs) {
                        let two = (this >> (8 * row)) << 8 | (before >> (8 * row)) & 0xff;
                        *byte |= (two >> (8 - shift)) as u8;
                    }
                }
            },
        );
    }
}

/// The inverse of [`pack`]. `entries` has the entry of each cell.
pub(crate) fn unpack(
    cpu: Cpu,
    stored: Stored<&[u8]>,
    entries: &[u32],
    mut rows: Vec<[&mut Row<u8>; 2]>,
    scratch: &mut Scratch,
) {
    let bundles = rows[0][0].len();
    let (by_cell, by_entry) = room(scratch, bundles, stored.width.div_ceil(4));
    // The columns that only fill the last bundle are draws.
    bytemuck::fill_zeroes(&mut by_cell[bundles - 1..]);
    for (first, four) in (0..).step_by(4).zip(rows.chunks_mut(4)) {
        cpu.run(
            #[inline(always)]
            || {
                by_entry.fill(0);
                for row in 0..four.len() {
                    let (at, shift) = stored.locate(first + row);
                    let pairs = stored.packed[at..].iter().zip(&stored.packed[at + 1..]);
                    for (four, (&this, &next)) in by_entry.iter_mut().zip(pairs) {
                        let two = u32::from(next) << 8 | u32::from(this);
                        *four |= (two >> shift & 0xff) << (8 * row);
                    }
                }
                by_entry.iter_mut().for_each(|four| *four = transpose_codes(*four).to_le());
            },
        );
        let picked = &mut by_cell.as_flattened_mut().as_flattened_mut()[..entries.len()];
        pick(bytemuck::cast_slice(by_entry), entries, picked);
        u8::run(cpu, SplitPlanes { by_cell, rows: four });
    }
}

/// The eight columns of a bundle of bits, with a byte for each cell.
type Columns = [Bundle<u8>; 8];

fn room(scratch: &mut Scratch, bundles: usize, fours: usize) -> (&mut [Columns], &mut [u32]) {
    let by_cell = bundles * size_of::<Columns>();
    let (by_cell, by_entry) = scratch.get::<u8>(by_cell + 4 * fours).split_at_mut(by_cell);
    (bytemuck::cast_slice_mut(by_cell), bytemuck::cast_slice_mut(by_entry))
}

/// Code c of byte b changes places with code b of byte c.
#[inline(always)]
fn transpose_codes(four: u32) -> u32 {
    let differing = (four ^ four >> 6) & 0x00cc_00cc;
    let four = four ^ differing ^ differing << 6;
    let differing = (four ^ four >> 12) & 0x0000_f0f0;
    four ^ differing ^ differing << 12
}

#[inline(always)]
fn first_group<V: bytemuck::Pod>(vector: V) -> Bundle<u8> {
    bytemuck::pod_read_unaligned(&bytemuck::bytes_of(&vector)[..LANES])
}

/// An outcome's code has a low bit for a win, and a high bit for a loss.
struct JoinPlanes<'a> {
    rows: [[&'a Row<u8>; 2]; 4],
    by_cell: &'a mut [Columns],
}

impl SimdWork<u8> for JoinPlanes<'_> {
    #[inline(always)]
    fn run<S: Simd<u8>>(self, simd: S) {
        for (at, columns) in self.by_cell.iter_mut().enumerate() {
            let mut vectors = [simd.splat(0); 8];
            for (row, [lost, not_won]) in self.rows.into_iter().enumerate() {
                vectors[2 * row] = simd.not(simd.repeat(not_won[at]));
                vectors[2 * row + 1] = simd.repeat(lost[at]);
            }
            transpose(simd, &mut vectors);
            for (column, vector) in columns.iter_mut().zip(vectors) {
                *column = first_group(vector);
            }
        }
    }
}

/// The inverse of [`JoinPlanes`], for up to four rows.
struct SplitPlanes<'a, 'row> {
    by_cell: &'a [Columns],
    rows: &'a mut [[&'row mut Row<u8>; 2]],
}

impl SimdWork<u8> for SplitPlanes<'_, '_> {
    #[inline(always)]
    fn run<S: Simd<u8>>(self, simd: S) {
        for (at, columns) in self.by_cell.iter().enumerate() {
            let mut vectors = [simd.splat(0); 8];
            for (vector, &column) in vectors.iter_mut().zip(columns) {
                *vector = simd.repeat(column);
            }
            transpose(simd, &mut vectors);
            for row in 0..4 {
                if let Some([lost, not_won]) = self.rows.get_mut(row) {
                    not_won[at] = first_group(simd.not(vectors[2 * row]));
                    lost[at] = first_group(vectors[2 * row + 1]);
                }
            }
        }
    }
}
