//! What the kernels ask of a processor's vectors.

use bytemuck::Pod;

use crate::index::LANES;
use crate::solve::kernels::word::{Bundle, Word};

/// For each lane, the lane that it takes its word from.
pub type Shuffle = [u8; LANES];

/// The groups in the widest vectors.
pub const MOST_GROUPS: usize = 4;

/// Operations on vectors of [`Simd::GROUPS`] bundles, side by side.
///
/// A value of such a type exists only on a processor that has its instructions.
pub trait Simd<W: Word>: Copy {
    type Vector: Pod;
    const GROUPS: usize;

    /// Runs `work` compiled for these instructions, as far as it is inlined.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;
    /// The vector of `group(0)`, `group(1)`….
    fn join(self, group: impl Fn(usize) -> Bundle<W>) -> Self::Vector;
    fn repeat(self, bundle: Bundle<W>) -> Self::Vector;
    /// Within each group. The words of `control` are below 16.
    fn shuffle(self, a: Self::Vector, control: Self::Vector) -> Self::Vector;
    fn max(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// All ones in the words that are equal, and zero in the others.
    fn equal(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Bits that leave a word may enter its neighbour.
    fn shift_left(self, a: Self::Vector, bits: usize) -> Self::Vector;
    /// As [`Simd::shift_left`].
    fn shift_right(self, a: Self::Vector, bits: usize) -> Self::Vector;

    #[inline(always)]
    fn splat(self, word: W) -> Self::Vector {
        self.repeat([word; LANES])
    }

    #[inline(always)]
    fn not(self, a: Self::Vector) -> Self::Vector {
        self.xor(a, self.splat(W::LOST))
    }
}

/// In every word at once, bit b of vector v changes places with bit v of vector b.
#[inline(always)]
pub fn transpose<W: Word, S: Simd<W>>(simd: S, vectors: &mut [S::Vector; 8]) {
    exchange::<W, S, 4>(simd, vectors, 0x0f, [0, 1, 2, 3]);
    exchange::<W, S, 2>(simd, vectors, 0x33, [0, 1, 4, 5]);
    exchange::<W, S, 1>(simd, vectors, 0x55, [0, 2, 4, 6]);
}

/// Exchanges the high bits of each of `firsts` with the `low` bits of the vector `BITS` further on.
#[inline(always)]
fn exchange<W: Word, S: Simd<W>, const BITS: usize>(
    simd: S,
    vectors: &mut [S::Vector; 8],
    low: u8,
    firsts: [usize; 4],
) {
    let low = simd.splat(low.into());
    for first in firsts {
        let a = vectors[first];
        let b = vectors[first + BITS];
        let differing = simd.and(simd.xor(simd.shift_right(a, BITS), b), low);
        vectors[first] = simd.xor(a, simd.shift_left(differing, BITS));
        vectors[first + BITS] = simd.xor(b, differing);
    }
}

/// Methods that are each an expression of intrinsics.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! methods {
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty = $body:expr;)*) => {$(
        #[inline(always)]
        fn $name(self, $($argument: $type),*) -> $result {
            // SAFETY: `self` vouches for the instructions, and none of them touches memory.
            #[allow(unused_unsafe)]
            unsafe { $body }
        }
    )*};
}
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(super) use methods;
