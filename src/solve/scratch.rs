//! Memory that a thread reuses from task to task.

use bytemuck::{Pod, Zeroable};

use crate::table::Span;

/// A thread's reusable memory.
#[derive(Default)]
pub(super) struct Buffers {
    /// Several rows, side by side.
    pub joined: Scratch,
    /// Rows or entries, one after another.
    pub plain: Scratch,
    pub spans: Vec<Span>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Line([u8; 64]);

/// Aligned for any vector.
#[derive(Default)]
pub(super) struct Scratch(Vec<Line>);

impl Scratch {
    /// Room for `len` items, holding whatever was there before.
    #[inline]
    pub fn get<T: Pod>(&mut self, len: usize) -> &mut [T] {
        let bytes = len * size_of::<T>();
        self.0.resize(self.0.len().max(bytes / size_of::<Line>() + 1), Line::zeroed());
        bytemuck::cast_slice_mut(&mut bytemuck::cast_slice_mut::<_, u8>(&mut self.0)[..bytes])
    }
}
