//! The part of the tables that an engine reads.

use std::sync::{Arc, OnceLock};

use crate::game::{History, Rules};
use crate::probe::{Detail, LimitTables, Resolver};
use crate::{Outcome, Position, Result, Subspace, Tables};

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
    covers: Vec<OnceLock<Cover>>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Cover {
    detail: Option<Detail>,
    is_quick: bool,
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
            covers: vec![OnceLock::new(); radix.pow(4)],
        }
    }

    #[inline]
    fn cover(&self, position: &Position) -> Result<Cover> {
        let subspace = Subspace::of(position);
        let slot = subspace.number(self.radix).map(|number| &self.covers[number]);
        if let Some(&cover) = slot.and_then(OnceLock::get) {
            return Ok(cover);
        }
        let detail = match self.usage {
            TableUse::Moving if subspace.in_hand() > 0 => None,
            TableUse::Outcomes => self.tables.detail(subspace)?.map(|_| Detail::Outcomes),
            _ => self.tables.detail(subspace)?,
        };
        let is_quick = detail.is_some() && !self.tables.is_slow(subspace)?;
        let cover = Cover { detail, is_quick };
        Ok(slot.map_or(cover, |slot| *slot.get_or_init(|| cover)))
    }

    pub fn detail(&self, position: &Position) -> Result<Option<Detail>> {
        Ok(self.cover(position)?.detail)
    }

    /// Whether a position is covered, and quick enough to probe at every node. A pack is not.
    #[inline]
    pub fn is_quick(&self, position: &Position) -> Result<bool> {
        Ok(self.cover(position)?.is_quick)
    }

    /// Whether the tables have been refreshed since this began to note what they cover.
    pub fn is_stale(&self) -> bool {
        self.epoch != self.tables.epoch()
    }

    /// Takes the move limit of these rules.
    pub fn observe(&mut self, rules: &Rules) {
        self.limited = self.tables.limited(rules);
    }

    /// The resolver that reads as much as this does.
    pub fn resolver(&self, history: &History) -> Result<Resolver<'_>> {
        let most =
            if self.usage == TableUse::Outcomes { Detail::Outcomes } else { Detail::Distances };
        let resolver = Resolver::of_game(&self.tables, history)?.reading(most);
        Ok(if self.usage == TableUse::Moving { resolver.moving_only() } else { resolver })
    }

    /// The outcome in the limit tables of a position that [is quick](Self::is_quick).
    #[inline]
    pub fn limited_outcome(&self, position: &Position, clock: usize) -> Result<Option<Outcome>> {
        match &self.limited {
            None => Ok(None),
            Some(tables) => tables.outcome(position, clock),
        }
    }

    pub fn tables(&self) -> &Arc<Tables> {
        &self.tables
    }

    /// The outcome in the ordinary tables.
    pub fn outcome(&self, position: &Position) -> Result<Option<Outcome>> {
        match self.tables.game().final_outcome(position) {
            None if self.detail(position)?.is_some() => self.tables.read_outcome(position),
            verdict => Ok(verdict),
        }
    }

    pub fn is_lost(&self, position: &Position) -> Result<Option<bool>> {
        match self.tables.game().final_outcome(position) {
            None if self.detail(position)?.is_some() => {
                Ok(self.tables.reaches(position, Outcome::Draw)?.map(|holds| !holds))
            }
            verdict => Ok(verdict.map(|outcome| outcome == Outcome::Loss)),
        }
    }
}
