//! The part of the tables that an engine reads.

use std::sync::{Arc, OnceLock};

use crate::game::Rules;
use crate::probe::{Detail, LimitTables};
use crate::{Outcome, Position, Result, Subspace, Tables, Value};

/// How much of its tables an engine reads. Less than all is a handicap, or an experiment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TableUse {
    /// Everything.
    #[default]
    All,
    /// Outcomes, but no distances.
    Outcomes,
    /// Only positions with no men in hand.
    Moving,
    /// Nothing.
    None,
}

/// Tables, with a quick answer to whether they cover a position.
#[derive(Debug)]
pub struct Oracle {
    tables: Arc<Tables>,
    epoch: u32,
    usage: TableUse,
    /// Those for the move limit of the game in hand.
    limited: Option<LimitTables>,
    /// One more than the most men of a side.
    radix: usize,
    /// By subspace, filled as they are met.
    details: Vec<OnceLock<Option<Detail>>>,
}

impl Oracle {
    pub fn new(tables: Arc<Tables>, usage: TableUse) -> Self {
        let [white, black] = tables.game().rules().men;
        let radix = usize::from(white.max(black)) + 1;
        Self {
            epoch: tables.epoch(),
            tables,
            usage,
            limited: None,
            radix,
            details: vec![OnceLock::new(); radix.pow(4)],
        }
    }

    #[inline]
    pub fn detail(&self, position: &Position) -> Result<Option<Detail>> {
        let subspace = Subspace::of(position);
        let counts = [subspace.mover_hand, subspace.other_hand, subspace.mover, subspace.other];
        let index = counts.iter().fold(0, |index, &count| index * self.radix + usize::from(count));
        let slot =
            self.details.get(index).filter(|_| counts.iter().all(|&n| self.radix > n.into()));
        if let Some(&detail) = slot.and_then(OnceLock::get) {
            return Ok(detail);
        }
        let detail = match self.usage {
            TableUse::Moving if subspace.in_hand() > 0 => None,
            TableUse::Outcomes => self.tables.detail(subspace)?.map(|_| Detail::Outcomes),
            _ => self.tables.detail(subspace)?,
        };
        Ok(slot.map_or(detail, |slot| *slot.get_or_init(|| detail)))
    }

    /// Whether the tables have been refreshed since this began to note what they cover.
    pub fn is_stale(&self) -> bool {
        self.epoch != self.tables.epoch()
    }

    /// Takes the move limit of these rules.
    pub fn observe(&mut self, rules: &Rules) {
        self.limited = self.tables.limited(rules);
    }

    /// The limit tables, if they may be read for this position.
    #[inline]
    pub fn limit_tables(&self, position: &Position) -> Option<&LimitTables> {
        let is_barred = || self.usage == TableUse::Moving && Subspace::of(position).in_hand() > 0;
        self.limited.as_ref().filter(|_| !is_barred())
    }

    #[inline]
    pub fn limited_outcome(&self, position: &Position, clock: usize) -> Result<Option<Outcome>> {
        match self.limit_tables(position) {
            None => Ok(None),
            Some(tables) if clock == 0 => tables.fresh_outcome(position),
            Some(tables) => Ok(tables.value(position, clock)?.map(Value::outcome)),
        }
    }

    pub fn tables(&self) -> &Arc<Tables> {
        &self.tables
    }

    pub fn outcome(&self, position: &Position) -> Result<Option<Outcome>> {
        match self.tables.game().verdict(position) {
            None if self.detail(position)?.is_some() => self.tables.outcome(position),
            verdict => Ok(verdict),
        }
    }

    pub fn value(&self, position: &Position) -> Result<Option<Value>> {
        if let Some(outcome) = self.tables.game().verdict(position) {
            return Ok(Some(Value::ended(outcome)));
        }
        match self.detail(position)? {
            Some(Detail::Distances) => self.tables.value(position),
            _ => Ok(self.outcome(position)?.map(Value::from)),
        }
    }
}
