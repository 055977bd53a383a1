//! The column halves of moves, in the form that the move kernel reads.

use std::ops::Range;

use crate::index::{LANES, Twist};

/// The most bundles of sliced columns that are transposed at a time: a cache line of each row.
pub(super) const TILE_BUNDLES: usize = 4;

/// The column half of a move: it leads from one column of a row to one of the target row.
#[derive(Clone, Copy)]
pub struct Step {
    source: u32,
    /// The kind, then four bits for the twist.
    kind_and_twist: u32,
}

impl Step {
    pub fn new(source: usize, kind: usize, twist: Twist) -> Self {
        Self { source: source as u32, kind_and_twist: (kind << 4 | twist.index()) as u32 }
    }

    #[inline(always)]
    pub(super) fn source(self) -> usize {
        self.source as usize
    }

    #[inline(always)]
    pub(super) fn kind(self) -> usize {
        self.kind_and_twist as usize >> 4
    }

    #[inline(always)]
    pub(super) fn twist(self) -> usize {
        self.kind_and_twist as usize % LANES
    }
}

/// Steps in the order of their targets, so that target rows are read as streams.
///
/// The kernel indexes without checks, and relies on the bounds that `new` asserts.
pub struct StepList {
    pub(super) steps: Vec<Step>,
    /// Each target that has steps, and where they end in `steps`.
    pub(super) runs: Vec<[u32; 2]>,
    /// For sliced rows: the bundles that hold those targets, a few at a time.
    pub(super) tiles: Vec<Range<usize>>,
    pub(super) sources: usize,
    pub(super) targets: usize,
    pub(super) kinds: usize,
}

impl StepList {
    /// Each step comes with its target.
    pub fn new(
        mut steps: Vec<(usize, Step)>,
        sources: usize,
        targets: usize,
        kinds: usize,
    ) -> Self {
        assert!(u32::try_from(steps.len().max(targets)).is_ok());
        assert!(
            steps
                .iter()
                .all(|&(t, step)| t < targets && step.source() < sources && step.kind() < kinds)
        );
        steps.sort_by_key(|&(target, _)| target);
        let runs = steps.chunk_by(|a, b| a.0 == b.0).scan(0, |end, run| {
            *end += run.len() as u32;
            Some([run[0].0 as u32, *end])
        });
        let mut tiles: Vec<Range<usize>> = Vec::new();
        for bundle in steps.iter().map(|&(target, _)| target / 8) {
            match tiles.last_mut() {
                Some(tile) if bundle < tile.end => {}
                Some(tile) if bundle == tile.end && tile.len() < TILE_BUNDLES => tile.end += 1,
                _ => tiles.push(bundle..bundle + 1),
            }
        }
        Self {
            runs: runs.collect(),
            tiles,
            steps: steps.iter().map(|&(_, step)| step).collect(),
            sources,
            targets,
            kinds,
        }
    }

    /// From the first target that has a step to the last.
    pub fn reached(&self) -> Range<usize> {
        match (self.runs.first(), self.runs.last()) {
            (Some(first), Some(last)) => first[0] as usize..last[0] as usize + 1,
            _ => 0..0,
        }
    }
}
