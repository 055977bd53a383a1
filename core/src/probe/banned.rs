//! The values of positions with a ban, which no table holds, by a search to positions without one.
//!
//! A ban lasts two plies. The reply may set a ban of its own, but each new one costs a man, so the
//! search ends. It is an alpha-beta search, and the tables bound most of its positions: a ban only hurts
//! its owner, so the same men without it are worth at least as much to that side.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::derive::Best;
use super::{Detail, Tables, promise};
use crate::game::{Move, Outcome, Position, Value};
use crate::table::stored_wait;
use crate::{Result, Subspace};

/// The values that the caller of a search does not need to know exactly.
#[derive(Clone, Copy)]
struct Window<'a> {
    /// Whether it is enough to know that the position has at least this value.
    is_high: &'a dyn Fn(Value) -> bool,
    /// Whether it is enough to know that it has at most this value.
    is_low: &'a dyn Fn(Value) -> bool,
}

/// What is known of a position's value.
#[derive(Clone, Copy, Default)]
struct Bounds {
    at_least: Option<Value>,
    at_most: Option<Value>,
}

/// Among limit tables, the distances of its values are waits.
struct BanSearch<'a> {
    tables: &'a Tables,
    detail: Detail,
    /// A run of swings reaches the same positions in many orders.
    known: HashMap<Position, Bounds>,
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
        let is_high = |value: Value| detail == Detail::Outcomes && value.outcome() == Outcome::Win;
        let mut search = BanSearch { tables: self, detail: read, known: HashMap::new() };
        let found = search.value(position, Window { is_high: &is_high, is_low: &|_| false })?;
        Ok(found.map(|value| match value.plies() {
            Some(wait) if has_waits && detail == Detail::Distances => {
                stored_wait(value.outcome(), wait)
            }
            _ if detail == Detail::Distances => value,
            _ => value.outcome().into(),
        }))
    }
}

impl<'a> BanSearch<'a> {
    /// The value of a position with a ban, or else a bound that the window takes for it.
    fn value(&mut self, position: &Position, window: Window) -> Result<Option<Value>> {
        if let Some(outcome) = self.tables.game().final_outcome(position) {
            return Ok(Some(Value::ended(outcome)));
        }
        let mut bounds = self.bounds(position)?;
        let Bounds { at_least, at_most } = bounds;
        if at_least.is_some_and(window.is_high) || (at_least.is_some() && at_least == at_most) {
            return Ok(at_least);
        }
        if at_most.is_some_and(window.is_low) {
            return Ok(at_most);
        }
        let found = self.best_move(position, window, at_most)?;
        if let Some(value) = found.filter(|&value| self.is_exact(value)) {
            if !(window.is_low)(value) {
                bounds.at_least = Some(value);
            }
            if !(window.is_high)(value) {
                bounds.at_most = Some(value);
            }
            self.known.insert(*position, bounds);
        }
        Ok(found)
    }

    fn bounds(&mut self, position: &Position) -> Result<Bounds> {
        if let Some(&bounds) = self.known.get(position) {
            return Ok(bounds);
        }
        let mut bounds = Bounds::default();
        if position.mover_ban().is_none() || position.other_ban().is_none() {
            let free = self.read(&position.without_bans(), 0)?.filter(|&free| self.is_exact(free));
            let side = if position.mover_ban().is_some() {
                &mut bounds.at_most
            } else {
                &mut bounds.at_least
            };
            *side = free;
        }
        self.known.insert(*position, bounds);
        Ok(bounds)
    }

    /// Whether a value has all the detail that is asked for, and so can bound another.
    fn is_exact(&self, value: Value) -> bool {
        self.detail == Detail::Outcomes || value == Value::DRAW || value.plies().is_some()
    }

    /// The moves that the tables value come first, as they may make any search needless.
    fn best_move(
        &mut self,
        position: &Position,
        window: Window,
        at_most: Option<Value>,
    ) -> Result<Option<Value>> {
        let game = self.tables.game();
        let is_done = |best: &Best| {
            best.so_far().is_some_and(|value| (window.is_high)(value) || Some(value) == at_most)
        };
        let mut moves = game.moves(position);
        moves.sort_by_cached_key(|&mv| Reverse(promise(game, position, mv)));
        let (searched, read): (Vec<Move>, Vec<Move>) =
            moves.into_iter().partition(|&mv| position.play(mv).has_ban());
        let mut best = Best::default();
        for mv in read {
            let after = position.play(mv);
            let value = if mv.is_progress() && self.has_waits() {
                self.tables.read_outcome(&after)?.map(Value::from)
            } else {
                self.read(&after, 1)?
            };
            best.add_move(value.map(|value| self.step().before(position, mv, value)));
            if is_done(&best) {
                return Ok(best.so_far());
            }
        }
        for mv in self.likeliest_first(position, searched)? {
            let step = self.step();
            let so_far = best.so_far();
            let before = |value| step.before(position, mv, value);
            let is_high = |value| Some(before(value)) <= so_far || (window.is_low)(before(value));
            let is_low = |value| (window.is_high)(before(value));
            let value =
                self.value(&position.play(mv), Window { is_high: &is_high, is_low: &is_low })?;
            best.add_move(value.map(before));
            if is_done(&best) {
                return Ok(best.so_far());
            }
        }
        Ok(best.value(self.detail))
    }

    /// Orders moves by what they would be worth without the bans.
    fn likeliest_first(&mut self, position: &Position, moves: Vec<Move>) -> Result<Vec<Move>> {
        let mut guessed = Vec::new();
        for mv in moves {
            let after = position.play(mv);
            let Bounds { at_least, at_most } = self.bounds(&after)?;
            let guess = match at_least.or(at_most) {
                Some(bound) => Some(bound),
                None => self.read(&after.without_bans(), 0)?,
            };
            guessed.push((mv, guess.map(|guess| self.step().before(position, mv, guess))));
        }
        guessed.sort_by_key(|&(_, guess)| Reverse(guess));
        Ok(guessed.into_iter().map(|(mv, _)| mv).collect())
    }

    fn step(&self) -> Step<'a> {
        Step { tables: self.tables, detail: self.detail }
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
}

/// How a value passes from one ply to the one before.
#[derive(Clone, Copy)]
struct Step<'a> {
    tables: &'a Tables,
    detail: Detail,
}

impl Step<'_> {
    /// The value of a move, given that of the position after it.
    fn before(self, position: &Position, mv: Move, after: Value) -> Value {
        if self.detail == Detail::Outcomes {
            return (-after.outcome()).into();
        }
        if !self.tables.index.kind().has_waits() {
            return after.before();
        }
        let value = if mv.is_progress() { (-after.outcome()).in_plies(1) } else { after.before() };
        match value.plies().zip(Subspace::of(position).move_limit(self.tables.game())) {
            Some((wait, limit)) if usize::from(wait) > limit => Value::DRAW,
            _ => value,
        }
    }
}
