//! The setting of the C library's allocator that keeps a build within its memory.
#![allow(unsafe_code)]

use std::sync::{Mutex, PoisonError};

/// Pieces under this size are still reused.
const SMALL_PIECE: i32 = 1 << 20;
/// The size that glibc rises to by itself, in a program that frees large pieces.
const USUAL_PIECE: i32 = 32 << 20;

/// How many there are of [`PromptFrees`]. The setting is the whole process's.
static HOLDERS: Mutex<usize> = Mutex::new(0);

/// While one exists, glibc gives freed memory back at once. Otherwise it keeps up to 64 MiB for each
/// thread, which would take a build past its bound.
pub(crate) struct PromptFrees(());

impl PromptFrees {
    pub fn begin() -> Self {
        let mut holders = HOLDERS.lock().unwrap_or_else(PoisonError::into_inner);
        *holders += 1;
        keep_pieces_under(SMALL_PIECE);
        Self(())
    }
}

impl Drop for PromptFrees {
    /// The setting would slow a program that goes on to other work, such as training a model.
    fn drop(&mut self) {
        let mut holders = HOLDERS.lock().unwrap_or_else(PoisonError::into_inner);
        *holders -= 1;
        if *holders == 0 {
            keep_pieces_under(USUAL_PIECE);
        }
    }
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn keep_pieces_under(bytes: i32) {
    // SAFETY: `mallopt` only sets a number, under the allocator's own lock.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, bytes);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * bytes);
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn keep_pieces_under(_bytes: i32) {}
