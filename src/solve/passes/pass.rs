//! One pass over a plane: the best of some kind of move in every position.
//!
//! A move changes both halves of a board. Its change to the row half is a *link*, which picks the
//! target's row. Its change to the column half is a *step*, which picks the column in that row.

use std::ops::RangeInclusive;
use std::sync::Arc;

use bytemuck::Zeroable;
use morris_tb_core::internal::Cpu;

use super::links::{Batching, Helping, Links};
use super::masks::{Geometry, LinkSet, Masks};
use super::rows::Selection;
use super::steps::{Action, HalfChanges, Steps};
use super::strips::Strip;
use crate::index::{Index, Parities, Shape};
use crate::solve::kernels::word::{Row, Word};
use crate::solve::kernels::{
    Kernels, LinkedRow, MOST_LINKS, MoveKernel, Moves, Simd, SimdWork, prefetch_pages,
    prefetch_start,
};
use crate::solve::runtime::scratch::Buffers;
use crate::solve::sheets::cell::Cell;
use crate::solve::sheets::grid::Grid;
use morris_tb_core::internal::Memo;

/// The halves of a board's moves, listed as they are first needed.
pub(crate) struct MoveLists<'a> {
    index: &'a Index,
    cpu: Cpu,
    geometry: Geometry,
    /// The keys are the arguments that they are made from.
    links: Memo<(Selection, Batching, HalfChanges, bool), Option<Arc<Links>>>,
    steps: Memo<(Shape, Parities, HalfChanges, bool), Option<Arc<Steps>>>,
}

impl<'a> MoveLists<'a> {
    pub fn new(index: &'a Index, cpu: Cpu) -> Self {
        let geometry = Geometry::new(index);
        Self { index, cpu, geometry, links: Memo::default(), steps: Memo::default() }
    }

    /// `None` if the strip has no such move.
    fn halves<R>(
        &self,
        strip: &Strip<R>,
        batching: Batching,
        part: HalfChanges,
        mills_only: bool,
    ) -> Option<Halves> {
        let shape = strip.band.column_shape;
        let parities = strip.columns.parities;
        let steps = self.steps.get((shape, parities, part, mills_only), || {
            Steps::new(self.index, shape, parities, part, mills_only).map(Arc::new)
        })?;
        let links = self.links.get((strip.list.selection, batching, part, mills_only), || {
            Links::new(self.index, &strip.list.men(self.index), batching, part, mills_only)
                .map(Arc::new)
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
/// Only the bundles of the strip's columns hold worths.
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
        C::Word::run(self.lists.cpu, StripWork { pass: self, strip, beside, buffers, visit });
    }

    /// The parts of its action that a strip has.
    fn parts<R>(&self, strip: &Strip<R>, batching: Batching) -> Vec<Halves> {
        let mills_only = *self.mills.start() > 0;
        let parts = self.action.parts(self.lists.index).into_iter();
        parts.filter_map(|part| self.lists.halves(strip, batching, part, mills_only)).collect()
    }
}

/// A pass over one strip, waiting to be given the vector instructions of this processor.
struct StripWork<'a, 'row, 'visit, C: Cell> {
    pass: &'a Pass<'a, C>,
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
        let Self { pass, strip, beside, buffers, visit } = self;
        let parts = pass.parts(strip, Batching { groups: S::GROUPS, slices: C::SLICES });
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
            linked_rows: Vec::with_capacity(MOST_LINKS * height),
            link_masks: Vec::new(),
        };
        let classes = &strip.list.classes[strip.first..];
        let batches = classes.chunks(height).zip(strip.rows.chunks_mut(height));
        for (number, (classes, rows)) in (strip.first / height..).zip(batches) {
            kernel.backlog.clear();
            for run in &strip.columns.runs {
                bytemuck::fill_zeroes(&mut best[run.start * C::SLICES..run.end * C::SLICES]);
                for row in rows.iter() {
                    kernel.backlog.push(&row[run.clone()]);
                }
                for plane in beside {
                    for class in classes {
                        kernel.backlog.push(&plane[strip.band.rows.start + class][run.clone()]);
                    }
                }
            }
            for halves in &parts {
                for helping in halves.links.of(number) {
                    batch.prepare(halves, helping);
                    let moves = Moves {
                        links: &batch.linked_rows,
                        steps: &halves.steps.list,
                        masks: &batch.link_masks,
                        step_shuffles: &geometry.step_shuffles,
                    };
                    kernel.raise(&moves, best);
                }
            }
            for run in &strip.columns.runs {
                kernel.split(best, run.clone(), best_rows);
            }
            for ((class, row), best) in classes.iter().zip(rows).zip(best_rows.chunks_mut(bundles))
            {
                visit(strip.band.rows.start + class, row, best);
            }
        }
    }
}

/// Makes links ready for the kernel.
struct RowBatch<'a, C: Cell, S: Simd<C::Word>> {
    simd: S,
    pass: &'a Pass<'a, C>,
    masks: Masks<'a, C::Word, S>,
    /// These two are for [`Moves`].
    linked_rows: Vec<LinkedRow<'a, C::Word>>,
    link_masks: Vec<S::Vector>,
}

impl<C: Cell, S: Simd<C::Word>> RowBatch<'_, C, S> {
    #[inline(always)]
    fn prepare(&mut self, halves: &Halves, helping: Helping) {
        let Pass { lists, target, target_rows, .. } = self.pass;
        let targets = &target_rows[target.row(halves.links.target, 0)..];
        self.linked_rows.clear();
        self.linked_rows.extend(helping.links.iter().map(|link| LinkedRow {
            row: targets[link.class()],
            shuffle: &lists.geometry.link_shuffles[link.twist().index()],
        }));
        let reached = halves.steps.list.reached();
        let reached = reached.start / C::SLICES..reached.end.div_ceil(C::SLICES);
        for linked in &self.linked_rows {
            let row = &linked.row[reached.clone()];
            if C::SLICED { prefetch_start(row) } else { prefetch_pages(row) }
        }
        let count = helping.links.len() / (S::GROUPS * C::SLICES);
        self.link_masks.resize(halves.steps.kinds.len() * count, Zeroable::zeroed());
        if C::SLICED {
            self.mask_by_row(halves, helping.sets, count);
        } else {
            self.mask_by_link(halves, helping.sets, count);
        }
    }

    /// For sliced rows, with sets for each link: the bits of a mask are the rows, as the kernel
    /// wants them.
    #[inline(always)]
    fn mask_by_row(&mut self, halves: &Halves, sets: &[LinkSet], count: usize) {
        for (number, sets) in sets.chunks(S::GROUPS).enumerate() {
            self.masks.set_links(sets, halves.part.rows.has_the_man());
            let by_kind = self.link_masks.chunks_mut(count);
            for (kind, masks) in halves.steps.kinds.iter().zip(by_kind) {
                masks[number] = self.masks.of(kind);
            }
        }
    }

    /// For rows of whole words, whose sets have all links: the bits of a mask are the links, and
    /// each then fills the words of a mask of its own.
    #[inline(always)]
    fn mask_by_link(&mut self, halves: &Halves, sets: &[LinkSet], count: usize) {
        let simd = self.simd;
        self.masks.set_links(sets, halves.part.rows.has_the_man());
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
