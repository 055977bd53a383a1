//! A subspace's cells in memory. Every row has all its slots, even a symmetric one.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Range};

use memmap2::MmapMut;

use super::cell::Cell;
use super::columns::width;
use super::lanes::Block;
use crate::Result;
use crate::game::Subspace;
use crate::index::{Class, Index, Shape};
use crate::memory::map_pages;

/// The cells in a strip, unless a single row has more.
const STRIP: usize = 1 << 20;

/// Consecutive rows of one section: the unit of parallel work and of memory.
pub(super) struct Strip<C> {
    pub section: usize,
    pub rows: Shape,
    pub columns: Shape,
    pub classes: Range<usize>,
    pub width: usize,
    pub cells: Cells<C>,
}

impl<C> Strip<C> {
    pub fn classes<'a>(&self, index: &'a Index) -> &'a [Class] {
        &index.rows.classes(self.rows).list[self.classes.clone()]
    }

    pub fn len(&self) -> usize {
        self.classes.len() * self.width
    }
}

pub(super) struct Sheet<C> {
    pub strips: Vec<Strip<C>>,
    /// The first strip of each shape of row.
    firsts: [usize; Shape::COUNT],
}

/// The first cells of some mapped memory.
pub(super) struct Cells<C> {
    memory: Option<MmapMut>,
    len: usize,
    cell: PhantomData<C>,
}

impl<C> Cells<C> {
    fn new(memory: Option<MmapMut>, len: usize) -> Self {
        Self { memory, len, cell: PhantomData }
    }
}

impl<C: Cell> Deref for Cells<C> {
    type Target = [C];

    fn deref(&self) -> &[C] {
        self.memory.as_deref().map_or(&[], |bytes| &bytemuck::cast_slice(bytes)[..self.len])
    }
}

impl<C: Cell> DerefMut for Cells<C> {
    fn deref_mut(&mut self) -> &mut [C] {
        let len = self.len;
        self.memory.as_deref_mut().map_or(&mut [], |all| &mut bytemuck::cast_slice_mut(all)[..len])
    }
}

/// The memory of sheets that are no longer needed. Fresh memory is slow to touch.
#[derive(Default)]
pub(super) struct Spares(Vec<MmapMut>);

impl Spares {
    /// Gives a sheet its cells, which hold whatever was there before.
    pub fn supply<C: Cell>(&mut self, sheet: &mut Sheet<C>) -> Result<()> {
        // A small sheet touches little of its strips, and huge pages would make it pay for all.
        let huge = 2 * sheet.bytes() > sheet.reserved_bytes();
        for strip in &mut sheet.strips {
            let bytes = strip.len().max(STRIP) * size_of::<C>();
            let spare = self.0.pop().filter(|spare| spare.len() >= bytes);
            let memory = spare.map_or_else(|| map_pages(bytes, huge), Ok)?;
            strip.cells = Cells::new(Some(memory), strip.len());
        }
        Ok(())
    }

    pub fn recycle<C>(&mut self, sheet: Sheet<C>) {
        self.0.extend(sheet.strips.into_iter().filter_map(|strip| strip.cells.memory));
    }
}

impl<C: Cell> Sheet<C> {
    /// Its strips have no cells yet.
    pub fn new(index: &Index, subspace: Subspace) -> Self {
        let mut sheet = Self { strips: Vec::new(), firsts: [usize::MAX; Shape::COUNT] };
        for (section, part) in index.layout(subspace).sections.iter().enumerate() {
            let rows = part.rows;
            let columns = part.columns;
            let width = width(index, columns);
            let count = index.rows.distinct(index.group.twists(), rows);
            let height = (STRIP / width).max(1);
            sheet.firsts[rows.index()] = sheet.strips.len();
            sheet.strips.extend((0..count).step_by(height).map(|first| {
                let classes = first..count.min(first + height);
                Strip { section, rows, columns, classes, width, cells: Cells::new(None, 0) }
            }));
        }
        sheet
    }

    /// The memory that it takes when it is filled.
    pub fn bytes(&self) -> u64 {
        self.strips.iter().map(|strip| (strip.len() * size_of::<C>()) as u64).sum()
    }

    /// The same, if its strips were all used by larger sheets before.
    pub fn reserved_bytes(&self) -> u64 {
        self.strips.iter().map(|strip| (strip.len().max(STRIP) * size_of::<C>()) as u64).sum()
    }

    pub fn row(&self, rows: Shape, class: usize) -> &[Block<C>] {
        let strips = &self.strips[self.firsts[rows.index()]..];
        let strip = &strips[class / strips[0].classes.len()];
        strip.cells[(class - strip.classes.start) * strip.width..][..strip.width].as_chunks().0
    }
}
