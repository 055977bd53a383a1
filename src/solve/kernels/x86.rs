//! Vectors for x86-64.
//!
//! Every function here is unsafe for one reason: it needs its type's instructions, and the caller
//! vouches for them. None touches memory except through references.
#![allow(unsafe_op_in_unsafe_fn)]

use std::arch::x86_64::*;

use bytemuck::{Pod, Zeroable, cast};

use super::moves::Vector;
use super::packing::Bytes;
use super::{LaneMask, Shuffle};
use crate::solve::cell::Lanes;

/// In each byte of a word, the bit that its lane has in a byte of a lane mask.
const BITS: i64 = 0x8040_2010_0804_0201_u64 as i64;
/// In each byte of a word, a one.
const ONES: i64 = 0x0101_0101_0101_0101;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Ssse3(__m128i);

impl Vector<u8> for Ssse3 {
    const ROWS: usize = 1;
    type Control = Self;
    type Mask = __m128i;

    #[inline(always)]
    unsafe fn join<'a>(rows: impl Fn(usize) -> &'a Lanes<u8>) -> Self {
        Self(cast(*rows(0)))
    }

    #[inline(always)]
    unsafe fn control<'a>(rows: impl Fn(usize) -> &'a Shuffle) -> Self {
        Self::join(rows)
    }

    #[inline(always)]
    unsafe fn same_control(shuffle: &Shuffle) -> Self {
        Self(cast(*shuffle))
    }

    #[inline(always)]
    unsafe fn shuffle(self, control: Self) -> Self {
        Self(_mm_shuffle_epi8(self.0, control.0))
    }

    #[inline(always)]
    unsafe fn mask(lanes: LaneMask) -> Self::Mask {
        let bytes = _mm_shuffle_epi8(_mm_cvtsi32_si128(lanes as i32), _mm_set_epi64x(ONES, 0));
        _mm_cmpeq_epi8(_mm_and_si128(bytes, _mm_set1_epi64x(BITS)), _mm_set1_epi64x(BITS))
    }

    #[inline(always)]
    unsafe fn max(self, other: Self) -> Self {
        Self(_mm_max_epu8(self.0, other.0))
    }

    #[inline(always)]
    unsafe fn only(self, mask: Self::Mask) -> Self {
        Self(_mm_and_si128(self.0, mask))
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Avx2(__m256i);

impl Vector<u8> for Avx2 {
    const ROWS: usize = 2;
    type Control = Self;
    type Mask = __m256i;

    #[inline(always)]
    unsafe fn join<'a>(rows: impl Fn(usize) -> &'a Lanes<u8>) -> Self {
        Self(_mm256_set_m128i(cast(*rows(1)), cast(*rows(0))))
    }

    #[inline(always)]
    unsafe fn control<'a>(rows: impl Fn(usize) -> &'a Shuffle) -> Self {
        Self::join(rows)
    }

    #[inline(always)]
    unsafe fn same_control(shuffle: &Shuffle) -> Self {
        Self(_mm256_broadcastsi128_si256(cast(*shuffle)))
    }

    #[inline(always)]
    unsafe fn shuffle(self, control: Self) -> Self {
        Self(_mm256_shuffle_epi8(self.0, control.0))
    }

    #[inline(always)]
    unsafe fn mask(lanes: LaneMask) -> Self::Mask {
        let spread = _mm256_set_epi64x(3 * ONES, 2 * ONES, ONES, 0);
        let bytes = _mm256_shuffle_epi8(_mm256_set1_epi32(lanes as i32), spread);
        _mm256_cmpeq_epi8(
            _mm256_and_si256(bytes, _mm256_set1_epi64x(BITS)),
            _mm256_set1_epi64x(BITS),
        )
    }

    #[inline(always)]
    unsafe fn max(self, other: Self) -> Self {
        Self(_mm256_max_epu8(self.0, other.0))
    }

    #[inline(always)]
    unsafe fn only(self, mask: Self::Mask) -> Self {
        Self(_mm256_and_si256(self.0, mask))
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Avx512(__m512i);

impl Vector<u8> for Avx512 {
    const ROWS: usize = 4;
    type Control = Self;
    // Mask registers are slower than this to load and to apply.
    type Mask = __m512i;

    #[inline(always)]
    unsafe fn join<'a>(rows: impl Fn(usize) -> &'a Lanes<u8>) -> Self {
        let (low, high) = (Avx2::join(&rows), Avx2::join(|row| rows(row + 2)));
        Self(_mm512_inserti64x4::<1>(_mm512_castsi256_si512(low.0), high.0))
    }

    #[inline(always)]
    unsafe fn control<'a>(rows: impl Fn(usize) -> &'a Shuffle) -> Self {
        Self::join(rows)
    }

    #[inline(always)]
    unsafe fn same_control(shuffle: &Shuffle) -> Self {
        Self(_mm512_broadcast_i32x4(cast(*shuffle)))
    }

    #[inline(always)]
    unsafe fn shuffle(self, control: Self) -> Self {
        Self(_mm512_shuffle_epi8(self.0, control.0))
    }

    #[inline(always)]
    unsafe fn mask(lanes: LaneMask) -> Self::Mask {
        _mm512_movm_epi8(lanes)
    }

    #[inline(always)]
    unsafe fn max(self, other: Self) -> Self {
        Self(_mm512_max_epu8(self.0, other.0))
    }

    #[inline(always)]
    unsafe fn only(self, mask: Self::Mask) -> Self {
        Self(_mm512_and_si512(self.0, mask))
    }
}

macro_rules! shuffles_words {
    ($($vector:ty),*) => {$(
        impl Bytes for $vector {
            #[inline(always)]
            unsafe fn shuffle_word(bytes: u64, control: u64) -> u64 {
                let (bytes, control) = (_mm_cvtsi64_si128(bytes as i64), _mm_cvtsi64_si128(control as i64));
                _mm_cvtsi128_si64(_mm_shuffle_epi8(bytes, control)) as u64
            }
        }
    )*};
}

shuffles_words!(Ssse3, Avx2, Avx512);
