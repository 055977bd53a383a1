//! Setting up the C library's allocator.
#![allow(unsafe_code)]

/// Makes glibc give freed memory back at once. Otherwise it keeps up to 64 MiB for each thread,
/// which would take a build past its bound. Pieces of under a mebibyte are still reused.
pub fn return_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: `mallopt` only sets a number, under the allocator's own lock.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 1 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 << 20);
    }
}
