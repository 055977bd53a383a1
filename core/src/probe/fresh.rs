//! Probes of a position that is given without its past. The clock is at 0, and nothing is repeated.

use super::{Detail, Resolver, Tables, Verdict};
use crate::game::{GameState, Move, Outcome, Position, Value};
use crate::{Job, Result};

/// A legal move and what it is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RankedMove {
    /// The move.
    pub mv: Move,
    /// Its value for the side that makes it, counting its ply; `None` if it is unknown.
    pub value: Option<Value>,
}

impl Tables {
    /// The outcome for the side to move.
    #[inline]
    pub fn outcome(&self, position: &Position) -> Result<Option<Outcome>> {
        if self.has_limit() {
            self.outcome_under_limit(position)
        } else {
            self.read_outcome(position)
        }
    }

    #[inline(never)]
    fn outcome_under_limit(&self, position: &Position) -> Result<Option<Outcome>> {
        if let Some(limited) = self.own_limit_tables()
            && let Some(outcome) = limited.outcome(position, 0)?
        {
            return Ok(Some(outcome));
        }
        match self.read_outcome(position)? {
            Some(Outcome::Win | Outcome::Loss) => Ok(self.value(position)?.map(Value::outcome)),
            drawn_or_unknown => Ok(drawn_or_unknown),
        }
    }

    /// The outcome with its distance, where distances are built and hold under the move limit.
    pub fn value(&self, position: &Position) -> Result<Option<Value>> {
        if !self.has_limit() {
            return self.read_value(position);
        }
        Ok(Resolver::new(self).verdict(&self.fresh_state(position))?.value)
    }

    /// Many outcomes, in parallel. Four million entries at a time are sorted, so that they decompress no
    /// block twice.
    pub fn outcomes(&self, positions: &[Position]) -> Result<Vec<Option<Outcome>>> {
        let values = self.many(positions, Detail::Outcomes, &Job::new())?;
        Ok(values.into_iter().map(|value| value.map(Value::outcome)).collect())
    }

    /// Many values, in parallel. Four million entries at a time are sorted, so that those of one
    /// span share the work of decompressing it.
    pub fn values(&self, positions: &[Position]) -> Result<Vec<Option<Value>>> {
        self.many(positions, Detail::Distances, &Job::new())
    }

    /// Many values with at most this detail, unless the job is stopped.
    #[doc(hidden)]
    pub fn many(
        &self,
        positions: &[Position],
        most: Detail,
        job: &Job,
    ) -> Result<Vec<Option<Value>>> {
        if !self.has_limit() {
            return self.read_all(positions, most, job);
        }
        let asked = Vec::from_iter(positions.iter().map(|&position| (position, 0)));
        let verdicts = Resolver::new(self).with_job(job).verdicts(&asked, most)?;
        Ok(verdicts.into_iter().map(|verdict: Verdict| verdict.value).collect())
    }

    /// Every legal move with its value, best first. Moves that no table covers stand between draws
    /// and losses.
    pub fn moves(&self, position: &Position) -> Result<Vec<RankedMove>> {
        let state = self.fresh_state(position);
        let ranked = Resolver::new(self).rank(&state, &state.moves())?.into_iter();
        Ok(ranked.map(|judged| RankedMove { mv: judged.mv, value: judged.verdict.value }).collect())
    }

    /// Best play from a position: to the end of the game, for `most` plies, or as far as the tables
    /// show it. It is empty for a draw.
    pub fn best_line(&self, position: &Position, most: usize) -> Result<Vec<Move>> {
        Ok(Resolver::new(self).line(&self.fresh_state(position), most)?.moves)
    }

    /// The state of a position that is given without its past.
    #[doc(hidden)]
    pub fn fresh_state(&self, position: &Position) -> GameState {
        GameState::new(self.game(), *position, 0)
    }

    #[inline]
    fn has_limit(&self) -> bool {
        let rules = self.game().rules();
        (rules.no_progress | rules.endgame_no_progress) != 0
    }
}
