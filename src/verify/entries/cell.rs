//! A value as one small number, ordered so that the best move is the greatest.

use morris_tb_core::internal::Cpu;
use morris_tb_core::internal::table::{Detail, Span};

use super::lanes::{Join, Split};
use super::spread::Spread;
use crate::game::{Outcome, Value};

/// What a position is worth to the side that moves into it.
///
/// From the bottom: no move at all, the mover's wins from the quickest up, the draw in the middle,
/// and the mover's losses from the slowest up. Without distances, all count as the quickest.
pub(super) trait Cell: bytemuck::Pod + Ord + Send + Sync + Into<usize> + 'static {
    const NO_MOVE: Self;
    const DRAW: Self;
    /// The mover has already lost.
    const LOST: Self;
    /// The most plies in a stored value. It leaves room for a derived value and its predecessor.
    const LONGEST: usize;

    fn new(number: usize) -> Self;

    /// The cell of a position whose best move has this cell.
    fn before(self) -> Self;

    /// The same in a limit table, where each step is a ply. A wait past `limit` is a draw.
    fn before_within(self, limit: usize) -> Self;

    /// Fills `out` with a span's entries, and up to 15 more.
    fn unpack(_: Cpu, span: &mut Span, out: &mut [Self]) {
        out.iter_mut().zip(span.values()).for_each(|(out, value)| *out = Self::of(value));
    }

    fn join(_: Cpu, work: Join<Self>) {
        work.plainly();
    }

    fn split(_: Cpu, work: Split<Self>) {
        work.plainly();
    }

    fn of(value: Value) -> Self {
        let moves = usize::from(value.plies().unwrap_or(0) / 2);
        match value.outcome() {
            Outcome::Win => Self::new(1 + moves),
            Outcome::Draw => Self::DRAW,
            Outcome::Loss => Self::new(Self::LOST.into() - moves),
        }
    }

    fn value(self, detail: Detail) -> Value {
        let value = match self.cmp(&Self::DRAW) {
            std::cmp::Ordering::Less => Value::win((2 * self.into() - 1) as u16),
            std::cmp::Ordering::Equal => Value::DRAW,
            std::cmp::Ordering::Greater => {
                Value::loss(2 * (Self::LOST.into() - self.into()) as u16)
            }
        };
        if detail == Detail::Distances { value } else { value.outcome().into() }
    }

    /// The same without its distance.
    #[inline]
    fn outcome(self) -> Self {
        let decided = if self > Self::DRAW { Self::LOST } else { Self::new(1) };
        if self == Self::DRAW { self } else { decided }
    }
}

macro_rules! cell {
    ($cell:ty) => {
        const NO_MOVE: Self = 0;
        const DRAW: Self = <$cell>::MAX / 2 + 1;
        const LOST: Self = <$cell>::MAX;
        const LONGEST: usize = <$cell>::MAX as usize - 5;

        #[inline]
        fn new(number: usize) -> Self {
            number as Self
        }

        #[inline]
        fn before(self) -> Self {
            Self::LOST - self + Self::from(self >= Self::DRAW)
        }

        #[inline]
        fn before_within(self, limit: usize) -> Self {
            let limit = limit.min(usize::from(Self::DRAW) - 2) as Self;
            let wait = if self > Self::DRAW { Self::LOST - self + 1 } else { self };
            let decided = if self > Self::DRAW { wait + 1 } else { Self::LOST - wait };
            if wait > limit { Self::DRAW } else { decided }
        }
    };
}

impl Cell for u16 {
    cell!(u16);
}

impl Cell for u8 {
    cell!(u8);

    fn join(cpu: Cpu, work: Join<u8>) {
        work.with(cpu);
    }

    fn split(cpu: Cpu, work: Split<u8>) {
        work.with(cpu);
    }

    fn unpack(cpu: Cpu, span: &mut Span, out: &mut [u8]) {
        Spread::new(span, out).with(cpu);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn follows_values<C: Cell + std::fmt::Debug>() {
        let value = |plies| if plies % 2 == 0 { Value::loss(plies) } else { Value::win(plies) };
        let mut values: Vec<_> = (0..=C::LONGEST as u16 + 1).map(value).collect();
        values.push(Value::DRAW);
        values.sort();
        assert!(values.windows(2).all(|pair| C::of(pair[0]) > C::of(pair[1])));
        for value in values {
            assert_eq!(C::of(value).before().value(Detail::Distances), value.before());
            assert_eq!(C::of(value).outcome(), C::of(value.outcome().into()));
        }
        assert_eq!(C::NO_MOVE.before().value(Detail::Distances), Value::loss(0));
    }

    #[test]
    fn cells_hold_every_distance_in_order() {
        follows_values::<u8>();
        follows_values::<u16>();
    }
}
