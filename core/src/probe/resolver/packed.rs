//! Verdicts from a pack. Each wait takes a search there, so it is read only where it is needed.

use super::moves::sort_best_first;
use super::{Floors, Resolver};
use crate::game::{GameState, Move, Outcome, Position, Value};
use crate::probe::{Detail, JudgedMove, LimitTables, Verdict};
use crate::{Result, Subspace, Tables};

impl Resolver<'_> {
    /// The files that have the waits under its rules.
    fn files_of_waits(&self) -> &Tables {
        self.limited.as_ref().map_or(self.tables, LimitTables::files)
    }

    /// Whether a position's wait comes from a pack.
    pub(crate) fn has_packed_wait(&self, position: &Position) -> Result<bool> {
        let pack = || self.files_of_waits().pack_with_waits(Subspace::of(position));
        Ok(self.may_read(position) && pack()?.is_some())
    }

    /// Whether a position's outcome would take much fetching.
    pub(crate) fn is_dear(&self, position: &Position) -> Result<bool> {
        Ok(self.may_read(position) && self.files_of_waits().is_dear(Subspace::of(position))?)
    }

    /// The outcome of a verdict that a pack could add a wait to. Under a move limit there is none,
    /// as the wait is read with the value.
    fn lacking_a_wait(&self, verdict: Verdict) -> Option<Outcome> {
        let outcome = verdict.unlimited?.outcome();
        (self.limited.is_none() && verdict.limited.is_none()).then_some(outcome)
    }

    /// A position's verdict, with the wait if a pack has it.
    pub(super) fn add_wait(&self, position: &Position, verdict: Verdict) -> Result<Verdict> {
        let Some(outcome) = self.lacking_a_wait(verdict) else { return Ok(verdict) };
        let wait = self.tables.packed_wait(position, outcome)?;
        Ok(Verdict { limited: wait.map(|wait| outcome.in_plies(wait)), ..verdict })
    }

    /// The same for a move that is made in `position`.
    pub(super) fn add_move_wait(
        &self,
        position: &Position,
        judged: JudgedMove,
    ) -> Result<JudgedMove> {
        let JudgedMove { mv, verdict } = judged;
        let Some(outcome) = self.lacking_a_wait(verdict) else { return Ok(judged) };
        if !self.has_packed_wait(position)? {
            return Ok(judged);
        }
        let wait_after = if mv.is_progress() || outcome == Outcome::Draw {
            Some(0)
        } else {
            self.tables.packed_wait(&position.play(mv), -outcome)?
        };
        let limited = wait_after.map(|wait| outcome.in_plies(wait + 1));
        Ok(JudgedMove { mv, verdict: Verdict { limited, ..verdict } })
    }

    /// A move that wins and keeps to the wait, if a pack has one and nothing is in its way. That is
    /// far quicker to find than the waits of all moves.
    pub(crate) fn quickest_win(&self, state: &GameState) -> Result<Option<Move>> {
        let position = state.position();
        if !self.follows_packed_waits(&position)?
            || self.apparent_outcome(&position, state.clock())? != Some(Outcome::Win)
            || self.floors(state, position.side())? != Floors::NONE
        {
            return Ok(None);
        }
        self.files_of_waits().packed_win(&position)
    }

    /// Whether a winning move may be no step towards the win, because the pack lacks a file.
    pub(crate) fn may_stall(&self, state: &GameState, mv: Move) -> Result<bool> {
        let position = state.position();
        if mv.is_progress() || !self.follows_packed_waits(&position)? {
            return Ok(false);
        }
        let files = self.files_of_waits();
        let before = files.packed_wait(&position, Outcome::Win)?;
        let after = files.packed_wait(&position.play(mv), Outcome::Loss)?;
        // The way round a repetition may be longer.
        let may_detour = state.barred().next().is_some();
        Ok(before.zip(after).is_none_or(|(before, after)| after >= before && !may_detour))
    }

    /// The embedded tables have distances to follow instead.
    fn follows_packed_waits(&self, position: &Position) -> Result<bool> {
        let detail = || self.tables.detail(Subspace::of(position));
        Ok(self.has_packed_wait(position)? && detail()? != Some(Detail::Distances))
    }

    /// From a pack, the first move must keep to the wait. In the endgames of the embedded tables the
    /// quickest way to the end may not, and the moves then lose their distances.
    pub(super) fn put_the_wait_first(
        &self,
        position: &Position,
        verdict: Verdict,
        moves: &mut [JudgedMove],
    ) -> Result<()> {
        let first_wait = moves.first().and_then(|first| first.verdict.wait());
        if first_wait != verdict.wait() && self.has_packed_wait(position)? {
            for judged in &mut *moves {
                judged.verdict.value = judged.verdict.outcome().map(Value::from);
            }
            sort_best_first(moves);
        }
        Ok(())
    }
}
