//! The hot loops, for each kind of processor. All give the same bytes.
#![allow(unsafe_code)]

mod moves;
#[cfg(target_arch = "aarch64")]
mod neon;
mod packing;
mod prefetch;
mod scalar;
mod simd;
mod step_list;
#[cfg(test)]
mod tests;
pub(super) mod word;
#[cfg(target_arch = "x86_64")]
mod x86;

use morris_tb_core::internal::Cpu;
use morris_tb_core::internal::instructions::Set;
use morris_tb_core::internal::table::{Detail, Span};

use self::word::Word;
use scalar::Plain;

pub(super) use moves::{LinkedRow, MOST_LINKS, MoveKernel, Moves};
pub(super) use prefetch::{prefetch_pages, prefetch_start};
pub(super) use simd::{MOST_GROUPS, Shuffle, Simd, transpose};
pub(super) use step_list::{Step, StepList};

/// Work that is written once for vectors of any width.
pub(super) trait SimdWork<W: Word> {
    /// It must be inlined, to be compiled for the vectors' instructions.
    fn run<S: Simd<W>>(self, simd: S);
}

/// A word with the kernels that suit it.
pub(super) trait Kernels: Word {
    fn run(cpu: Cpu, work: impl SimdWork<Self>);
    /// Makes the span of consecutive entries from their worths.
    fn pack(cpu: Cpu, worths: &[Self], detail: Detail, span: &mut Span);
    /// The inverse of [`Kernels::pack`].
    fn unpack(cpu: Cpu, span: &Span, worths: &mut [Self]);
}

/// Evaluates `$body` with `$simd` as the processor's vectors, compiled for their instructions.
macro_rules! dispatch {
    ($cpu:expr, $simd:ident => $body:expr) => {
        match $cpu.instructions() {
            Set::Scalar => dispatch!(@ Plain, $simd, $body),
            #[cfg(target_arch = "aarch64")]
            // SAFETY: a `Cpu` exists only for instructions that were detected.
            Set::Neon => dispatch!(@ unsafe { neon::Neon::new() }, $simd, $body),
            #[cfg(target_arch = "x86_64")]
            // SAFETY: as above.
            Set::Ssse3 => dispatch!(@ unsafe { x86::Ssse3::new() }, $simd, $body),
            #[cfg(target_arch = "x86_64")]
            // SAFETY: as above.
            Set::Avx2 => dispatch!(@ unsafe { x86::Avx2::new() }, $simd, $body),
            #[cfg(target_arch = "x86_64")]
            // SAFETY: as above.
            Set::Avx512 => dispatch!(@ unsafe { x86::Avx512::new() }, $simd, $body),
        }
    };
    (@ $new:expr, $simd:ident, $body:expr) => {{
        let $simd = $new;
        Simd::<u8>::run($simd, #[inline(always)] || $body)
    }};
}

impl Kernels for u8 {
    fn run(cpu: Cpu, work: impl SimdWork<Self>) {
        dispatch!(cpu, simd => work.run(simd));
    }

    fn pack(cpu: Cpu, worths: &[Self], detail: Detail, span: &mut Span) {
        dispatch!(cpu, simd => packing::pack(simd, worths, detail, span));
    }

    fn unpack(cpu: Cpu, span: &Span, worths: &mut [Self]) {
        dispatch!(cpu, simd => packing::unpack(simd, span, worths));
    }
}

/// Few units need such words, so they have only the plain kernels.
impl Kernels for u16 {
    fn run(_: Cpu, work: impl SimdWork<Self>) {
        work.run(Plain);
    }

    fn pack(cpu: Cpu, worths: &[Self], detail: Detail, span: &mut Span) {
        // Long distances are rare even here, so most spans can be packed as bytes.
        let bytes: Vec<u8> = worths.iter().map(|&worth| word::narrow_worth(worth)).collect();
        let pairs = bytes.iter().zip(worths);
        if pairs.fold(true, |fit, (&byte, &worth)| fit & (word::wide_worth(byte) == worth)) {
            return u8::pack(cpu, &bytes, detail, span);
        }
        span.fill(worths.iter().map(|worth| worth.value(detail)));
    }

    fn unpack(_: Cpu, span: &Span, worths: &mut [Self]) {
        worths.iter_mut().zip(span.values()).for_each(|(worth, value)| *worth = Self::of(value));
    }
}
