//! Vectors for x86-64.

use std::arch::x86_64::*;

use bytemuck::cast;
use morris_tb_core::internal::instructions::{with_avx2, with_avx512, with_ssse3};

use super::packing::ShuffleEight;
use super::simd::{Simd, methods};
use crate::solve::kernels::word::Bundle;

macro_rules! tokens {
    ($($token:ident),*) => {$(
        #[derive(Clone, Copy)]
        pub struct $token(());

        impl $token {
            /// # Safety
            /// The processor has these instructions.
            pub unsafe fn new() -> Self {
                Self(())
            }
        }

        impl ShuffleEight for $token {
            methods! {
                fn shuffle_eight(bytes: u64, control: u64) -> u64 = {
                    let bytes = _mm_cvtsi64_si128(bytes as i64);
                    let control = _mm_cvtsi64_si128(control as i64);
                    _mm_cvtsi128_si64(_mm_shuffle_epi8(bytes, control)) as u64
                };
            }
        }
    )*};
}

tokens!(Ssse3, Avx2, Avx512);

impl Simd<u8> for Ssse3 {
    type Vector = __m128i;
    const GROUPS: usize = 1;

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        // SAFETY: `self` vouches for the instructions.
        unsafe { with_ssse3(work) }
    }

    methods! {
        fn join(group: impl Fn(usize) -> Bundle<u8>) -> __m128i = cast(group(0));
        fn repeat(bundle: Bundle<u8>) -> __m128i = cast(bundle);
        fn shuffle(a: __m128i, control: __m128i) -> __m128i = _mm_shuffle_epi8(a, control);
        fn max(a: __m128i, b: __m128i) -> __m128i = _mm_max_epu8(a, b);
        fn and(a: __m128i, b: __m128i) -> __m128i = _mm_and_si128(a, b);
        fn or(a: __m128i, b: __m128i) -> __m128i = _mm_or_si128(a, b);
        fn xor(a: __m128i, b: __m128i) -> __m128i = _mm_xor_si128(a, b);
        fn equal(a: __m128i, b: __m128i) -> __m128i = _mm_cmpeq_epi8(a, b);
        fn shift_left(a: __m128i, bits: usize) -> __m128i =
            _mm_sll_epi16(a, _mm_cvtsi32_si128(bits as i32));
        fn shift_right(a: __m128i, bits: usize) -> __m128i =
            _mm_srl_epi16(a, _mm_cvtsi32_si128(bits as i32));
    }
}

impl Simd<u8> for Avx2 {
    type Vector = __m256i;
    const GROUPS: usize = 2;

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        // SAFETY: `self` vouches for the instructions.
        unsafe { with_avx2(work) }
    }

    methods! {
        fn join(group: impl Fn(usize) -> Bundle<u8>) -> __m256i =
            _mm256_set_m128i(cast(group(1)), cast(group(0)));
        fn repeat(bundle: Bundle<u8>) -> __m256i = _mm256_broadcastsi128_si256(cast(bundle));
        fn shuffle(a: __m256i, control: __m256i) -> __m256i = _mm256_shuffle_epi8(a, control);
        fn max(a: __m256i, b: __m256i) -> __m256i = _mm256_max_epu8(a, b);
        fn and(a: __m256i, b: __m256i) -> __m256i = _mm256_and_si256(a, b);
        fn or(a: __m256i, b: __m256i) -> __m256i = _mm256_or_si256(a, b);
        fn xor(a: __m256i, b: __m256i) -> __m256i = _mm256_xor_si256(a, b);
        fn equal(a: __m256i, b: __m256i) -> __m256i = _mm256_cmpeq_epi8(a, b);
        fn shift_left(a: __m256i, bits: usize) -> __m256i =
            _mm256_sll_epi16(a, _mm_cvtsi32_si128(bits as i32));
        fn shift_right(a: __m256i, bits: usize) -> __m256i =
            _mm256_srl_epi16(a, _mm_cvtsi32_si128(bits as i32));
    }
}

impl Simd<u8> for Avx512 {
    type Vector = __m512i;
    const GROUPS: usize = 4;

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        // SAFETY: `self` vouches for the instructions.
        unsafe { with_avx512(work) }
    }

    methods! {
        fn join(group: impl Fn(usize) -> Bundle<u8>) -> __m512i = {
            let low = _mm256_set_m128i(cast(group(1)), cast(group(0)));
            let high = _mm256_set_m128i(cast(group(3)), cast(group(2)));
            _mm512_inserti64x4::<1>(_mm512_castsi256_si512(low), high)
        };
        fn repeat(bundle: Bundle<u8>) -> __m512i = _mm512_broadcast_i32x4(cast(bundle));
        fn shuffle(a: __m512i, control: __m512i) -> __m512i = _mm512_shuffle_epi8(a, control);
        fn max(a: __m512i, b: __m512i) -> __m512i = _mm512_max_epu8(a, b);
        fn and(a: __m512i, b: __m512i) -> __m512i = _mm512_and_si512(a, b);
        fn or(a: __m512i, b: __m512i) -> __m512i = _mm512_or_si512(a, b);
        fn xor(a: __m512i, b: __m512i) -> __m512i = _mm512_xor_si512(a, b);
        fn equal(a: __m512i, b: __m512i) -> __m512i =
            _mm512_movm_epi8(_mm512_cmpeq_epi8_mask(a, b));
        fn shift_left(a: __m512i, bits: usize) -> __m512i =
            _mm512_sll_epi16(a, _mm_cvtsi32_si128(bits as i32));
        fn shift_right(a: __m512i, bits: usize) -> __m512i =
            _mm512_srl_epi16(a, _mm_cvtsi32_si128(bits as i32));
    }
}
