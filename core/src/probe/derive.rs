//! Values that are not stored, by a search of one ply.

use std::cmp::Reverse;

use super::tables::Location;
use super::{Tables, promise};
use crate::Result;
use crate::game::{MAX_POINTS, Outcome, Position, Value};
use crate::index::Subspace;
use crate::table::{Detail, OUTCOME_BLOCK};

impl Tables {
    /// The position has a legal move.
    pub(super) fn derive_value(&self, position: &Position) -> Result<Option<Value>> {
        let mut best = Best::default();
        let after: Vec<_> =
            self.game().moves(position).into_iter().map(|mv| position.play(mv)).collect();
        // Only the moves with the best outcome need their distances.
        let outcomes = after.iter().map(|after| self.outcome(after)).collect::<Result<Vec<_>>>()?;
        let wanted = outcomes.iter().flatten().min().copied();
        for (after, outcome) in after.iter().zip(outcomes) {
            best.add(if outcome == wanted { self.value(after)? } else { outcome.map(Value::from) });
        }
        Ok(best.value(Detail::Distances))
    }

    /// The position has a legal move. One winning move settles the outcome, and the likeliest one
    /// mostly does, so it is read before any other is ranked.
    pub(super) fn derive_outcome(&self, position: &Position) -> Result<Option<Value>> {
        let mut moves = Vec::with_capacity(MAX_POINTS);
        self.game()
            .for_each_move(position, |mv| moves.push((promise(self.game(), position, mv), mv)));
        moves.sort_by_key(|&(promise, _)| Reverse(promise));
        let (mut best, mut uncached) = (Best::default(), Vec::new());
        for moves in <[_; 2]>::from(moves.split_at(moves.len().min(1))) {
            for &(_, mv) in moves {
                let after = position.play(mv);
                let subspace = Subspace::of(&after);
                let location = self.locate(&after, subspace, Detail::Outcomes)?;
                match (location, self.index.rank_in(subspace, &after)) {
                    (Location::Stored(open, ..), Some(rank)) => uncached.push((open, rank)),
                    (Location::Known(value), _) => best.add(value),
                    (Location::Absent, _) => best.add(self.packed_value(&after)?),
                    _ => best.add(None),
                }
            }
            uncached.retain(|&(open, rank)| {
                let cached = self.cached_outcome(open, rank);
                cached.inspect(|&outcome| best.add(Some(outcome.into()))).is_none()
            });
            for &(open, rank) in uncached.iter().filter(|_| !best.wins()) {
                open.outcomes.outcomes.touch((rank / OUTCOME_BLOCK as u64) as usize);
            }
            for (open, rank) in uncached.drain(..) {
                if !best.wins() {
                    best.add(Some(self.stored_outcome(open, rank)?.into()));
                }
            }
            if best.wins() {
                break;
            }
        }
        Ok(best.value(Detail::Outcomes))
    }
}

/// The best of a position's moves, where some values or distances may be unknown.
#[derive(Clone, Copy, Default)]
pub(super) struct Best {
    best: Option<Value>,
    any_unknown: bool,
    any_win_without_distance: bool,
}

impl Best {
    /// Adds the move that leads to a position of this value.
    #[inline(always)]
    pub fn add(&mut self, after: Option<Value>) {
        let value = after.map(Value::before);
        if value > self.best {
            self.best = value;
        }
        self.any_unknown |= value.is_none();
        self.any_win_without_distance |= value == Some(Outcome::Win.into());
    }

    #[inline(always)]
    fn wins(&self) -> bool {
        self.best.is_some_and(|best| best.outcome() == Outcome::Win)
    }

    pub fn value(&self, detail: Detail) -> Option<Value> {
        let best = self.best.filter(|_| self.wins() || !self.any_unknown)?;
        let exact =
            detail == Detail::Distances && !self.any_unknown && !self.any_win_without_distance;
        Some(if exact { best } else { best.outcome().into() })
    }
}
