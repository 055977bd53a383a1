//! Answers that search a table.

use serde::Serialize;

use super::Reply;
use super::service::Asked;
use crate::answers::{Drill, Drills, Found};
use crate::study::{Filter, Finder, Goal, Pattern};
use crate::words::quoted;
use crate::{Error, Result, Subspace};

/// The positions of a search unless it asks for more or fewer, and the most.
const USUAL_POSITIONS: usize = 20;
const MOST_POSITIONS: usize = 1000;

#[derive(Serialize)]
struct TimedFind {
    #[serde(flatten)]
    found: Found,
    /// The time ran out, so there may be more.
    timed_out: bool,
}

impl Asked<'_> {
    fn filter(&mut self) -> Result<Filter> {
        let query = &mut self.request.query;
        let mut filter = Filter::new(query.required("subspace")?.parse()?);
        filter.outcome = query.text("value")?.as_deref().map(Filter::parse_outcome).transpose()?;
        filter.plies = query.text("plies")?.as_deref().map(Filter::parse_plies).transpose()?;
        let pattern = query.text("pattern")?;
        filter.pattern =
            pattern.map(|text| Pattern::parse(self.tables.game(), &text)).transpose()?;
        filter.zugzwang = query.parse("zugzwang")?.unwrap_or(false);
        filter.unique = query.parse("unique")?.unwrap_or(false);
        Ok(filter)
    }

    pub fn find(&mut self) -> Result<Reply> {
        let most = self.query().parse("limit")?.unwrap_or(USUAL_POSITIONS);
        if self.service.is_bounded && most > MOST_POSITIONS {
            return Err(Error::input(format!("the API gives at most {MOST_POSITIONS} positions")));
        }
        let only_counts = !self.service.is_bounded && self.query().parse("count")? == Some(true);
        let filter = self.filter()?;
        let seed = self.query().parse("seed")?;
        let mut finder = Finder::new(&self.tables, filter)?.with_job(&self.job);
        if let Some(seed) = seed {
            finder = finder.with_seed(seed);
        }
        if only_counts {
            return Reply::json(&Found::counted(finder.count()?));
        }
        let mut positions = Vec::new();
        let ended = finder.for_each(most, |found| {
            positions.extend_from_slice(found);
            Ok(())
        });
        let timed_out = match ended {
            Err(Error::Stopped) => true,
            ended => ended.map(|()| false)?,
        };
        let found = Found::new(&self.tables, &positions, finder.undecided())?;
        Reply::json(&TimedFind { found, timed_out })
    }

    pub fn drills(&mut self) -> Result<Reply> {
        let only: Option<Subspace> = self.query().parse("subspace")?;
        Reply::json(&Drills::searching(&self.tables, &self.job, |subspace| {
            only.is_none_or(|only| only == subspace)
        })?)
    }

    pub fn drill(&mut self) -> Result<Reply> {
        let subspace = self.query().required("subspace")?.parse()?;
        let plies = self.query().parse("plies")?;
        let goal = match &*self.query().required("goal")? {
            "win" => plies.map_or(Goal::Win, Goal::WinIn),
            "draw" => Goal::Hold,
            "puzzle" => Goal::Puzzle,
            other => {
                return Err(Error::input(format!(
                    "a goal is win, draw or puzzle, not {}",
                    quoted(other)
                )));
            }
        };
        let seed = self.query().parse("seed")?.unwrap_or(0);
        Reply::json(&Drill::find(&self.tables, subspace, goal, seed, &self.job)?)
    }
}
