//! The values of positions with a ban, which no table holds, by a search to positions without one.
//!
//! A ban lasts two plies. The reply may set a ban of its own, but each new one costs a man, so the
//! search ends. It seldom reads more than a few dozen entries, for two reasons. A ban only hurts its
//! owner, so the table bounds what the owner's turn is worth. And one good answer to a move is
//! enough to show that the move is no better than an earlier one.

use std::cmp::Reverse;

use super::derive::Best;
use super::{Detail, Tables, promise};
use crate::game::{Move, Outcome, Position, Value};
use crate::table::stored_wait;
use crate::{Result, Subspace};

/// Says whether the caller needs to know no more of a position than that it has at least this value.
type IsEnough<'a> = &'a dyn Fn(Value) -> bool;

/// Among limit tables, the distances of its values are waits.
struct BanSearch<'a> {
    tables: &'a Tables,
    detail: Detail,
}

impl Tables {
    /// What the files would hold for a position with a ban. Its subspace has a table of this detail.
    #[cold]
    pub(super) fn banned_value(
        &self,
        position: &Position,
        detail: Detail,
    ) -> Result<Option<Value>> {
        let has_waits = self.index.kind().has_waits();
        // Under a limit, an outcome depends on the waits.
        let read = if has_waits { Detail::Distances } else { detail };
        let is_enough =
            |value: Value| detail == Detail::Outcomes && value.outcome() == Outcome::Win;
        let found = BanSearch { tables: self, detail: read }.value(position, &is_enough)?;
        Ok(found.map(|value| match value.plies() {
            Some(wait) if has_waits && detail == Detail::Distances => {
                stored_wait(value.outcome(), wait)
            }
            _ if detail == Detail::Distances => value,
            _ => value.outcome().into(),
        }))
    }
}

impl BanSearch<'_> {
    /// The value of a position with a ban, or else any lesser value that is enough.
    fn value(&self, position: &Position, is_enough: IsEnough) -> Result<Option<Value>> {
        let game = self.tables.game();
        if let Some(outcome) = game.final_outcome(position) {
            return Ok(Some(Value::ended(outcome)));
        }
        let at_most = match position.other_ban() {
            None => self.read(&position.without_bans(), 0)?,
            Some(_) => None,
        };
        let mut moves = game.moves(position);
        moves.sort_by_cached_key(|&mv| Reverse(promise(game, position, mv)));
        let mut best = Best::default();
        for mv in moves {
            let after = position.play(mv);
            let so_far = best.so_far();
            let value = if after.has_ban() {
                self.value(&after, &|value| Some(self.before(position, mv, value)) <= so_far)?
            } else if mv.is_progress() && self.has_waits() {
                self.tables.read_outcome(&after)?.map(Value::from)
            } else {
                self.read(&after, 1)?
            };
            best.add_move(value.map(|value| self.before(position, mv, value)));
            if let Some(value) = best.so_far()
                && (is_enough(value) || at_most.is_some_and(|at_most| reaches(value, at_most)))
            {
                return Ok(Some(value));
            }
        }
        Ok(best.value(self.detail))
    }

    fn has_waits(&self) -> bool {
        self.tables.index.kind().has_waits()
    }

    /// The value of a position without a ban.
    fn read(&self, position: &Position, clock: usize) -> Result<Option<Value>> {
        if self.has_waits() {
            self.tables.value_at_clock(position, clock)
        } else if self.detail == Detail::Distances {
            self.tables.read_value(position)
        } else {
            Ok(self.tables.read_outcome(position)?.map(Value::from))
        }
    }

    /// The value of a move, given that of the position after it.
    fn before(&self, position: &Position, mv: Move, after: Value) -> Value {
        if self.detail == Detail::Outcomes {
            return (-after.outcome()).into();
        }
        if !self.has_waits() {
            return after.before();
        }
        let value = if mv.is_progress() { (-after.outcome()).in_plies(1) } else { after.before() };
        match value.plies().zip(Subspace::of(position).move_limit(self.tables.game())) {
            Some((wait, limit)) if usize::from(wait) > limit => Value::DRAW,
            _ => value,
        }
    }
}

/// Whether a value is sure to be as good as another, whose distance may be unknown.
fn reaches(value: Value, other: Value) -> bool {
    value == other || (other.plies().is_some() && value > other)
}
