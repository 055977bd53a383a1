//! Values under a move limit.

use std::sync::Arc;

use super::{Detail, Stats, Tables};
use crate::game::{Outcome, Position, Rules, Subspace, Value};
use crate::table::{Label, fixed_wait, read_wait};
use crate::{Job, Result};

/// The tables of *limited* values, which observe the rules `no-progress` and `endgame-no-progress`.
///
/// The *clock* is the plies since the last placement or capture. A limited value's distance is the
/// *wait*: the plies to the next placement, capture or end, when the winner hurries and the loser
/// delays. A probe gives `None` where no limit table, and no pack of them, covers the
/// position. Clones are cheap.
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

    /// The files that give a subspace's outcomes under the game's own rules: those of its move limit
    /// if they cover it, and otherwise these.
    pub(crate) fn files_in_force(&self, subspace: Subspace) -> Result<&Self> {
        Ok(match self.own_limit_tables().map(LimitTables::files) {
            Some(files) if files.detail(subspace)?.is_some() => files,
            _ => self,
        })
    }

    /// Whether a subspace has a table or a pack, with or without the game's move limit.
    #[doc(hidden)]
    pub fn covers(&self, subspace: Subspace) -> Result<bool> {
        Ok(self.files_in_force(subspace)?.detail(subspace)?.is_some())
    }

    /// Whether any file gives a position's outcome, with or without the game's move limit.
    #[doc(hidden)]
    pub fn has_outcome(&self, position: &Position) -> Result<bool> {
        let in_force = || self.files_in_force(Subspace::of(position))?.read_outcome(position);
        Ok(self.read_outcome(position)?.is_some() || in_force()?.is_some())
    }

    /// Those for the limits of [`Tables::game`].
    pub(super) fn own_limit_tables(&self) -> Option<&LimitTables> {
        self.caches.own_limited.get_or_init(|| self.limited(self.game().rules())).as_ref()
    }
}

impl LimitTables {
    /// The value for the side to move. A clock at the limit is a draw, unless the game has ended.
    pub fn value(&self, position: &Position, clock: usize) -> Result<Option<Value>> {
        self.0.value_at_clock(position, clock)
    }

    /// Many values, each of a position and its clock, as [`Tables::values`] reads them.
    pub fn values(&self, asked: &[(Position, usize)], job: &Job) -> Result<Vec<Option<Value>>> {
        let positions = asked.iter().map(|(position, _)| *position);
        let (moving, placing): (Vec<_>, Vec<_>) = positions.partition(|p| self.0.stores_wait(p));
        let mut values = self.0.read_all(&moving, Detail::Distances, job)?.into_iter();
        let mut outcomes = self.0.read_all(&placing, Detail::Outcomes, job)?.into_iter();
        let answer = |(position, clock): &(Position, usize)| {
            let stored = if self.0.stores_wait(position) { values.next() } else { outcomes.next() };
            self.0.at_clock(position, stored.flatten(), *clock)
        };
        Ok(asked.iter().map(answer).collect())
    }

    /// The outcome of [`LimitTables::value`]. With the clock at 0 it reads no waits, so it is as quick
    /// as a probe of the ordinary tables.
    #[inline]
    pub fn outcome(&self, position: &Position, clock: usize) -> Result<Option<Outcome>> {
        if clock == 0 {
            return self.0.read_outcome(position);
        }
        if self.0.is_packed(Subspace::of(position))? {
            // It is far quicker to see that a wait fits than to find it.
            let left = self.0.game().rules().plies_left(position.on_board(), clock);
            return self.0.packed_outcome(position, left);
        }
        Ok(self.value(position, clock)?.map(Value::outcome))
    }

    /// The files, whose outcomes are those with the clock at 0.
    pub(crate) fn files(&self) -> &Tables {
        &self.0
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
        if position.has_ban() {
            return self.0.files_needed(position, Detail::Distances);
        }
        let mut names = self.0.files_needed(position, Detail::Outcomes);
        if self.0.stores_wait(position) {
            let label = Label::new(self.0.index(), Subspace::of(position), Detail::Distances);
            names.push(label.name_in(self.0.rule_set()));
        }
        names
    }
}

/// These are for the files of limit tables.
impl Tables {
    pub(super) fn value_at_clock(
        &self,
        position: &Position,
        clock: usize,
    ) -> Result<Option<Value>> {
        let stored = if self.stores_wait(position) {
            self.read_value(position)?
        } else {
            self.read_outcome(position)?.map(Value::from)
        };
        Ok(self.at_clock(position, stored, clock))
    }

    fn stores_wait(&self, position: &Position) -> bool {
        let subspace = Subspace::of(position);
        fixed_wait(self.game(), subspace).is_none() && !subspace.is_decided(self.game())
    }

    /// What the files' value, which is for the clock at 0, comes to.
    fn at_clock(&self, position: &Position, stored: Option<Value>, clock: usize) -> Option<Value> {
        if let Some(outcome) = self.game().final_outcome(position) {
            return Some(Value::ended(outcome));
        }
        let left = self.game().rules().plies_left(position.on_board(), clock);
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
