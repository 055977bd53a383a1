//! The four kinds of position on a board of two colours.
//!
//! Where every line joins a dark point to a light one, a slide changes whether its side has an odd
//! number of men on dark points. So play without captures goes round four kinds of position. Written
//! as the parities of the mover and of the other side, they are
//!
//! ```text
//! (even, even) -> (even, odd) -> (odd, odd) -> (odd, even) -> (even, even)
//! ```

use std::ops::BitOr;

use super::Men;
use crate::game::{Board, PointSet};

/// A choice among the four kinds. Bit 0 is both even, bit 1 only the mover odd, bit 2 only the other
/// side, and bit 3 both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Parities(pub u8);

impl Parities {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(0b1111);
    pub const BOTH_EVEN: Self = Self(0b0001);
    pub const ONLY_MOVER_ODD: Self = Self(0b0010);
    pub const ONLY_OTHER_ODD: Self = Self(0b0100);
    pub const BOTH_ODD: Self = Self(0b1000);
    pub const MOVER_EVEN: Self = Self(0b0101);
    pub const MOVER_ODD: Self = Self(0b1010);
    pub const OTHER_EVEN: Self = Self(0b0011);
    pub const OTHER_ODD: Self = Self(0b1100);
    pub const ALIKE: Self = Self(0b1001);

    #[inline(always)]
    pub fn include(self, dark: PointSet, men: Men) -> bool {
        self.0 >> kind(dark, men) & 1 == 1
    }

    /// The ways in which the two halves of a board make up such positions. For example, the mover is
    /// even if it is even on both halves, or odd on both.
    pub fn split(self) -> Vec<[Self; 2]> {
        let mut ways: Vec<[Self; 2]> = Vec::new();
        for first in 0..4 {
            let second = Self((0..4).map(|kind| (self.0 >> (first ^ kind) & 1) << kind).sum());
            match ways.iter_mut().find(|way| way[1] == second) {
                Some(way) => way[0] = way[0] | Self(1 << first),
                None => ways.push([Self(1 << first), second]),
            }
        }
        ways
    }
}

impl BitOr for Parities {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The number of the bit that stands for `men`.
#[inline(always)]
pub(super) fn kind(dark: PointSet, men: Men) -> usize {
    let [mover, other] = men.map(|men| (men & dark).len() % 2);
    mover + 2 * other
}

/// Half of the points, such that every line has one end among them and every symmetry keeps them.
/// It is empty if there is no such half.
pub(super) fn dark_points(board: &Board) -> PointSet {
    let mut dark = PointSet::EMPTY;
    let mut left = board.points();
    while let Some(first) = left.next() {
        let mut ring = PointSet::from(first);
        let mut is_dark = true;
        while !ring.is_empty() {
            if is_dark {
                dark |= ring;
            }
            ring = ring.map(|point| board.neighbours(point)).collect::<PointSet>() & left;
            left = left - ring;
            is_dark = !is_dark;
        }
    }
    let is_sound = board.lines().all(|(a, b)| dark.contains(a) != dark.contains(b))
        && board.symmetries().iter().all(|symmetry| symmetry.set(dark) == dark);
    if is_sound { dark } else { PointSet::EMPTY }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Game;

    #[test]
    fn a_board_has_colours_only_if_its_cycles_are_even() {
        let dark = |name| dark_points(Game::named(name).unwrap().board()).len();
        assert_eq!(["standard", "twelve", "three"].map(dark), [12, 12, 0]);
    }

    #[test]
    fn two_odd_halves_make_an_even_whole() {
        use Parities as P;
        assert_eq!(P::ALL.split(), [[P::ALL; 2]]);
        assert_eq!(P::MOVER_EVEN.split(), [[P::MOVER_EVEN; 2], [P::MOVER_ODD; 2]]);
        assert_eq!(
            P::OTHER_ODD.split(),
            [[P::OTHER_EVEN, P::OTHER_ODD], [P::OTHER_ODD, P::OTHER_EVEN]]
        );
        assert!(P::BOTH_ODD.split().contains(&[P::ONLY_MOVER_ODD, P::ONLY_OTHER_ODD]));
    }
}
