//! Questions about a whole subspace.

use std::collections::HashSet;
use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::RangeInclusive;

use super::Tables;
use crate::game::{Outcome, PointSet, Position, Subspace, Value, graph};
use crate::table::{Detail, SPAN, Span, Table};
use crate::{Error, Job, Result};

/// Counts over a subspace's arrangements, with no symmetry removed, for the side to move.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Arrangements won.
    pub wins: u64,
    /// Arrangements lost.
    pub losses: u64,
    /// Arrangements drawn.
    pub draws: u64,
    /// The longest win in plies. `None` if there is no win, or no distances.
    pub longest_win: Option<u16>,
    /// The longest loss in plies. `None` if there is no loss, or no distances.
    pub longest_loss: Option<u16>,
}

type Visit<'a> = &'a mut dyn FnMut(Position) -> Result<ControlFlow<()>>;

impl Tables {
    /// A subspace's counts, read from its header, or `None` if it has no table.
    pub fn stats(&self, subspace: Subspace) -> Result<Option<Stats>> {
        let Some(table) = self.table(subspace)? else {
            let counts = self.packed_counts(subspace)?;
            return Ok(counts.map(|[draws, wins, losses]| Stats {
                wins,
                losses,
                draws,
                ..Stats::default()
            }));
        };
        let longest = |parity: usize| {
            let mut counts = table.histogram()?.iter().enumerate();
            Some(counts.rfind(|&(plies, &count)| plies % 2 == parity && count > 0)?.0 as u16)
        };
        Ok(Some(Stats {
            wins: table.count(Outcome::Win),
            losses: table.count(Outcome::Loss),
            draws: table.count(Outcome::Draw),
            longest_win: longest(1),
            longest_loss: longest(0),
        }))
    }

    /// The number of arrangements at each distance: wins at odd plies, losses at even ones.
    /// `None` without distances.
    pub fn histogram(&self, subspace: Subspace) -> Result<Option<Vec<u64>>> {
        Ok(self.table(subspace)?.and_then(Table::histogram).map(<[u64]>::to_vec))
    }

    /// Up to `most` positions of a subspace, distinct under symmetry, that have this value in the
    /// files. A value without a distance stands for every distance. A rare value takes a scan.
    #[doc(hidden)]
    pub fn find(&self, subspace: Subspace, value: Value, most: usize) -> Result<Vec<Position>> {
        self.find_while(subspace, value, most, &Job::new())
    }

    pub(crate) fn find_while(
        &self,
        subspace: Subspace,
        value: Value,
        most: usize,
        job: &Job,
    ) -> Result<Vec<Position>> {
        let mut found = Vec::new();
        let mut seen = HashSet::new();
        if most > 0 {
            let _ = self.scan(subspace, value, job, &mut |position| {
                if seen.insert(self.index.rank(&position)) {
                    found.push(position);
                }
                Ok(if found.len() == most { Break(()) } else { Continue(()) })
            })?;
        }
        Ok(found)
    }

    /// The number of stretches in which a subspace is scanned.
    pub(crate) fn spans(&self, subspace: Subspace) -> usize {
        self.index.len(subspace).div_ceil(SPAN as u64) as usize
    }

    /// Whether a scan at this detail must work out each value from those of its moves.
    pub(crate) fn derives(&self, subspace: Subspace, detail: Detail) -> Result<bool> {
        Ok(self.table(subspace)?.is_none_or(|table| !table.stored(detail)))
    }

    /// The ranks in one stretch that have one of these outcomes, and a distance in `plies` if that
    /// is given.
    pub(crate) fn ranks_in_span(
        &self,
        subspace: Subspace,
        number: usize,
        outcomes: &[Outcome],
        plies: Option<&RangeInclusive<u16>>,
        job: &Job,
    ) -> Result<Vec<u64>> {
        let first = (number * SPAN) as u64;
        let ranks = first..self.index.len(subspace).min(first + SPAN as u64);
        let detail = if plies.is_some() { Detail::Distances } else { Detail::Outcomes };
        if let Some(table) = self.table(subspace)?.filter(|table| table.stored(detail)) {
            let mut span = Span::default();
            span.read(table, number, detail)?;
            let mut places = Vec::new();
            for &outcome in outcomes {
                span.places(outcome, plies, &mut places);
            }
            if outcomes.len() > 1 {
                places.sort_unstable();
            }
            let mut found: Vec<u64> =
                places.into_iter().map(|place| first + u64::from(place)).collect();
            found.truncate(found.partition_point(|rank| ranks.contains(rank)));
            return Ok(found);
        }
        let mut found = Vec::new();
        for (rank, position) in
            ranks.filter_map(|rank| Some((rank, self.index.unrank(subspace, rank)?)))
        {
            job.go_on()?;
            let unknown = || self.missing("the search", [position]);
            if !outcomes.contains(&self.read_outcome(&position)?.ok_or_else(unknown)?) {
                continue;
            }
            let undated = || {
                Error::Missing(format!("the moves of {subspace} lead to tables with no distances"))
            };
            let is_wanted = match plies {
                Some(plies) => plies.contains(
                    &self.read_value(&position)?.and_then(Value::plies).ok_or_else(undated)?,
                ),
                None => true,
            };
            if is_wanted {
                found.push(rank);
            }
        }
        Ok(found)
    }

    /// Visits every position with the wanted value, some perhaps more than once.
    fn scan(
        &self,
        subspace: Subspace,
        wanted: Value,
        job: &Job,
        visit: Visit,
    ) -> Result<ControlFlow<()>> {
        if wanted.plies().is_none() && self.is_packed(subspace)? {
            return self.scan_derived(subspace, wanted, job, visit);
        }
        let Some(table) = self.table(subspace)? else { return Ok(Continue(())) };
        let (detail, count) = match wanted.plies() {
            None => (Detail::Outcomes, Some(table.count(wanted.outcome()))),
            Some(plies) => (
                Detail::Distances,
                table.histogram().and_then(|h| h.get(usize::from(plies)).copied()),
            ),
        };
        if count.unwrap_or(0) == 0 {
            return Ok(Continue(()));
        }
        if !table.stored(detail) {
            return self.scan_derived(subspace, wanted, job, visit);
        }
        let plies = wanted.plies().map(|plies| plies..=plies);
        for span in 0..self.spans(subspace) {
            job.go_on()?;
            let ranks =
                self.ranks_in_span(subspace, span, &[wanted.outcome()], plies.as_ref(), job)?;
            for position in ranks.into_iter().filter_map(|rank| self.index.unrank(subspace, rank)) {
                if visit(position)?.is_break() {
                    return Ok(Break(()));
                }
            }
        }
        Ok(Continue(()))
    }

    fn scan_derived(
        &self,
        subspace: Subspace,
        wanted: Value,
        job: &Job,
        visit: Visit,
    ) -> Result<ControlFlow<()>> {
        let mut try_one = |position: Position| {
            job.go_on()?;
            let value = match wanted.plies() {
                Some(_) => self.read_value(&position)?,
                None => self.read_outcome(&position)?.map(Value::from),
            };
            if value == Some(wanted) { visit(position) } else { Ok(Continue(())) }
        };
        let after = match wanted.plies() {
            Some(plies @ 2..) if wanted.outcome() == Outcome::Win => Value::loss(plies - 1),
            Some(plies @ 2..) => Value::win(plies - 1),
            _ => {
                let all = (0..).map_while(|rank| self.index.unrank(subspace, rank));
                return until_break(all, &mut try_one);
            }
        };
        // The best move leads to a stored position one ply nearer the end: take that move back.
        let game = self.game();
        for exit in graph::exits(game, subspace).into_iter().rev() {
            let taken = exit.captures;
            let flow = self.scan(exit.after(taken), after, job, &mut |position| {
                let mut victims = vec![position.mover()];
                for _ in 0..taken {
                    let restore =
                        |&men: &PointSet| (game.empty(&position) - men).map(move |man| men | man);
                    victims = victims.iter().flat_map(restore).collect();
                }
                let before =
                    |placed| victims.iter().map(move |&men| [position.other() - placed, men]);
                until_break(
                    position.other().flat_map(before).map(|men| subspace.position(game, men)),
                    &mut try_one,
                )
            })?;
            if flow.is_break() {
                return Ok(flow);
            }
        }
        Ok(Continue(()))
    }
}

fn until_break(positions: impl Iterator<Item = Position>, visit: Visit) -> Result<ControlFlow<()>> {
    for position in positions {
        if visit(position)?.is_break() {
            return Ok(Break(()));
        }
    }
    Ok(Continue(()))
}
