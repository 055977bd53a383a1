//! Vectors for 64-bit Arm.

use std::arch::aarch64::*;

use bytemuck::cast;

use super::packing::ShuffleEight;
use super::simd::{Simd, methods};
use crate::solve::kernels::word::Bundle;

#[derive(Clone, Copy)]
pub struct Neon(());

impl Neon {
    /// # Safety
    /// The processor has these instructions.
    pub unsafe fn new() -> Self {
        Self(())
    }
}

impl Simd<u8> for Neon {
    type Vector = uint8x16_t;
    const GROUPS: usize = 1;

    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    methods! {
        fn join(group: impl Fn(usize) -> Bundle<u8>) -> uint8x16_t = cast(group(0));
        fn repeat(bundle: Bundle<u8>) -> uint8x16_t = cast(bundle);
        fn shuffle(a: uint8x16_t, control: uint8x16_t) -> uint8x16_t = vqtbl1q_u8(a, control);
        fn max(a: uint8x16_t, b: uint8x16_t) -> uint8x16_t = vmaxq_u8(a, b);
        fn and(a: uint8x16_t, b: uint8x16_t) -> uint8x16_t = vandq_u8(a, b);
        fn or(a: uint8x16_t, b: uint8x16_t) -> uint8x16_t = vorrq_u8(a, b);
        fn xor(a: uint8x16_t, b: uint8x16_t) -> uint8x16_t = veorq_u8(a, b);
        fn equal(a: uint8x16_t, b: uint8x16_t) -> uint8x16_t = vceqq_u8(a, b);
        fn shift_left(a: uint8x16_t, bits: usize) -> uint8x16_t =
            vshlq_u8(a, vdupq_n_s8(bits as i8));
        fn shift_right(a: uint8x16_t, bits: usize) -> uint8x16_t =
            vshlq_u8(a, vdupq_n_s8(-(bits as i8)));
    }
}

impl ShuffleEight for Neon {
    methods! {
        fn shuffle_eight(bytes: u64, control: u64) -> u64 =
            cast(vtbl1_u8(vcreate_u8(bytes), vcreate_u8(control)));
    }
}
