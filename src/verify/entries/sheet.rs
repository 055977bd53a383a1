//! A subspace's cells in memory. Every row has all its slots, even a symmetric one.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::cell::Cell;
use super::columns::width;
use super::lanes::Block;
use crate::index::{Class, Index, Shape, Subspace};

/// The cells in a strip, unless a single row has more.
const STRIP: usize = 1 << 20;

/// Consecutive rows of one section: the unit of parallel work and of memory.
pub(super) struct Strip<C> {
    pub section: usize,
    pub rows: Shape,
    pub columns: Shape,
    pub classes: Range<usize>,
    pub width: usize,
    pub cells: Vec<C>,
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

/// The memory of sheets that are no longer needed. Fresh memory is slow to touch.
pub(super) struct Spares<C>(Mutex<Vec<Vec<C>>>);

impl<C: Cell> Spares<C> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    /// Gives a strip its cells, which hold whatever was there before.
    pub fn supply(&self, strip: &mut Strip<C>) {
        let spare = self.0.lock().unwrap_or_else(PoisonError::into_inner).pop();
        strip.cells = spare.unwrap_or_else(|| Vec::with_capacity(STRIP));
        strip.cells.resize(strip.len(), C::NO_MOVE);
    }

    pub fn recycle(&self, strips: impl IntoIterator<Item = Strip<C>>) {
        let cells = strips.into_iter().map(|strip| strip.cells);
        self.0.lock().unwrap_or_else(PoisonError::into_inner).extend(cells);
    }
}

impl<C: Cell> Sheet<C> {
    /// Its strips have no cells yet.
    pub fn new(index: &Index, subspace: Subspace) -> Self {
        let mut sheet = Self { strips: Vec::new(), firsts: [usize::MAX; Shape::COUNT] };
        for (section, part) in index.layout(subspace).sections.iter().enumerate() {
            let (rows, columns) = (part.rows, part.columns);
            let width = width(index, columns);
            let count = index.rows.distinct(index.group.twists(), rows);
            let height = (STRIP / width).max(1);
            sheet.firsts[rows.index()] = sheet.strips.len();
            sheet.strips.extend((0..count).step_by(height).map(|first| {
                let classes = first..count.min(first + height);
                Strip { section, rows, columns, classes, width, cells: Vec::new() }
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
