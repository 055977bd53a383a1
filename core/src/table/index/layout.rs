//! The order of a subspace's entries: by section, then row, then column.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use bitvec::prelude::*;

use super::{Index, Men, Shape, Twist, Twists};

pub struct Layout {
    pub sections: Vec<Section>,
    /// The section of each shape of the row half.
    by_shape: [u16; Shape::COUNT],
    pub len: u64,
}

/// The positions with given numbers of men on each half.
pub struct Section {
    pub rows: Shape,
    pub columns: Shape,
    pub start: u64,
    /// The number of columns.
    width: u64,
    runs: OnceLock<Vec<Run>>,
}

/// Consecutive rows with one stabiliser. Of the columns that it maps onto each other, such a row
/// keeps only the first.
pub struct Run {
    pub stabiliser: Twists,
    pub columns: Shape,
    /// The rows, as classes of the row half.
    pub classes: Range<usize>,
    pub start: u64,
    /// The number of columns kept.
    pub width: usize,
    kept: OnceLock<Arc<Kept>>,
}

/// The columns that a run keeps.
pub struct Kept {
    bits: BitVec<u32>,
    /// The number kept before each word of `bits`.
    before: Vec<u32>,
}

impl Layout {
    pub(super) fn new(index: &Index, mover: usize, other: usize) -> Self {
        let mut layout = Self { sections: Vec::new(), by_shape: [0; Shape::COUNT], len: 0 };
        let height = index.rows.points.len();
        let breadth = index.columns.points.len();
        for (a, b) in (0..=mover).flat_map(|a| (0..=other).map(move |b| (a, b))) {
            if a + b > height || mover - a + other - b > breadth {
                continue;
            }
            let rows = Shape::new(a, b);
            let columns = Shape::new(mover - a, other - b);
            let width = index.columns.fixed(Twist::IDENTITY, columns);
            layout.by_shape[rows.index()] = layout.sections.len() as u16;
            layout.sections.push(Section {
                rows,
                columns,
                start: layout.len,
                width,
                runs: OnceLock::new(),
            });
            // Burnside's lemma gives the size without listing a single class.
            let fixed = |twist| index.rows.fixed(twist, rows) * index.columns.fixed(twist, columns);
            layout.len += index.group.twists().map(fixed).sum::<u64>() / index.group.order() as u64;
        }
        layout
    }

    /// `men` must be of this layout's subspace.
    #[inline(always)]
    pub fn rank(&self, index: &Index, men: Men) -> u64 {
        let (shape, rank) = index.rows.rank(Twist::IDENTITY, men);
        let classes = index.rows.classes(shape);
        let (class, twist) = classes.find(rank);
        let section = &self.sections[usize::from(self.by_shape[shape.index()])];
        let back = index.group.inverse(twist);
        if class < classes.plain {
            return section.start
                + class as u64 * section.width
                + index.columns.rank(back, men).1 as u64;
        }
        let run = section.run(index, class);
        run.row_start(class) + run.place(index, back, men) as u64
    }

    /// The rank of `men`, and the image of them that [`Layout::unrank`] gives for it.
    #[inline]
    pub fn entry(&self, index: &Index, men: Men) -> (u64, Men) {
        let (shape, class, twist) = index.rows.classify(men);
        let mut back = index.group.inverse(twist);
        let stabiliser = index.rows.classes(shape).list[class].stabiliser;
        if stabiliser != Twists::IDENTITY {
            let twists = stabiliser.map(|fixing| index.group.product(fixing, back));
            back = twists.min_by_key(|&twist| index.columns.rank(twist, men).1).unwrap_or(back);
        }
        (self.rank(index, men), men.map(|men| index.group.symmetry(back).set(men)))
    }

    /// The men of a range of entries, in order.
    pub fn men(&self, index: &Index, entries: Range<u64>) -> Vec<Men> {
        let mut all = Vec::new();
        for (section, run, class, places) in self.rows(index, entries) {
            let row = index.rows.classes(section.rows).list[class].men;
            let columns = index.columns.arrangements(run.columns);
            let join = |column: &Men| [row[0] | column[0], row[1] | column[1]];
            if run.width == columns.len() {
                all.extend(columns[places].iter().map(join));
            } else {
                let kept = run.kept(index).columns_from(places.start).take(places.len());
                all.extend(kept.map(|column| join(&columns[column])));
            }
        }
        all
    }

    pub fn unrank(&self, index: &Index, rank: u64) -> Option<Men> {
        let (section, run, class, places) = self.rows(index, rank..rank.checked_add(1)?).next()?;
        let row = index.rows.classes(section.rows).list[class].men;
        let column =
            index.columns.arrangements(run.columns)[run.kept(index).column(places.start)?];
        Some([row[0] | column[0], row[1] | column[1]])
    }

    /// The rows that a range of entries touches: each one's section, run and class, and the places in it.
    pub fn rows<'a>(
        &'a self,
        index: &'a Index,
        entries: Range<u64>,
    ) -> impl Iterator<Item = (&'a Section, &'a Run, usize, Range<usize>)> {
        let mut at = entries.start;
        let end = entries.end.min(self.len);
        std::iter::from_fn(move || {
            if at >= end {
                return None;
            }
            let section = &self.sections[self.sections.partition_point(|s| s.start <= at) - 1];
            let runs = section.runs(index);
            let run = &runs[runs.partition_point(|run| run.start <= at) - 1];
            let class = run.classes.start + ((at - run.start) / run.width as u64) as usize;
            let first = (at - run.row_start(class)) as usize;
            let count = (end - at).min((run.width - first) as u64);
            at += count;
            Some((section, run, class, first..first + count as usize))
        })
    }
}

impl Section {
    /// The run that holds a row.
    pub fn run(&self, index: &Index, class: usize) -> &Run {
        let runs = self.runs(index);
        &runs[runs.partition_point(|run| run.classes.end <= class)]
    }

    pub fn runs(&self, index: &Index) -> &[Run] {
        self.runs.get_or_init(|| {
            let mut runs = Vec::new();
            let mut class = 0;
            let mut start = self.start;
            for same in
                index.rows.classes(self.rows).list.chunk_by(|a, b| a.stabiliser == b.stabiliser)
            {
                let stabiliser = same[0].stabiliser;
                let classes = class..class + same.len();
                let columns = self.columns;
                let kept = OnceLock::new();
                let width = index.columns.distinct(stabiliser, columns);
                runs.push(Run { stabiliser, columns, classes, start, width, kept });
                class += same.len();
                start += (same.len() * width) as u64;
            }
            runs
        })
    }
}

impl Run {
    /// The first entry of one of its rows.
    #[inline]
    pub fn row_start(&self, class: usize) -> u64 {
        self.start + (class - self.classes.start) as u64 * self.width as u64
    }

    /// The place, in any of its rows, of the column that holds `men` turned by `twist`.
    pub fn place(&self, index: &Index, twist: Twist, men: Men) -> usize {
        let image = |fixing| index.columns.rank(index.group.product(fixing, twist), men).1;
        self.kept(index).place(self.stabiliser.map(image).min().unwrap_or(0))
    }

    pub fn kept(&self, index: &Index) -> &Kept {
        self.kept.get_or_init(|| {
            let make = || Arc::new(Kept::new(index, self.columns, self.stabiliser));
            index.kept.get((self.columns, self.stabiliser), make)
        })
    }
}

impl Kept {
    fn new(index: &Index, shape: Shape, stabiliser: Twists) -> Self {
        let all = index.columns.arrangements(shape);
        let mut bits = bitvec![u32, Lsb0; 1; all.len()];
        for twist in stabiliser.skip(1) {
            for (column, &men) in all.iter().enumerate() {
                let first = index.columns.rank(twist, men).1 >= column;
                bits.as_raw_mut_slice()[column / 32] &= !(u32::from(!first) << (column % 32));
            }
        }
        let counts = bits.as_raw_slice().iter().map(|word| word.count_ones());
        let before =
            counts.scan(0, |sum, count| Some(std::mem::replace(sum, *sum + count))).collect();
        Self { bits, before }
    }

    /// The number of kept columns before this one.
    fn place(&self, column: usize) -> usize {
        let below = self.bits.as_raw_slice()[column / 32] & ((1 << (column % 32)) - 1);
        (self.before[column / 32] + below.count_ones()) as usize
    }

    fn column(&self, place: usize) -> Option<usize> {
        let word = self.before.partition_point(|&before| before as usize <= place) - 1;
        let within = self.bits[word * 32..].iter_ones().nth(place - self.before[word] as usize)?;
        Some(word * 32 + within)
    }

    /// The kept columns from this place on.
    fn columns_from(&self, place: usize) -> impl Iterator<Item = usize> {
        let words = self.bits.as_raw_slice();
        let first = self.column(place).unwrap_or(self.bits.len());
        (first..self.bits.len()).filter(|column| words[column / 32] >> (column % 32) & 1 == 1)
    }

    /// The kept columns, in order.
    pub fn columns(&self) -> impl Iterator<Item = usize> {
        self.bits.iter_ones()
    }
}
