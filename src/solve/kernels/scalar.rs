//! Vectors in plain Rust: the twin that tests compare the others with, and the one for wide words.

use super::packing::ShuffleEight;
use super::simd::Simd;
use crate::index::LANES;
use crate::solve::kernels::word::{Bundle, Word};

#[derive(Clone, Copy)]
pub struct Plain;

#[inline(always)]
fn each<W: Word>(mut a: Bundle<W>, b: Bundle<W>, rule: impl Fn(W, W) -> W) -> Bundle<W> {
    for lane in 0..LANES {
        a[lane] = rule(a[lane], b[lane]);
    }
    a
}

impl<W: Word> Simd<W> for Plain {
    type Vector = Bundle<W>;
    const GROUPS: usize = 1;

    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn join(self, group: impl Fn(usize) -> Bundle<W>) -> Bundle<W> {
        group(0)
    }

    #[inline(always)]
    fn repeat(self, bundle: Bundle<W>) -> Bundle<W> {
        bundle
    }

    // Copies of it in every kernel would take long to compile, and gain little.
    #[inline(never)]
    fn shuffle(self, a: Bundle<W>, control: Bundle<W>) -> Bundle<W> {
        each(a, control, |_, lane| a[usize::from(lane.into()) % LANES])
    }

    #[inline]
    fn max(self, a: Bundle<W>, b: Bundle<W>) -> Bundle<W> {
        each(a, b, W::max)
    }

    #[inline]
    fn and(self, a: Bundle<W>, b: Bundle<W>) -> Bundle<W> {
        each(a, b, W::bitand)
    }

    #[inline]
    fn or(self, a: Bundle<W>, b: Bundle<W>) -> Bundle<W> {
        each(a, b, W::bitor)
    }

    #[inline]
    fn xor(self, a: Bundle<W>, b: Bundle<W>) -> Bundle<W> {
        each(a, b, W::bitxor)
    }

    #[inline]
    fn equal(self, a: Bundle<W>, b: Bundle<W>) -> Bundle<W> {
        each(a, b, |a, b| if a == b { W::LOST } else { W::NO_MOVE })
    }

    #[inline]
    fn shift_left(self, a: Bundle<W>, bits: usize) -> Bundle<W> {
        each(a, a, |a, _| a << bits)
    }

    #[inline]
    fn shift_right(self, a: Bundle<W>, bits: usize) -> Bundle<W> {
        each(a, a, |a, _| a >> bits)
    }
}

impl ShuffleEight for Plain {
    #[inline(always)]
    fn shuffle_eight(self, bytes: u64, control: u64) -> u64 {
        let bytes = bytes.to_le_bytes();
        u64::from_le_bytes(
            control.to_le_bytes().map(|from| bytes.get(usize::from(from)).copied().unwrap_or(0)),
        )
    }
}
