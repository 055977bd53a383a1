//! One pass over a plane: the best of some kind of move in every position.
//!
//! A move changes both halves of a board. Its change to the row half is a *link*, which picks the
//! target's row. Its change to the column half is a *step*, which picks the column in that row.

use std::ops::RangeInclusive;
use std::sync::Arc;

use bytemuck::Zeroable;
use morris_tb_core::internal::Cpu;
use morris_tb_core::internal::instructions::prefetch;

use super::links::{Link, Links};
use super::masks::{Geometry, LinkSet, Masks};
use super::steps::{Action, HalfChanges, Steps};
use super::strips::Strip;
use crate::index::{Index, Shape};
use crate::solve::kernels::word::{Row, Word};
use crate::solve::kernels::{
    Kernels, LinkedRow, MOST_LINKS, MoveKernel, Moves, Simd, SimdWork, prefetch_pages,
    prefetch_start,
};
use crate::solve::runtime::scratch::Buffers;
use crate::solve::sheets::cell::Cell;
use crate::solve::sheets::grid::{Band, Grid};
use morris_tb_core::internal::Memo;

/// The halves of a board's moves, listed as they are first needed.
pub(crate) struct MoveLists<'a> {
    index: &'a Index,
    cpu: Cpu,
    geometry: Geometry,
    /// The key of both is the half's shape, its change, and whether only mills are wanted.
    links: Memo<(Shape, HalfChanges, bool), Option<Arc<Links>>>,
    steps: Memo<(Shape, HalfChanges, bool), Option<Arc<Steps>>>,
}

impl<'a> MoveLists<'a> {
    pub fn new(index: &'a Index, cpu: Cpu) -> Self {
        let geometry = Geometry::new(index);
        Self { index, cpu, geometry, links: Memo::default(), steps: Memo::default() }
    }

    /// `None` if the band has no such move.
    fn halves(&self, band: &Band, part: HalfChanges, mills_only: bool) -> Option<Halves> {
        let steps = self.steps.get((band.column_shape, part, mills_only), || {
            Steps::new(self.index, band.column_shape, part, mills_only).map(Arc::new)
        })?;
        let links = self.links.get((band.row_shape, part, mills_only), || {
            Links::new(self.index, band.row_shape, part, mills_only).map(Arc::new)
        })?;
        Some(Halves { part, links, steps })
    }
}

/// The links and the steps that combine into the moves of one part of an action.
struct Halves {
    part: HalfChanges,
    links: Arc<Links>,
    steps: Arc<Steps>,
}

/// The moves of one action whose man is in so many mills, valued by one plane of their target.
pub(crate) struct Pass<'a, C: Cell> {
    pub lists: &'a MoveLists<'a>,
    pub action: Action,
    pub mills: RangeInclusive<usize>,
    pub target: &'a Grid,
    pub target_rows: &'a [&'a Row<C::Word>],
}

/// Takes a row's number, the row, and the worth of its best moves: zero where there is none.
type Visit<'a, W> = dyn FnMut(usize, &mut Row<W>, &mut Row<W>) + 'a;

impl<C: Cell> Pass<'_, C> {
    /// Calls `visit` for each row of a strip. The same rows of the planes `beside` are fetched
    /// into the cache, because `visit` reads them too.
    pub fn each_row(
        &self,
        strip: &mut Strip<&mut Row<C::Word>>,
        beside: &[&[&Row<C::Word>]],
        buffers: &mut Buffers,
        visit: &mut Visit<C::Word>,
    ) {
        let mills_only = *self.mills.start() > 0;
        let parts = self.action.parts(self.lists.index).into_iter();
        let parts = parts.filter_map(|part| self.lists.halves(&strip.band, part, mills_only));
        let work = StripWork { pass: self, parts: parts.collect(), strip, beside, buffers, visit };
        C::Word::run(self.lists.cpu, work);
    }

    /// Starts to fetch the links of some rows, and then the addresses of their targets.
    fn prefetch_links(&self, links: &Links, classes: &[usize]) {
        for &class in classes {
            prefetch_start(links.of(class));
        }
        let targets = &self.target_rows[self.target.row(links.target, 0)..];
        for &class in classes {
            for link in links.of(class) {
                prefetch(targets.as_ptr().wrapping_add(link.class as usize));
            }
        }
    }
}

/// A pass over one strip, waiting to be given the vector instructions of this processor.
struct StripWork<'a, 'row, 'visit, C: Cell> {
    pass: &'a Pass<'a, C>,
    parts: Vec<Halves>,
    strip: &'a mut Strip<&'row mut Row<C::Word>>,
    beside: &'a [&'a [&'a Row<C::Word>]],
    buffers: &'a mut Buffers,
    visit: &'a mut Visit<'visit, C::Word>,
}

impl<C: Cell> SimdWork<C::Word> for StripWork<'_, '_, '_, C> {
    #[inline(always)]
    fn run<S: Simd<C::Word>>(self, simd: S) {
        if C::SLICED { self.in_batches::<S, true>(simd) } else { self.in_batches::<S, false>(simd) }
    }
}

impl<C: Cell> StripWork<'_, '_, '_, C> {
    #[inline(always)]
    fn in_batches<S: Simd<C::Word>, const SLICED: bool>(self, simd: S) {
        let Self { pass, parts, strip, beside, buffers, visit } = self;
        let geometry = &pass.lists.geometry;
        let height = S::GROUPS * C::SLICES;
        let bundles = strip.band.width.div_ceil(C::SLICES);
        let best = buffers.joined.get::<S::Vector>(bundles * C::SLICES);
        let best_rows = buffers.plain.get(height * bundles);
        let mut kernel = MoveKernel::<C::Word, S, SLICED>::new(simd);
        let mut batch = RowBatch {
            simd,
            pass,
            masks: Masks::new(simd, geometry, pass.mills.clone()),
            links: Vec::with_capacity(height),
            linked_rows: Vec::with_capacity(MOST_LINKS * height),
            link_masks: Vec::new(),
        };
        for halves in parts.iter() {
            pass.prefetch_links(&halves.links, &strip.classes);
        }
        for (classes, rows) in strip.classes.chunks(height).zip(strip.rows.chunks_mut(height)) {
            bytemuck::fill_zeroes(best);
            kernel.backlog.clear();
            for row in rows.iter() {
                kernel.backlog.push(row);
            }
            for plane in beside {
                for class in classes {
                    kernel.backlog.push(plane[strip.band.rows.start + class]);
                }
            }
            for halves in &parts {
                batch.links.clear();
                batch.links.extend(classes.iter().map(|&class| halves.links.of(class)));
                while batch.take_links(halves) {
                    let moves = Moves {
                        links: &batch.linked_rows,
                        steps: &halves.steps.list,
                        masks: &batch.link_masks,
                        step_shuffles: &geometry.step_shuffles,
                    };
                    kernel.raise(&moves, best);
                }
            }
            kernel.split(best, best_rows);
            for ((class, row), best) in classes.iter().zip(rows).zip(best_rows.chunks_mut(bundles))
            {
                visit(strip.band.rows.start + class, row, best);
            }
        }
    }
}

/// The rows that share a vector. Their first links go side by side, then their second, and so on.
struct RowBatch<'a, C: Cell, S: Simd<C::Word>> {
    simd: S,
    pass: &'a Pass<'a, C>,
    masks: Masks<'a, C::Word, S>,
    /// Each row's links that have not been taken yet.
    links: Vec<&'a [Link]>,
    /// These two are for [`Moves`].
    linked_rows: Vec<LinkedRow<'a, C::Word>>,
    link_masks: Vec<S::Vector>,
}

impl<C: Cell, S: Simd<C::Word>> RowBatch<'_, C, S> {
    /// Prepares as many links as the kernel takes at once. False if there are no more.
    #[inline(always)]
    fn take_links(&mut self, halves: &Halves) -> bool {
        let Pass { lists, target, target_rows, .. } = self.pass;
        let longest = self.links.iter().copied().max_by_key(|links| links.len());
        let Some(longest) = longest.filter(|links| !links.is_empty()) else { return false };
        // The rounds that are left get equal shares, so that the last one is not nearly empty.
        let rounds = longest.len().div_ceil(MOST_LINKS);
        let count = longest.len().div_ceil(rounds);
        let targets = &target_rows[target.row(halves.links.target, 0)..];
        let linked = |link: &Link| LinkedRow {
            row: targets[link.class as usize],
            shuffle: &lists.geometry.link_shuffles[link.twist.index()],
        };
        let height = S::GROUPS * C::SLICES;
        // A row with fewer links than the others is given one of theirs, with an empty mask.
        self.linked_rows.clear();
        for filler in &longest[..count] {
            self.linked_rows.extend(std::iter::repeat_n(linked(filler), height));
        }
        let mut sets: [LinkSet; MOST_LINKS] = Default::default();
        let linked_rows = &mut self.linked_rows[..];
        for (row, links) in self.links.iter_mut().enumerate() {
            let (taken, rest) = links.split_at(count.min(links.len()));
            *links = rest;
            for (number, link) in taken.iter().enumerate() {
                let linked = linked(link);
                linked_rows[number * height + row] = linked;
                if C::SLICED {
                    prefetch_start(linked.row);
                    sets[number].insert(row / C::SLICES, row % C::SLICES, link);
                } else {
                    prefetch_pages(linked.row);
                    sets[0].insert(row, number, link);
                }
            }
        }
        self.link_masks.resize(halves.steps.kinds.len() * count, Zeroable::zeroed());
        if C::SLICED {
            self.mask_by_row(halves, &sets[..count]);
        } else {
            self.mask_by_link(halves, &sets[0], count);
        }
        true
    }

    /// For sliced rows, with a set for each link: the bits of a mask are the rows, as the kernel
    /// wants them.
    #[inline(always)]
    fn mask_by_row(&mut self, halves: &Halves, sets: &[LinkSet]) {
        for (number, set) in sets.iter().enumerate() {
            self.masks.set_links(set, halves.part.rows.has_the_man());
            let by_kind = self.link_masks.chunks_mut(sets.len());
            for (kind, masks) in halves.steps.kinds.iter().zip(by_kind) {
                masks[number] = self.masks.of(kind);
            }
        }
    }

    /// For rows of whole words, with one set for all links: the bits of a mask are the links, and
    /// each then fills the words of a mask of its own.
    #[inline(always)]
    fn mask_by_link(&mut self, halves: &Halves, set: &LinkSet, count: usize) {
        let simd = self.simd;
        self.masks.set_links(set, halves.part.rows.has_the_man());
        for (kind, masks) in halves.steps.kinds.iter().zip(self.link_masks.chunks_mut(count)) {
            let all = self.masks.of(kind);
            let mut bit = simd.splat(1.into());
            for mask in masks {
                *mask = simd.equal(simd.and(all, bit), bit);
                bit = simd.shift_left(bit, 1);
            }
        }
    }
}

/// Sets each word of `row` from itself and the word of `other`.
#[inline(always)]
pub(crate) fn merge<W: Word>(cpu: Cpu, row: &mut Row<W>, other: &Row<W>, rule: impl Fn(W, W) -> W) {
    cpu.run(
        #[inline(always)]
        move || {
            for (word, &other) in row.as_flattened_mut().iter_mut().zip(other.as_flattened()) {
                *word = rule(*word, other);
            }
        },
    );
}
