//! The solver's memory: pages of one size, which are reused because fresh memory is slow to touch.
#![allow(unsafe_code)]

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU16};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use memmap2::MmapMut;

use crate::Result;
use crate::memory::map_pages;

/// The size of a huge page on the common processors.
pub(crate) const LEAST_PAGE_BYTES: usize = 2 << 20;

#[derive(Default)]
struct Supply {
    free: Vec<MmapMut>,
    /// Pages mapped so far. None is given back before the pool ends, so this is also the peak.
    mapped: usize,
}

pub(crate) struct Pool {
    pub page_bytes: usize,
    supply: Mutex<Supply>,
}

/// Pages on loan from a pool. They hold whatever their last user left.
pub(crate) struct Pages {
    pub list: Vec<MmapMut>,
    pool: Arc<Pool>,
}

impl Pool {
    pub fn new(page_bytes: usize) -> Arc<Self> {
        Arc::new(Self { page_bytes, supply: Mutex::default() })
    }

    fn supply(&self) -> MutexGuard<'_, Supply> {
        self.supply.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn peak_bytes(&self) -> u64 {
        (self.supply().mapped * self.page_bytes) as u64
    }

    /// Lends pages. While that would take the pool past `budget` bytes it calls `release`, which
    /// gives some pages back or returns false.
    pub fn take(
        self: &Arc<Self>,
        count: usize,
        budget: u64,
        release: impl Fn() -> bool,
    ) -> Result<Pages> {
        let most = (budget / self.page_bytes as u64) as usize;
        let mut pages = Pages { list: Vec::with_capacity(count), pool: self.clone() };
        let mut may_release = true;
        loop {
            let mut supply = self.supply();
            let left = supply.free.len().saturating_sub(count - pages.list.len());
            pages.list.extend(supply.free.drain(left..));
            if pages.list.len() == count {
                return Ok(pages);
            }
            if supply.mapped >= most && may_release {
                drop(supply);
                may_release = release();
                continue;
            }
            supply.mapped += 1;
            drop(supply);
            pages.list.push(map_pages(self.page_bytes, true)?);
        }
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        self.pool.supply().free.append(&mut self.list);
    }
}

/// An integer that many threads can work on.
///
/// # Safety
/// `Atomic` has its size and alignment, and the same valid bit patterns.
pub(crate) unsafe trait Shareable: bytemuck::Pod + Send + Sync {
    type Atomic: Sync;

    fn load(word: &Self::Atomic) -> Self;
    /// Not one atomic step: racing threads must store the same value, and may both see the old.
    fn replace(word: &Self::Atomic, new: Self) -> Self;
    fn fetch_or(word: &Self::Atomic, bits: Self) -> Self;
    fn fetch_and(word: &Self::Atomic, bits: Self) -> Self;
}

macro_rules! shareable {
    ($word:ty, $atomic:ty) => {
        // SAFETY: the standard library promises this of these two atomics, but for the alignment.
        unsafe impl Shareable for $word {
            type Atomic = $atomic;

            #[inline(always)]
            fn load(word: &$atomic) -> Self {
                word.load(Relaxed)
            }

            #[inline(always)]
            fn replace(word: &$atomic, new: Self) -> Self {
                let old = word.load(Relaxed);
                word.store(new, Relaxed);
                old
            }

            #[inline(always)]
            fn fetch_or(word: &$atomic, bits: Self) -> Self {
                word.fetch_or(bits, Relaxed)
            }

            #[inline(always)]
            fn fetch_and(word: &$atomic, bits: Self) -> Self {
                word.fetch_and(bits, Relaxed)
            }
        }

        const _: () = assert!(align_of::<$word>() == align_of::<$atomic>());
    };
}

shareable!(u8, AtomicU8);
shareable!(u16, AtomicU16);

/// Lets many threads read and write the same words.
pub(crate) fn shared<W: Shareable>(words: &mut [W]) -> &[W::Atomic] {
    // SAFETY: `Shareable` promises the same layout. The exclusive borrow rules out any plain access
    // for as long as the atomics live.
    unsafe { std::slice::from_raw_parts(words.as_mut_ptr().cast(), words.len()) }
}
