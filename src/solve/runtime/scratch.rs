//! Memory that a thread reuses from task to task.

use bytemuck::Pod;
use morris_tb_core::internal::instructions::LINE;
use morris_tb_core::internal::table::Span;

/// A thread's reusable memory.
#[derive(Default)]
pub(crate) struct Buffers {
    /// Several rows, side by side.
    pub joined: Scratch,
    /// Rows or entries, one after another.
    pub plain: Scratch,
    pub spans: Vec<Span>,
}

/// Aligned for any vector.
#[derive(Default)]
pub(crate) struct Scratch(Vec<u8>);

impl Scratch {
    /// Room for `len` items, holding whatever was there before.
    #[inline]
    pub fn get<T: Pod>(&mut self, len: usize) -> &mut [T] {
        let bytes = len * size_of::<T>();
        self.0.resize(self.0.len().max(bytes + LINE), 0);
        let start = self.0.as_ptr().addr().wrapping_neg() % LINE;
        bytemuck::cast_slice_mut(&mut self.0[start..][..bytes])
    }
}
