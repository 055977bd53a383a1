//! Asking for memory ahead of its use.

/// Starts to fetch memory that will soon be read.
#[inline(always)]
pub fn prefetch<T>(target: *const T) {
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
pub fn prefetch_pages<T>(row: &[T]) {
    const PAGE: usize = 4096;
    let start = row.as_ptr().cast::<u8>();
    (0..4).for_each(|line| prefetch(start.wrapping_add(64 * line)));
    for page in (PAGE - start.addr() % PAGE..size_of_val(row)).step_by(PAGE) {
        prefetch(start.wrapping_add(page));
    }
}
