//! Points, and sets of them.

use std::fmt;
use std::num::NonZeroU8;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Sub};

/// The most points that a board can have.
pub const MAX_POINTS: usize = 32;

/// A point of a board, numbered in reading order: top row first, left to right.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point(NonZeroU8);

/// A point holds its number with this bit set, so that an `Option` of it takes one byte too.
const NOT_ZERO: NonZeroU8 = NonZeroU8::new(MAX_POINTS as u8).unwrap();

impl Point {
    /// The point with this number, if a board can have one.
    #[inline]
    pub const fn new(index: usize) -> Option<Self> {
        if index < MAX_POINTS { Some(Self(NOT_ZERO.saturating_add(index as u8))) } else { None }
    }

    /// Its number, below 32.
    #[inline]
    pub const fn index(self) -> usize {
        self.0.get() as usize % MAX_POINTS
    }
}

impl fmt::Debug for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Point({})", self.index())
    }
}

/// A set of points, which iterates in reading order.
///
/// ```
/// use morris_tb_core::game::PointSet;
///
/// let set = PointSet::first(4) - PointSet::from_bits(0b0110);
/// assert_eq!(set.map(|point| point.index()).collect::<Vec<_>>(), [0, 3]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PointSet(u32);

impl PointSet {
    /// No points.
    pub const EMPTY: Self = Self(0);

    /// The first `count` points.
    #[inline]
    pub const fn first(count: usize) -> Self {
        Self(if count >= 32 { u32::MAX } else { (1 << count) - 1 })
    }

    /// The set in which bit N stands for point N.
    #[inline]
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    /// Bit N stands for point N.
    #[inline]
    pub const fn bits(self) -> u32 {
        self.0
    }

    /// The number of points.
    #[inline]
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether there are none.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether it holds a point, or every point of another set.
    #[inline]
    pub fn contains(self, points: impl Into<Self>) -> bool {
        (points.into() - self).is_empty()
    }
}

impl From<Point> for PointSet {
    #[inline]
    fn from(point: Point) -> Self {
        Self(1 << point.index())
    }
}

impl From<Option<Point>> for PointSet {
    #[inline]
    fn from(point: Option<Point>) -> Self {
        point.map_or(Self::EMPTY, Self::from)
    }
}

impl Iterator for PointSet {
    type Item = Point;

    #[inline]
    fn next(&mut self) -> Option<Point> {
        if self.0 == 0 {
            return None;
        }
        let point = Point(NOT_ZERO | self.0.trailing_zeros() as u8);
        self.0 &= self.0 - 1;
        Some(point)
    }
}

impl<T: Into<PointSet>> FromIterator<T> for PointSet {
    fn from_iter<I: IntoIterator<Item = T>>(points: I) -> Self {
        points.into_iter().fold(Self::EMPTY, |set, point| set | point)
    }
}

impl<T: Into<PointSet>> Sub<T> for PointSet {
    type Output = Self;

    #[inline]
    fn sub(self, other: T) -> Self {
        Self(self.0 & !other.into().0)
    }
}

macro_rules! set_operators {
    ($($op:ident $method:ident $assign:ident $assign_method:ident),*) => {$(
        impl<T: Into<PointSet>> $op<T> for PointSet {
            type Output = Self;

            #[inline]
            fn $method(self, other: T) -> Self {
                Self(self.0.$method(other.into().0))
            }
        }

        impl<T: Into<PointSet>> $assign<T> for PointSet {
            #[inline]
            fn $assign_method(&mut self, other: T) {
                self.0.$assign_method(other.into().0);
            }
        }
    )*};
}

set_operators!(
    BitAnd bitand BitAndAssign bitand_assign,
    BitOr bitor BitOrAssign bitor_assign,
    BitXor bitxor BitXorAssign bitxor_assign
);
