//! The integers that sheets are made of, and the worth that one of them can stand for.

use std::cmp::Ordering;
use std::convert::identity;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use morris_tb_core::internal::table::Detail;

use crate::game::{Outcome, Value};
use crate::index::LANES;
use crate::solve::runtime::pages::Shareable;

/// A word for each symmetry.
pub(crate) type Bundle<W> = [W; LANES];
pub(crate) type Row<W> = [Bundle<W>];

/// As a number, the *worth* of moving into a position, so that the best move is a plain maximum.
///
/// | Byte | The position's mover |
/// |---|---|
/// | 255, 254, … 129 | loses in 0, 2, … plies |
/// | 128 | draws |
/// | 127, … 3, 2 | wins in …, 3, 1 plies |
/// | 0 | is not reached by any move |
///
/// Without distances, all losses are in 0 and all wins in 1.
pub(crate) trait Word:
    Shareable
    + Default
    + Ord
    + From<u8>
    + Into<u16>
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<usize, Output = Self>
    + Shr<usize, Output = Self>
{
    /// No bit is set.
    const NO_MOVE: Self;
    const WON: Self;
    const DRAW: Self;
    /// Every bit is set.
    const LOST: Self;
    /// A distance at which the next one cannot be told from a draw.
    const TOO_LONG: u16;

    fn of(value: Value) -> Self;
    fn value(self, detail: Detail) -> Value;
    /// The worth of a position whose best move is worth `self`.
    fn parent(self, detail: Detail) -> Self;
    /// The same where each step of a word is a ply of waiting. A wait that is too long is a draw.
    fn parent_by_waits(self) -> Self;
    /// A draw, if it is a wait that passes this limit.
    fn within(self, limit: usize) -> Self;
    fn widen(bytes: Bundle<u8>) -> Bundle<Self>;
    /// The same worth in 16 bits.
    fn to_wide(self) -> u16;
    /// The reverse, for a worth that fits.
    fn from_wide(worth: u16) -> Self;
}

macro_rules! word {
    ($word:ty, $widen:expr, $to_wide:expr, $from_wide:expr) => {
        impl Word for $word {
            const NO_MOVE: Self = 0;
            const WON: Self = 2;
            const DRAW: Self = Self::MAX / 2 + 1;
            const LOST: Self = Self::MAX;
            const TOO_LONG: u16 = Self::MAX as u16 - 3;

            #[inline(always)]
            fn of(value: Value) -> Self {
                let moves = value.plies().map_or(0, |plies| plies / 2) as Self;
                match value.outcome() {
                    Outcome::Loss => Self::LOST - moves,
                    Outcome::Draw => Self::DRAW,
                    Outcome::Win => Self::WON + moves,
                }
            }

            #[inline(always)]
            fn value(self, detail: Detail) -> Value {
                let value = match self.cmp(&Self::DRAW) {
                    Ordering::Greater => Value::loss(2 * u16::from(Self::LOST - self)),
                    Ordering::Equal => Value::DRAW,
                    Ordering::Less => Value::win(2 * u16::from(self.saturating_sub(Self::WON)) + 1),
                };
                if detail == Detail::Distances { value } else { value.outcome().into() }
            }

            #[inline(always)]
            fn parent(self, detail: Detail) -> Self {
                let wins = self > Self::DRAW;
                match detail {
                    Detail::Distances => self.max(1).wrapping_neg().wrapping_add(wins.into()),
                    Detail::Outcomes if wins => Self::WON,
                    Detail::Outcomes if self < Self::DRAW => Self::LOST,
                    Detail::Outcomes => Self::DRAW,
                }
            }

            #[inline(always)]
            fn parent_by_waits(self) -> Self {
                let turned = self.max(1).wrapping_neg();
                if self > Self::DRAW { turned.wrapping_add(2).min(Self::DRAW) } else { turned }
            }

            #[inline(always)]
            fn within(self, limit: usize) -> Self {
                let limit = limit.min(usize::from(Self::DRAW) - 2) as Self;
                let is_late = (self > Self::WON + limit) & (self < Self::LOST - limit);
                if is_late { Self::DRAW } else { self }
            }

            #[inline(always)]
            fn widen(bytes: Bundle<u8>) -> Bundle<Self> {
                $widen(bytes)
            }

            #[inline(always)]
            fn to_wide(self) -> u16 {
                $to_wide(self)
            }

            #[inline(always)]
            fn from_wide(worth: u16) -> Self {
                $from_wide(worth)
            }
        }
    };
}

word!(u8, identity, wide_worth, narrow_worth);
word!(u16, |bytes: Bundle<u8>| bytes.map(u16::from), identity, identity);

/// Wins count up from the least word and losses down from the greatest, so both keep their low byte.
#[inline(always)]
pub(crate) fn wide_worth(byte: u8) -> u16 {
    let decided = i16::from(byte.cast_signed()).cast_unsigned();
    std::hint::select_unpredictable(byte == u8::DRAW, u16::DRAW, decided)
}

/// The reverse, for a worth that fits a byte. It does if [`wide_worth`] gives it back.
#[inline(always)]
pub(crate) fn narrow_worth(word: u16) -> u8 {
    if word == u16::DRAW { u8::DRAW } else { word as u8 }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn follows_values<W: Word + std::fmt::Debug>() {
        assert_eq!(W::NO_MOVE.parent(Detail::Distances), W::LOST);
        assert_eq!(W::DRAW.parent(Detail::Distances), W::DRAW);
        for plies in 0..W::TOO_LONG {
            let value = if plies % 2 == 0 { Value::loss(plies) } else { Value::win(plies) };
            let worth = W::of(value);
            assert_eq!(worth.value(Detail::Distances), value);
            assert_eq!(worth.parent(Detail::Distances).value(Detail::Distances), value.before());
            assert_eq!(worth.parent(Detail::Outcomes), W::of((-value.outcome()).into()));
        }
    }

    #[test]
    fn waits_grow_by_a_ply_and_end_in_a_draw() {
        let worth =
            |outcome, wait| u8::of(morris_tb_core::internal::table::stored_wait(outcome, wait));
        for wait in 0..125 {
            assert_eq!(worth(Outcome::Loss, wait).parent_by_waits(), worth(Outcome::Win, wait + 1));
            assert_eq!(worth(Outcome::Win, wait).parent_by_waits(), worth(Outcome::Loss, wait + 1));
        }
        assert_eq!([0, 128, 129, 130].map(u8::parent_by_waits), [u8::LOST, 128, 128, 128]);
    }

    #[test]
    fn a_wider_word_has_the_same_value() {
        assert_eq!(wide_worth(u8::NO_MOVE), u16::NO_MOVE);
        for byte in u8::WON..=u8::LOST {
            assert_eq!(wide_worth(byte).value(Detail::Distances), byte.value(Detail::Distances));
            assert_eq!(narrow_worth(wide_worth(byte)), byte);
        }
    }

    #[test]
    fn worths_follow_values_up_to_their_limit() {
        follows_values::<u8>();
        follows_values::<u16>();
    }
}
