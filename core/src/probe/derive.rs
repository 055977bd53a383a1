//! Values that are not stored, by a search of one ply.

use std::cmp::Reverse;

use super::open::OpenTable;
use super::tables::Location;
use super::{Tables, promise};
use crate::Result;
use crate::game::{MAX_POINTS, Outcome, Position, Subspace, Value};
use crate::table::{Detail, Entry};

impl Tables {
    /// The position, which is of the table `open`, has a legal move.
    pub(super) fn derive_value(
        &self,
        open: &OpenTable,
        position: &Position,
    ) -> Result<Option<Value>> {
        if open.outcomes.stored(Detail::Outcomes)
            && self.read_outcome(position)? == Some(Outcome::Draw)
        {
            return Ok(Some(Value::DRAW));
        }
        let mut best = Best::default();
        // Those in tables with small blocks of distances, and the others.
        let mut quick = Vec::with_capacity(MAX_POINTS);
        let mut slow = Vec::new();
        for mv in self.game().moves(position) {
            let after = position.play(mv);
            let subspace = Subspace::of(&after);
            let location = self.locate(&after, subspace, Detail::Distances)?;
            let files = match location {
                Location::Stored(_, table, _) => table.small_blocks(),
                _ => None,
            };
            match files.zip(self.index.rank_in(subspace, &after)) {
                Some(leaf) => quick.push(leaf),
                None => slow.push((after, self.read_outcome(&after)?)),
            }
        }
        for &([outcomes, _], rank) in &quick {
            outcomes.touch(rank);
        }
        let read = |&([outcomes, _], rank): &([_; 2], _)| Entry::read(outcomes, rank);
        let entries = quick.iter().map(read).collect::<Result<Vec<_>>>()?;
        // Only the moves with the best outcome need their distances.
        let outcomes = slow.iter().filter_map(|&(_, outcome)| outcome);
        let wanted = outcomes.chain(entries.iter().map(|entry| entry.outcome)).min();
        let leaves =
            || quick.iter().zip(&entries).filter(|(_, entry)| Some(entry.outcome) == wanted);
        if wanted != Some(Outcome::Draw) {
            for (&([_, distances], rank), _) in leaves() {
                distances.touch(rank);
            }
        }
        for (&([_, distances], _), entry) in leaves() {
            best.add(Some(entry.value(distances)?));
        }
        for (after, outcome) in slow {
            best.add(if outcome == wanted {
                self.read_value(&after)?
            } else {
                outcome.map(Value::from)
            });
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
        let mut best = Best::default();
        let mut uncached = Vec::new();
        let (likeliest, others) = moves.split_at(moves.len().min(1));
        for moves in [likeliest, others] {
            for &(_, mv) in moves {
                let after = position.play(mv);
                let subspace = Subspace::of(&after);
                let location = self.locate(&after, subspace, Detail::Outcomes)?;
                match (location, self.index.rank_in(subspace, &after)) {
                    (Location::Stored(open, ..), Some(rank)) => uncached.push((open, rank)),
                    (Location::Known(value), _) => best.add(value),
                    (Location::Absent, _) => best.add(self.packed_value(&after, Detail::Outcomes)?),
                    _ => best.add(None),
                }
            }
            uncached.retain(|&(open, rank)| {
                let cached = self.cached_outcome(open, rank);
                if let Some(outcome) = cached {
                    best.add(Some(outcome.into()));
                }
                cached.is_none()
            });
            if !best.wins() {
                for &(open, rank) in &uncached {
                    open.outcomes.outcomes.touch(rank);
                }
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
        self.add_move(after.map(Value::before));
    }

    /// Adds a move of this value.
    #[inline(always)]
    pub fn add_move(&mut self, value: Option<Value>) {
        if value > self.best {
            self.best = value;
        }
        self.any_unknown |= value.is_none();
        self.any_win_without_distance |= value == Some(Outcome::Win.into());
    }

    /// The best of the moves whose values are known.
    pub fn so_far(&self) -> Option<Value> {
        self.best
    }

    #[inline(always)]
    fn wins(&self) -> bool {
        self.best.is_some_and(|best| best.outcome() == Outcome::Win)
    }

    pub fn value(&self, detail: Detail) -> Option<Value> {
        if self.any_unknown && !self.wins() {
            return None;
        }
        let best = self.best?;
        let exact =
            detail == Detail::Distances && !self.any_unknown && !self.any_win_without_distance;
        Some(if exact { best } else { best.outcome().into() })
    }
}
