//! The hot loops, for each kind of processor. All give the same bytes.
#![allow(unsafe_code)]

mod batch;
mod moves;
#[cfg(target_arch = "aarch64")]
mod neon;
mod packing;
mod scalar;
#[cfg(test)]
mod tests;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use morris_tb_core::Cpu;
use morris_tb_core::instructions::Set;

pub(super) use batch::{
    BATCH_ROWS, Batch, BatchPart, Link, LinkMasks, MOST_LINKS, Scratch, Shuffle, Step, StepList,
};

use super::cell::Lanes;
use crate::table::{Detail, Span};
use batch::LaneMask;
use scalar::Plain;

/// Evaluates `$body` with `$vector` as the level's vector type, compiled for its instructions.
macro_rules! dispatch {
    ($cpu:expr, $vector:ident => $body:expr) => {
        match $cpu.instructions() {
            Set::Scalar => dispatch!(@ $cpu, Plain<u8>, $vector, $body, inline),
            #[cfg(target_arch = "aarch64")]
            Set::Neon => dispatch!(@ $cpu, neon::Neon, $vector, $body, inline),
            #[cfg(target_arch = "x86_64")]
            Set::Ssse3 => dispatch!(@ $cpu, x86::Ssse3, $vector, $body, morris_tb_core::instructions::with_ssse3),
            #[cfg(target_arch = "x86_64")]
            Set::Avx2 => dispatch!(@ $cpu, x86::Avx2, $vector, $body, morris_tb_core::instructions::with_avx2),
            #[cfg(target_arch = "x86_64")]
            Set::Avx512 => dispatch!(@ $cpu, x86::Avx512, $vector, $body, morris_tb_core::instructions::with_avx512),
        }
    };
    (@ $cpu:expr, $type:ty, $vector:ident, $body:expr, $with:path) => {{
        #[allow(dead_code)]
        type $vector = $type;
        // SAFETY: a `Cpu` exists only for a level whose instructions were detected.
        unsafe { $with(#[inline(always)] || $body) }
    }};
}

/// # Safety
/// None needed: it has the signature of the functions that enable instructions.
unsafe fn inline<R>(work: impl FnOnce() -> R) -> R {
    work()
}

/// The solver's kernels, in a processor's instructions.
pub(super) trait Kernels {
    /// Fills `out`, row after row, with each position's best move of a batch.
    fn best_moves(self, batch: &Batch<u8>, scratch: &mut Scratch, out: &mut [Lanes<u8>]);
    fn best_wide_moves(self, batch: &Batch<u16>, scratch: &mut Scratch, out: &mut [Lanes<u16>]);
    fn pack(self, cells: &[u8], detail: Detail, span: &mut Span);
    fn unpack(self, span: &Span, detail: Detail, cells: &mut [u8]);
}

impl Kernels for Cpu {
    fn best_moves(self, batch: &Batch<u8>, scratch: &mut Scratch, out: &mut [Lanes<u8>]) {
        dispatch!(self, V => moves::best_moves::<u8, V>(batch, scratch, out));
    }

    fn best_wide_moves(self, batch: &Batch<u16>, scratch: &mut Scratch, out: &mut [Lanes<u16>]) {
        // SAFETY: plain vectors need no special instructions.
        unsafe { moves::best_moves::<u16, Plain<u16>>(batch, scratch, out) }
    }

    fn pack(self, cells: &[u8], detail: Detail, span: &mut Span) {
        dispatch!(self, V => packing::pack::<V>(cells, detail, span));
    }

    fn unpack(self, span: &Span, detail: Detail, cells: &mut [u8]) {
        dispatch!(self, V => packing::unpack::<V>(span, detail, cells));
    }
}

/// Starts to fetch memory that will soon be read.
#[inline(always)]
pub(super) fn prefetch<T>(target: *const T) {
    // SAFETY: a prefetch reads nothing and cannot fault, whatever the address.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch(target.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
    // SAFETY: as above.
    #[cfg(target_arch = "aarch64")]
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) target, options(nostack, readonly, preserves_flags));
    }
    let _ = target;
}

/// Starts to fetch the first bytes of each page of a row. Finding a page can take longer than
/// reading it, the processor's own prefetching stops at its edge, and so these waits overlap.
#[inline(always)]
pub(super) fn prefetch_pages<T>(row: &[T]) {
    const PAGE: usize = 4096;
    let start = row.as_ptr().cast::<u8>();
    (0..4).for_each(|line| prefetch(start.wrapping_add(64 * line)));
    for page in (PAGE - start.addr() % PAGE..size_of_val(row)).step_by(PAGE) {
        prefetch(start.wrapping_add(page));
    }
}
