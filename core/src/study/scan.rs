//! Which entries a search of the tables has to read, given its filter and the move limit.

use std::ops::RangeInclusive;

use super::Filter;
use crate::probe::LimitTables;
use crate::{Error, Outcome, Result, Tables};

/// The entries that are read from the files.
pub(super) struct Scan {
    /// If given, these are read instead of the ordinary tables.
    pub limited: Option<LimitTables>,
    pub outcomes: Vec<Outcome>,
    pub plies: Option<RangeInclusive<u16>>,
    /// Whether a move limit may change what is read, so that each entry needs a verdict.
    pub is_doubted: bool,
}

impl Scan {
    pub fn new(tables: &Tables, filter: &Filter) -> Result<Self> {
        let rules = tables.game().rules();
        let mut scan = Self {
            limited: None,
            outcomes: filter.outcomes(),
            plies: filter.plies.clone(),
            is_doubted: false,
        };
        let Some([_, least_limit]) = rules.move_limits() else { return Ok(scan) };
        let longest =
            tables.histogram(filter.subspace)?.map(|counts| counts.iter().rposition(|&n| n > 0));
        let longest_wanted = filter.plies.as_ref().map(|plies| Some(usize::from(*plies.end())));
        let fits = |longest| longest <= Some(usize::from(least_limit));
        if longest.is_some_and(fits) || longest_wanted.is_some_and(fits) {
            return Ok(scan);
        }
        if let Some(limited) = tables.limited(rules)
            && filter.plies.is_none()
            && !filter.unique
            && limited.stats(filter.subspace)?.is_some()
        {
            return Ok(Self { limited: Some(limited), ..scan });
        }
        if longest.is_none() {
            let command = tables.build_command(tables.game());
            return Err(Error::input(format!(
                "under a move limit, {} needs its limit table; `{command}` makes it",
                filter.subspace
            )));
        }
        // The limit may draw a long win, or make it longer.
        if scan.outcomes.contains(&Outcome::Draw) {
            scan.outcomes = vec![Outcome::Win, Outcome::Draw, Outcome::Loss];
        }
        scan.plies = scan.plies.map(|plies| least_limit.min(*plies.start())..=*plies.end());
        Ok(Self { is_doubted: true, ..scan })
    }

    /// The files that it reads.
    pub fn files<'a>(&'a self, tables: &'a Tables) -> &'a Tables {
        self.limited.as_ref().map_or(tables, LimitTables::files)
    }
}
