//! Finding the cell of a position, faster than the index ranks it.
//!
//! The men on a half are read as a number in base 3, with a digit for each point: 0 if it is empty,
//! 1 for the mover, 2 for the other side. One look-up turns that number into a class and a twist.

use std::sync::Once;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use morris_tb_core::internal::instructions::prefetch;

use super::grid::{Grid, Spot};
use crate::game::PointSet;
use crate::index::{Half, Index, LANES, Men, Shape, Twist};

pub(crate) struct Locator<'a> {
    pub index: &'a Index,
    /// By byte of a set, by that byte: the numbers of the row half and the column half, if those
    /// were the mover's men, in the low and the high 32 bits.
    digits: Box<[[u64; 256]; 4]>,
    halves: [Classes; 2],
}

struct Classes {
    /// By number: the class, then four bits for the twist. Only the pages that are filled take memory.
    by_number: Box<[AtomicU32]>,
    /// By shape.
    filled: Vec<Once>,
}

/// The numbers of a position's two halves, and the shape of its row.
#[derive(Clone, Copy, Default)]
pub(crate) struct Numbers {
    halves: [u32; 2],
    pub row_shape: Shape,
}

impl<'a> Locator<'a> {
    /// The most memory that one takes.
    pub fn bytes(index: &Index) -> u64 {
        [&index.rows, &index.columns]
            .map(|half| 4 * 3u64.pow(half.points.len() as u32))
            .iter()
            .sum()
    }

    pub fn new(index: &'a Index) -> Self {
        let halves = [&index.rows, &index.columns];
        let mut digits = Box::new([[0; 256]; 4]);
        for (half, shift) in halves.into_iter().zip([0, 32]) {
            for (place, point) in (0..).zip(half.points) {
                for byte in (0..256).filter(|byte| byte >> (point.index() % 8) & 1 == 1) {
                    digits[point.index() / 8][byte] += 3u64.pow(place) << shift;
                }
            }
        }
        let classes = |half: &Half| Classes {
            by_number: bytemuck::zeroed_slice_box(3usize.pow(half.points.len() as u32)),
            filled: (0..Shape::COUNT).map(|_| Once::new()).collect(),
        };
        Self { index, digits, halves: halves.map(classes) }
    }

    /// Makes ready for the positions of a grid.
    pub fn prepare(&self, grid: &Grid) {
        let Index { rows, columns, group, .. } = self.index;
        for band in &grid.bands {
            let halves = [(rows, band.row_shape), (columns, band.column_shape)];
            for (which, (half, shape)) in halves.into_iter().enumerate() {
                let Classes { by_number, filled } = &self.halves[which];
                filled[shape.index()].call_once(|| {
                    for (class, found) in half.classes(shape).list.iter().enumerate() {
                        for twist in group.twists() {
                            let image = found.men.map(|men| group.symmetry(twist).set(men));
                            let number = self.numbers(image).halves[which] as usize;
                            by_number[number]
                                .store((class * LANES + twist.index()) as u32, Relaxed);
                        }
                    }
                });
            }
        }
    }

    #[inline(always)]
    pub fn numbers(&self, [mover, other]: Men) -> Numbers {
        let digits = |men: PointSet| {
            let [a, b, c, d] = men.bits().to_le_bytes().map(usize::from);
            self.digits[0][a] + self.digits[1][b] + self.digits[2][c] + self.digits[3][d]
        };
        let both = digits(mover) + 2 * digits(other);
        let rows = self.index.rows.points;
        let row_shape = Shape::new((mover & rows).len(), (other & rows).len());
        Numbers { halves: [both as u32, (both >> 32) as u32], row_shape }
    }

    /// Starts to fetch what [`Locator::spot`] will read.
    #[inline(always)]
    pub fn prefetch(&self, numbers: Numbers) {
        for (classes, number) in self.halves.iter().zip(numbers.halves) {
            prefetch(classes.by_number.as_ptr().wrapping_add(number as usize));
        }
    }

    /// The class of a position's row half, and the twist that carries that class's men there.
    #[inline(always)]
    pub fn row_half(&self, numbers: Numbers) -> (usize, Twist) {
        self.halves[0].find(numbers.halves[0])
    }

    /// The same for its column half.
    #[inline(always)]
    pub fn column_half(&self, numbers: Numbers) -> (usize, Twist) {
        self.halves[1].find(numbers.halves[1])
    }

    /// One of the cells that hold a position of a prepared grid.
    #[inline(always)]
    pub fn spot(&self, grid: &Grid, numbers: Numbers) -> Spot {
        let [row, column] = [self.row_half(numbers), self.column_half(numbers)];
        grid.spot(&self.index.group, numbers.row_shape, row, column)
    }
}

impl Classes {
    #[inline(always)]
    fn find(&self, number: u32) -> (usize, Twist) {
        let found = self.by_number[number as usize].load(Relaxed) as usize;
        (found / LANES, Twist::new(found))
    }
}
