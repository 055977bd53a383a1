//! Asking for memory ahead of its use.

use std::ops::Range;

use morris_tb_core::internal::instructions::{LINE, prefetch};

/// Starts to fetch the first two lines of a row.
#[inline(always)]
pub fn prefetch_start<T>(row: &[T]) {
    prefetch(row.as_ptr());
    prefetch(row.as_ptr().wrapping_byte_add(LINE));
}

/// Starts to fetch the first bytes of each page of a row. Finding a page can take longer than
/// reading it, the processor's own prefetching stops at its edge, and so these waits overlap.
#[inline(always)]
pub fn prefetch_pages<T>(row: &[T]) {
    const PAGE: usize = 4096;
    let start = row.as_ptr().cast::<u8>();
    (0..4).for_each(|line| prefetch(start.wrapping_add(LINE * line)));
    for page in (PAGE - start.addr() % PAGE..size_of_val(row)).step_by(PAGE) {
        prefetch(start.wrapping_add(page));
    }
}

/// Rows that will be read once a kernel is done. It fetches them a line at a time as it works, so
/// that the wait for memory passes meanwhile.
#[derive(Default)]
pub struct Backlog {
    rows: Vec<Range<*const u8>>,
    /// What is left of the row in hand.
    lines: Range<*const u8>,
}

impl Backlog {
    pub fn clear(&mut self) {
        self.rows.clear();
    }

    pub fn push<T>(&mut self, row: &[T]) {
        let Range { start, end } = row.as_ptr_range();
        self.rows.push(start.cast()..end.cast());
    }

    #[inline(always)]
    pub fn fetch_line(&mut self) {
        if self.lines.start < self.lines.end {
            prefetch(self.lines.start);
            self.lines.start = self.lines.start.wrapping_add(LINE);
        } else if let Some(row) = self.rows.pop() {
            self.lines = row;
        }
    }
}
