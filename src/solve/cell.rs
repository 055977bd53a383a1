//! A position's value as the solver holds it.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU16};

use super::kernels::{Batch, Cpu, Kernels, Scratch};
use crate::game::{Outcome, Value};
use crate::index::LANES;
use crate::table::{Detail, Span};

/// One position under each of the symmetries.
pub(super) type Lanes<C> = [C; LANES];

/// The worth of moving *into* a position, so that the best move is a plain maximum.
///
/// From the top down: the position's mover loses in 0, 2, 4… plies; it draws; it wins in …5, 3, 1
/// plies. Zero is "no move". Without distances, all losses are in 0 and all wins in 1.
pub(super) trait Cell: bytemuck::Pod + Default + Ord + Send + Sync + Into<u16> {
    type Atomic: Sync;

    const NO_MOVE: Self;
    const DRAW: Self;
    const LOST: Self;
    /// A distance at which the next one cannot be told from a draw.
    const TOO_LONG: u16;

    fn of(value: Value) -> Self;
    fn value(self, detail: Detail) -> Value;
    /// The cell of a position whose best move is worth `self`.
    fn parent(self, detail: Detail) -> Self;
    fn load(cell: &Self::Atomic) -> Self;
    fn swap(cell: &Self::Atomic, new: Self) -> Self;

    /// See [`Kernels::best_moves`].
    fn best_moves(cpu: Cpu, batch: &Batch<Self>, scratch: &mut Scratch, out: &mut [Lanes<Self>]);
    /// Makes the blocks of consecutive entries.
    fn pack(cpu: Cpu, cells: &[Self], detail: Detail, span: &mut Span);
    /// The inverse of [`Cell::pack`].
    fn unpack(cpu: Cpu, span: &Span, detail: Detail, cells: &mut [Self]);
}

macro_rules! arithmetic {
    ($atomic:ty) => {
        type Atomic = $atomic;

        const NO_MOVE: Self = 0;
        const DRAW: Self = Self::MAX / 2 + 1;
        const LOST: Self = Self::MAX;
        const TOO_LONG: u16 = Self::MAX as u16 - 3;

        #[inline(always)]
        fn of(value: Value) -> Self {
            let moves = value.plies().map_or(0, |plies| plies / 2) as Self;
            match value.outcome() {
                Outcome::Loss => Self::LOST - moves,
                Outcome::Draw => Self::DRAW,
                Outcome::Win => 2 + moves,
            }
        }

        #[inline(always)]
        fn value(self, detail: Detail) -> Value {
            let value = match self.cmp(&Self::DRAW) {
                std::cmp::Ordering::Greater => Value::loss(2 * u16::from(Self::LOST - self)),
                std::cmp::Ordering::Equal => Value::DRAW,
                std::cmp::Ordering::Less => Value::win(2 * u16::from(self.saturating_sub(2)) + 1),
            };
            if detail == Detail::Distances { value } else { value.outcome().into() }
        }

        #[inline(always)]
        fn parent(self, detail: Detail) -> Self {
            let (wins, loses) = (self > Self::DRAW, self < Self::DRAW);
            match detail {
                Detail::Distances => self.max(1).wrapping_neg().wrapping_add(wins.into()),
                Detail::Outcomes if wins => 2,
                Detail::Outcomes if loses => Self::LOST,
                Detail::Outcomes => Self::DRAW,
            }
        }

        #[inline(always)]
        fn load(cell: &$atomic) -> Self {
            cell.load(Relaxed)
        }

        #[inline(always)]
        fn swap(cell: &$atomic, new: Self) -> Self {
            // Not one atomic step: racing threads store the same value, and may both see the old.
            let old = cell.load(Relaxed);
            cell.store(new, Relaxed);
            old
        }
    };
}

/// The usual cell, and the one that the vector kernels work on.
impl Cell for u8 {
    arithmetic!(AtomicU8);

    fn best_moves(cpu: Cpu, batch: &Batch<Self>, scratch: &mut Scratch, out: &mut [Lanes<Self>]) {
        cpu.best_moves(batch, scratch, out);
    }

    fn pack(cpu: Cpu, cells: &[Self], detail: Detail, span: &mut Span) {
        cpu.pack(cells, detail, span);
    }

    fn unpack(cpu: Cpu, span: &Span, detail: Detail, cells: &mut [Self]) {
        cpu.unpack(span, detail, cells);
    }
}

/// For the work units whose distances outgrow a byte.
impl Cell for u16 {
    arithmetic!(AtomicU16);

    fn best_moves(cpu: Cpu, batch: &Batch<Self>, scratch: &mut Scratch, out: &mut [Lanes<Self>]) {
        cpu.best_wide_moves(batch, scratch, out);
    }

    fn pack(_: Cpu, cells: &[Self], detail: Detail, span: &mut Span) {
        span.fill(cells.iter().map(|cell| cell.value(detail)));
    }

    fn unpack(_: Cpu, span: &Span, _: Detail, cells: &mut [Self]) {
        cells.iter_mut().zip(span.values()).for_each(|(cell, value)| *cell = Self::of(value));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn follows_values<C: Cell + std::fmt::Debug>() {
        assert_eq!(C::NO_MOVE.parent(Detail::Distances), C::LOST);
        assert_eq!(C::DRAW.parent(Detail::Distances), C::DRAW);
        for plies in 0..C::TOO_LONG {
            let value = if plies % 2 == 0 { Value::loss(plies) } else { Value::win(plies) };
            let cell = C::of(value);
            assert_eq!(cell.value(Detail::Distances), value);
            assert_eq!(cell.parent(Detail::Distances).value(Detail::Distances), value.before());
            assert_eq!(cell.parent(Detail::Outcomes), C::of((-value.outcome()).into()));
        }
    }

    #[test]
    fn cells_follow_values_up_to_their_limit() {
        follows_values::<u8>();
        follows_values::<u16>();
    }
}
