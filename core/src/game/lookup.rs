//! Tables that ask a question of every point of a board at once.

use std::fmt;
use std::ops::ControlFlow;

use super::{MAX_POINTS, Point, PointSet};

/// Four sets of points side by side. The place of each is called a slot.
#[derive(Clone, Copy, Default)]
pub struct Quad([u64; 2]);

impl Quad {
    fn insert(&mut self, slot: usize, point: Point) {
        self.0[slot / 2] |= 1 << (slot % 2 * 32 + point.index());
    }

    /// The points in any slot.
    #[inline(always)]
    pub fn any(self) -> PointSet {
        let halves = self.0[0] | self.0[1];
        PointSet::from_bits((halves | halves >> 32) as u32)
    }

    /// The points in all slots, each as often as it occurs.
    #[inline(always)]
    pub fn count(self) -> i32 {
        (self.0[0].count_ones() + self.0[1].count_ones()) as i32
    }

    /// The intersection, slot by slot.
    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        Self([self.0[0] & other.0[0], self.0[1] & other.0[1]])
    }

    /// Each slot's intersection with one set.
    #[inline(always)]
    pub fn within(self, points: PointSet) -> Self {
        self.and(Self([u64::from(points.bits()) * (1 << 32 | 1); 2]))
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self([self.0[0] | other.0[0], self.0[1] | other.0[1]])
    }
}

/// How a set of men surrounds every point of a board.
///
/// Each field is a question about one of a point's neighbours or mills. Slot N is about the Nth of
/// them, and holds the points for which the answer is yes. So slot 0 of `neighbour` holds each point
/// whose first neighbour is one of the men.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub struct Surroundings {
    /// Is this neighbour one of the men?
    pub neighbour: Quad,
    /// Is any neighbour that is not part of this mill?
    pub outsider: Quad,
    /// Is the first of the other two points of this mill?
    first: Quad,
    /// Is the second?
    second: Quad,
}

impl Surroundings {
    /// Are both of the other points of this mill?
    #[inline(always)]
    pub fn pairs(&self) -> Quad {
        self.first.and(self.second)
    }
}

/// By byte of the set, and by that byte's value.
type ByByte = [[Surroundings; 256]; 4];

/// Gives the [`Surroundings`] of any set of men in four reads, one for each byte of the set.
#[derive(Clone)]
pub struct Lookup {
    table: Box<ByByte>,
    /// A table for each further group of four, where a point has more neighbours or mills than that.
    more: Vec<Box<ByByte>>,
    /// By group, slot and point, the neighbour that the slot is about.
    neighbours: Vec<[[Point; MAX_POINTS]; 4]>,
}

impl Lookup {
    pub(super) fn new(adjacent: &[PointSet; MAX_POINTS], partners: &[Vec<PointSet>]) -> Self {
        let points = PointSet::first(MAX_POINTS);
        let widths = points.map(|p| adjacent[p.index()].len().max(partners[p.index()].len()));
        let groups = widths.max().unwrap_or(0).div_ceil(4).max(1);
        // By group and man, the surroundings of that man alone.
        let mut singles = vec![[Surroundings::default(); MAX_POINTS]; groups];
        let mut neighbours = vec![[[const { Point::new(0).unwrap() }; MAX_POINTS]; 4]; groups];
        for point in points {
            for (n, man) in adjacent[point.index()].enumerate() {
                let group = n / 4;
                let slot = n % 4;
                singles[group][man.index()].neighbour.insert(slot, point);
                neighbours[group][slot][point.index()] = man;
            }
            for (n, &pair) in partners[point.index()].iter().enumerate() {
                let singles = &mut singles[n / 4];
                let slot = n % 4;
                for man in pair.take(1) {
                    singles[man.index()].first.insert(slot, point);
                }
                for man in pair.skip(1) {
                    singles[man.index()].second.insert(slot, point);
                }
                for man in adjacent[point.index()] - pair {
                    singles[man.index()].outsider.insert(slot, point);
                }
            }
        }
        let mut more: Vec<_> = singles.iter().map(tabulate).collect();
        Self { table: more.remove(0), more, neighbours }
    }

    /// Folds what `read` makes of each group's surroundings. Most boards have one group.
    #[inline(always)]
    pub fn fold<T>(&self, men: PointSet, start: T, read: impl Fn(T, Surroundings) -> T) -> T {
        let mut sum = read(start, look(&self.table, men));
        for table in &self.more {
            cold();
            sum = read(sum, look(table, men));
        }
        sum
    }

    /// The points, empty or not, that make a mill with two of `men`.
    #[inline(always)]
    pub fn completions(&self, men: PointSet) -> PointSet {
        self.fold(men, PointSet::EMPTY, |all, around| all | around.pairs().any())
    }

    /// The points next to one of `men`.
    #[inline(always)]
    pub fn near(&self, men: PointSet) -> PointSet {
        self.fold(men, PointSet::EMPTY, |all, around| all | around.neighbour.any())
    }

    /// Each step from one of `men` to a neighbour among `ends`, until `visit` breaks off.
    #[inline(always)]
    pub fn try_steps(
        &self,
        men: PointSet,
        ends: PointSet,
        mut visit: impl FnMut(Point, Point) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for (group, neighbours) in self.neighbours.iter().enumerate() {
            let table = if group == 0 { &self.table } else { &self.more[group - 1] };
            // One loop over all four slots, as each loop's end is a mispredicted branch.
            let Quad([low, high]) = look(table, men).neighbour.within(ends);
            let mut steps = u128::from(high) << 64 | u128::from(low);
            while steps != 0 {
                let bit = steps.trailing_zeros() as usize;
                steps &= steps - 1;
                if let Some(to) = Point::new(bit % 32) {
                    visit(neighbours[bit / 32 % 4][to.index()], to)?;
                }
            }
        }
        ControlFlow::Continue(())
    }
}

/// Tells the compiler that the branch which calls it is rarely taken.
#[cold]
#[inline(always)]
fn cold() {}

#[inline(always)]
fn join(a: &Surroundings, b: &Surroundings) -> Surroundings {
    Surroundings {
        neighbour: a.neighbour.or(b.neighbour),
        outsider: a.outsider.or(b.outsider),
        first: a.first.or(b.first),
        second: a.second.or(b.second),
    }
}

#[inline(always)]
fn look(table: &ByByte, men: PointSet) -> Surroundings {
    let byte = |n: usize| &table[n][(men.bits() >> (8 * n)) as usize & 255];
    join(&join(byte(0), byte(1)), &join(byte(2), byte(3)))
}

/// The surroundings of every value of every byte, from those of single men.
fn tabulate(singles: &[Surroundings; MAX_POINTS]) -> Box<ByByte> {
    let mut table = Box::new([[Surroundings::default(); 256]; 4]);
    for (bytes, singles) in table.iter_mut().zip(singles.chunks(8)) {
        for byte in 1..256usize {
            let lowest_man = byte.trailing_zeros() as usize;
            let other_men = byte & (byte - 1);
            bytes[byte] = join(&bytes[other_men], &singles[lowest_man]);
        }
    }
    table
}

impl fmt::Debug for Lookup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Lookup").finish_non_exhaustive()
    }
}
