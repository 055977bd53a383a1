//! Values under a move limit.

use std::sync::Arc;

use super::moves::{RankedMove, best_first, follow};
use super::{Detail, Stats, Tables};
use crate::Result;
use crate::game::{History, Move, Outcome, Position, Rules, Value};
use crate::index::Subspace;
use crate::notation::Transcript;
use crate::table::{Label, fixed_wait, read_wait};

/// The tables of *limited* values, which observe the rules `no-progress` and `endgame-no-progress`.
///
/// The *clock* is the plies since the last placement or capture. A limited value's distance is the
/// *wait*: the plies to the next placement, capture or end, when the winner hurries and the loser
/// delays. A probe gives `None` where no limit table covers the position. Clones are cheap.
///
/// ```
/// use morris_tb_core::{Game, Tables, Value};
///
/// let game = Game::standard().with_rule("no-progress=100")?;
/// let limited = Tables::embedded(&game).limited(game.rules()).unwrap();
/// let position = game.parse_position("WW./.../.../B.B.B./.../.../..W w 0 0")?;
/// assert_eq!(limited.value(&position, 100)?, Some(Value::DRAW));
/// assert_eq!(limited.value(&position, 99)?, None);
/// # Ok::<(), morris_tb_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct LimitTables(Arc<Tables>);

impl Tables {
    /// The limit tables, in the same source, for the move limits of these rules. `None` if they
    /// have no limit. The other rules are always those of [`Tables::game`].
    pub fn limited(&self, rules: &Rules) -> Option<LimitTables> {
        self.limit_files(rules).map(LimitTables)
    }

    /// The outcome of a game's current position: under its move limit where limit tables tell it,
    /// and otherwise as [`Tables::outcome`].
    pub fn outcome_of(&self, history: &History) -> Result<Option<Outcome>> {
        let position = history.position();
        let limited = self.limited(history.game().rules());
        match limited.map(|tables| tables.value(&position, history.clock())).transpose()?.flatten()
        {
            Some(value) => Ok(Some(value.outcome())),
            None => self.outcome(&position),
        }
    }
}

impl LimitTables {
    /// The value for the side to move. A clock at the limit is a draw, unless the game has ended.
    pub fn value(&self, position: &Position, clock: usize) -> Result<Option<Value>> {
        let stored = match self.stores_wait(position) {
            true => self.0.value(position)?,
            false => self.0.outcome(position)?.map(Value::from),
        };
        Ok(self.at_clock(position, stored, clock))
    }

    /// Many values, each of a position and its clock, as [`Tables::values`] reads them.
    pub fn values(&self, asked: &[(Position, usize)]) -> Result<Vec<Option<Value>>> {
        let positions = asked.iter().map(|(position, _)| *position);
        let (moving, placing): (Vec<_>, Vec<_>) = positions.partition(|p| self.stores_wait(p));
        let mut values = self.0.values(&moving)?.into_iter();
        let mut outcomes = self.0.outcomes(&placing)?.into_iter().map(|o| o.map(Value::from));
        let answer = |(position, clock): &(Position, usize)| {
            let stored = if self.stores_wait(position) { values.next() } else { outcomes.next() };
            self.at_clock(position, stored.flatten(), *clock)
        };
        Ok(asked.iter().map(answer).collect())
    }

    /// The value of a legal move, for the side that makes it and counting its ply.
    pub fn move_value(&self, position: &Position, clock: usize, mv: Move) -> Result<Option<Value>> {
        if self.plies_left(position, clock) == 0 {
            return Ok(Some(Value::DRAW));
        }
        let after = position.play(mv);
        Ok(match mv.is_progress() {
            true => self.fresh_outcome(&after)?.map(|outcome| (-outcome).in_plies(1)),
            false => self.value(&after, clock + 1)?.map(Value::before),
        })
    }

    /// The outcome with the clock at 0. It reads no waits, so it is as quick as [`Tables::outcome`].
    pub fn fresh_outcome(&self, position: &Position) -> Result<Option<Outcome>> {
        self.0.outcome(position)
    }

    /// Every legal move with its value, in the order of [`Tables::moves`].
    pub fn moves(&self, position: &Position, clock: usize) -> Result<Vec<RankedMove>> {
        best_first(self.0.game().moves(position), |mv| self.move_value(position, clock, mv))
    }

    /// [`LimitTables::value`] where a transcript stops. In an unfinished turn, that of the best capture.
    pub fn turn_value(&self, transcript: &Transcript) -> Result<Option<Value>> {
        let position = transcript.history().position();
        let clock = transcript.history().clock();
        if transcript.unfinished().is_none() {
            return self.value(&position, clock);
        }
        let choices = best_first(transcript.choices(), |mv| self.move_value(&position, clock, mv))?;
        let all_known = choices.iter().all(|choice| choice.value.is_some());
        let best = choices.first().and_then(|choice| choice.value);
        Ok(best.filter(|best| all_known || best.outcome() == Outcome::Win))
    }

    /// Play in which the winner makes each placement or capture soonest and the loser delays it: to
    /// the end of the game, or for `most` plies. It is empty for a draw.
    pub fn best_line(
        &self,
        position: &Position,
        mut clock: usize,
        most: usize,
    ) -> Result<Vec<Move>> {
        follow(position, most, |position| {
            let decided = self.value(position, clock)?.filter(|value| value.plies().is_some());
            let Some(value) = decided else { return Ok(None) };
            let moves = self.moves(position, clock)?.into_iter();
            let best = moves.filter(|ranked| ranked.value == Some(value)).map(|ranked| ranked.mv);
            let mv = best.max_by_key(|mv| mv.captures().len());
            clock = if mv.is_some_and(Move::is_progress) { 0 } else { clock + 1 };
            Ok(mv)
        })
    }

    /// A subspace's counts with the clock at 0, or `None` if it has no limit table. The longest
    /// win and loss are waits.
    pub fn stats(&self, subspace: Subspace) -> Result<Option<Stats>> {
        Ok(self.0.stats(subspace)?.map(|stats| Stats {
            longest_win: stats.longest_win.map(|plies| plies / 2),
            longest_loss: stats.longest_loss.map(|plies| plies / 2),
            ..stats
        }))
    }

    /// As [`Tables::files_needed`].
    pub fn files_needed(&self, position: &Position) -> Vec<String> {
        let mut names = self.0.files_needed(position, Detail::Outcomes);
        if self.stores_wait(position) {
            let label = Label::new(self.0.index(), Subspace::of(position), Detail::Distances);
            names.push(label.name_in(self.0.rule_set()));
        }
        names
    }

    fn stores_wait(&self, position: &Position) -> bool {
        let subspace = Subspace::of(position);
        fixed_wait(self.0.game(), subspace).is_none() && !subspace.is_decided(self.0.game())
    }

    fn plies_left(&self, position: &Position, clock: usize) -> usize {
        let limit = Subspace::of(position).move_limit(self.0.game());
        limit.map_or(usize::MAX, |limit| limit.saturating_sub(clock))
    }

    /// What the files' value, which is for the clock at 0, comes to.
    fn at_clock(&self, position: &Position, stored: Option<Value>, clock: usize) -> Option<Value> {
        if let Some(outcome) = self.0.game().verdict(position) {
            return Some(Value::ended(outcome));
        }
        let left = self.plies_left(position, clock);
        if left == 0 {
            return Some(Value::DRAW);
        }
        let stored = stored?;
        let value = if self.stores_wait(position) {
            read_wait(stored)
        } else {
            stored.outcome().in_plies(1)
        };
        match value.plies() {
            Some(wait) if usize::from(wait) > left => Some(Value::DRAW),
            // The file of waits is missing, so only a fresh clock is safe.
            None if value != Value::DRAW && clock > 0 => None,
            _ => Some(value),
        }
    }
}
