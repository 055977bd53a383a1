//! Laying the rows of a batch side by side, and taking them apart again.
//! This is all of the verifier's vector code.
#![allow(unsafe_code)]

use morris_tb_core::internal::Cpu;
use morris_tb_core::internal::instructions::Set;

use super::spread::Spread;

/// The rows in a batch, and the slots in a block.
pub(super) const LANES: usize = 16;
/// Rows have a multiple of this many blocks, which the widest vector holds.
pub(super) const STEP: usize = 2;

/// Consecutive slots of one row, or one slot of all the rows.
pub(super) type Block<C> = [C; LANES];
/// For each slot of a block, the slot that it takes its cell from.
pub(super) type Shuffle = [u8; LANES];

/// Slot s of `joined` gets slot s of each row, after that row's shuffle.
pub(super) struct Join<'a, C> {
    pub rows: [&'a [Block<C>]; LANES],
    pub shuffles: &'a [Shuffle; LANES],
    pub joined: &'a mut [Block<C>],
}

/// Each row gets its lane of `joined`, and then its shuffle.
pub(super) struct Split<'a, 'row, C> {
    pub joined: &'a [Block<C>],
    pub shuffles: &'a [Shuffle; LANES],
    pub rows: &'a mut [&'row mut [Block<C>]],
}

impl<C: Copy> Join<'_, C> {
    pub fn plainly(self) {
        for (block, joined) in self.joined.chunks_exact_mut(LANES).enumerate() {
            for (lane, (row, shuffle)) in self.rows.iter().zip(self.shuffles).enumerate() {
                for (slot, &source) in joined.iter_mut().zip(shuffle) {
                    slot[lane] = row[block][usize::from(source)];
                }
            }
        }
    }
}

impl<C: Copy> Split<'_, '_, C> {
    pub fn plainly(self) {
        for (block, joined) in self.joined.chunks_exact(LANES).enumerate() {
            for (lane, (row, shuffle)) in self.rows.iter_mut().zip(self.shuffles).enumerate() {
                row[block] = shuffle.map(|source| joined[usize::from(source)][lane]);
            }
        }
    }
}

/// Some blocks of bytes in a register. Its methods need its instructions.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
trait Vector: bytemuck::Pod {
    const BLOCKS: usize = size_of::<Self>() / LANES;

    unsafe fn shuffle(self, shuffle: &Shuffle) -> Self;
    /// In each block: the two vectors' bytes by turns, from the first halves and from the second.
    unsafe fn zip(self, other: Self) -> [Self; 2];

    /// In each block, byte b of vector v changes places with byte v of vector b.
    #[inline(always)]
    unsafe fn transpose(mut vectors: [Self; LANES]) -> [Self; LANES] {
        for _ in 0..4 {
            let old = vectors;
            for (at, pair) in vectors.as_chunks_mut().0.iter_mut().enumerate() {
                // SAFETY: the caller vouches for the instructions.
                *pair = unsafe { old[at].zip(old[at + LANES / 2]) };
            }
        }
        vectors
    }

    #[inline(always)]
    unsafe fn join(Join { rows, shuffles, joined }: Join<u8>) {
        assert!(rows.iter().all(|row| row.len() * LANES >= joined.len()));
        for (step, joined) in joined.chunks_exact_mut(LANES * Self::BLOCKS).enumerate() {
            let mut vectors = [Self::zeroed(); LANES];
            for lane in 0..LANES {
                // SAFETY: the assertion keeps the read in the row. The caller vouches for the rest.
                vectors[lane] = unsafe {
                    let source = rows[lane].as_ptr().cast::<Self>().add(step);
                    morris_tb_core::internal::instructions::prefetch(source.wrapping_byte_add(256));
                    source.read_unaligned().shuffle(&shuffles[lane])
                };
            }
            // SAFETY: the caller vouches for the instructions.
            for (slot, vector) in unsafe { Self::transpose(vectors) }.iter().enumerate() {
                for (block, bytes) in bytemuck::bytes_of(vector).as_chunks().0.iter().enumerate() {
                    joined[block * LANES + slot] = *bytes;
                }
            }
        }
    }

    #[inline(always)]
    unsafe fn spread(work: Spread) {
        work.by(
            #[inline(always)]
            |bytes, shuffle| {
                let mut vector = Self::zeroed();
                bytemuck::bytes_of_mut(&mut vector)[..LANES].copy_from_slice(bytes);
                // SAFETY: the caller vouches for the instructions.
                let vector = unsafe { vector.shuffle(shuffle) };
                bytemuck::pod_read_unaligned(&bytemuck::bytes_of(&vector)[..LANES])
            },
        );
    }

    #[inline(always)]
    unsafe fn split(Split { joined, shuffles, rows }: Split<u8>) {
        for (step, joined) in joined.chunks_exact(LANES * Self::BLOCKS).enumerate() {
            let mut vectors = [Self::zeroed(); LANES];
            for (slot, vector) in vectors.iter_mut().enumerate() {
                let blocks = bytemuck::bytes_of_mut(vector).as_chunks_mut().0;
                for (block, bytes) in blocks.iter_mut().enumerate() {
                    *bytes = joined[block * LANES + slot];
                }
            }
            // SAFETY: the caller vouches for the instructions.
            let vectors = unsafe { Self::transpose(vectors) };
            for ((row, shuffle), vector) in rows.iter_mut().zip(shuffles).zip(vectors) {
                // SAFETY: as above.
                let vector = unsafe { vector.shuffle(shuffle) };
                let blocks = &mut row[step * Self::BLOCKS..][..Self::BLOCKS];
                blocks.as_flattened_mut().copy_from_slice(bytemuck::bytes_of(&vector));
            }
        }
    }
}

/// Implements [`Vector`] by two expressions of intrinsics.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! vector {
    ($vector:ty, |$a:ident, $b:ident| shuffle: $shuffle:expr, zip: $zip:expr) => {
        impl super::Vector for $vector {
            #[inline(always)]
            unsafe fn shuffle(self, shuffle: &super::Shuffle) -> Self {
                let $a = self;
                let $b = bytemuck::cast(*shuffle);
                // SAFETY: the caller vouches for the instructions.
                unsafe { $shuffle }
            }

            #[inline(always)]
            unsafe fn zip(self, other: Self) -> [Self; 2] {
                let $a = self;
                let $b = other;
                // SAFETY: as above.
                unsafe { $zip }
            }
        }
    };
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    pub use std::arch::x86_64::*;

    vector!(__m128i, |a, b|
        shuffle: _mm_shuffle_epi8(a, b),
        zip: [_mm_unpacklo_epi8(a, b), _mm_unpackhi_epi8(a, b)]);
    vector!(__m256i, |a, b|
        shuffle: _mm256_shuffle_epi8(a, _mm256_broadcastsi128_si256(b)),
        zip: [_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)]);
}

#[cfg(target_arch = "aarch64")]
mod arm {
    pub use std::arch::aarch64::*;

    vector!(uint8x16_t, |a, b|
        shuffle: vqtbl1q_u8(a, b),
        zip: [vzip1q_u8(a, b), vzip2q_u8(a, b)]);
}

/// Does some work with a method of the processor's vectors.
macro_rules! dispatch {
    ($cpu:expr, $method:ident, $work:expr) => {
        match $cpu.instructions() {
            Set::Scalar => $work.plainly(),
            #[cfg(target_arch = "x86_64")]
            // SAFETY: a `Cpu` exists only for instructions that were detected.
            Set::Ssse3 => unsafe {
                morris_tb_core::internal::instructions::with_ssse3(
                    #[inline(always)]
                    || x86::__m128i::$method($work),
                )
            },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: as above. AVX-512 brings the registers that a transposition wants.
            Set::Avx512 => unsafe {
                morris_tb_core::internal::instructions::with_avx512(
                    #[inline(always)]
                    || x86::__m256i::$method($work),
                )
            },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: as above.
            Set::Avx2 => unsafe {
                morris_tb_core::internal::instructions::with_avx2(
                    #[inline(always)]
                    || x86::__m256i::$method($work),
                )
            },
            #[cfg(target_arch = "aarch64")]
            // SAFETY: as above.
            Set::Neon => unsafe { arm::uint8x16_t::$method($work) },
        }
    };
}

impl Join<'_, u8> {
    pub fn with(self, cpu: Cpu) {
        dispatch!(cpu, join, self)
    }
}

impl Split<'_, '_, u8> {
    pub fn with(self, cpu: Cpu) {
        dispatch!(cpu, split, self)
    }
}

impl Spread<'_> {
    pub fn with(self, cpu: Cpu) {
        dispatch!(cpu, spread, self)
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn vectors_do_as_the_plain_code_does() {
        const BLOCKS: usize = 3 * STEP;
        let mut random = StdRng::seed_from_u64(1);
        let rows: [[Block<u8>; BLOCKS]; LANES] = random.random();
        let shuffles = &random.random::<[Shuffle; LANES]>().map(|all| all.map(|slot| slot % 16));
        let results = Cpu::all().into_iter().map(|cpu| {
            let mut joined = [[0; LANES]; BLOCKS * LANES];
            Join { rows: rows.each_ref().map(|row| &row[..]), shuffles, joined: &mut joined }
                .with(cpu);
            let mut split = [[[0; LANES]; BLOCKS]; 11];
            let rows = &mut split.each_mut().map(|row| &mut row[..]);
            Split { joined: &joined, shuffles, rows }.with(cpu);
            (joined, split)
        });
        let results: Vec<_> = results.collect();
        assert_eq!(results[0].0[LANES + 2][5], rows[5][1][usize::from(shuffles[5][2])]);
        assert!(results.iter().all(|result| *result == results[0]));
    }
}
