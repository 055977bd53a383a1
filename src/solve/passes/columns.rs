//! The columns of a row that a pass works on.

use std::ops::Range;

use crate::index::{Index, LANES, Parities, Shape};
use crate::solve::kernels::word::Bundle;

/// The columns of one shape that have certain parities. The index sorts columns by their parities,
/// so these lie in one run or two.
pub(crate) struct Columns {
    pub parities: Parities,
    /// The bundles that hold them.
    pub runs: Vec<Range<usize>>,
    /// For each bundle of a sliced row: the bits that are these columns'.
    pub bits: Vec<Bundle<u8>>,
}

impl Columns {
    /// A bundle holds `slices` columns.
    pub fn new(index: &Index, shape: Shape, parities: Parities, slices: usize) -> Self {
        let mut columns = Self { parities, runs: Vec::new(), bits: Vec::new() };
        for (bundle, classes) in index.columns.classes(shape).list.chunks(slices).enumerate() {
            let included = classes.iter().map(|class| parities.include(index.dark, class.men));
            let bits = included.rfold(0, |bits, is_included| bits << 1 | u8::from(is_included));
            if slices > 1 {
                columns.bits.push([bits; LANES]);
            }
            match columns.runs.last_mut() {
                _ if bits == 0 => {}
                Some(run) if run.end == bundle => run.end += 1,
                _ => columns.runs.push(bundle..bundle + 1),
            }
        }
        columns
    }

    pub fn bundles(&self) -> usize {
        self.runs.iter().map(Range::len).sum()
    }
}
