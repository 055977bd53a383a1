//! Scanning a table for the positions that pass a filter.

use std::collections::HashSet;
use std::fmt;
use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use rand::seq::SliceRandom;

use super::scan::Scan;
use super::{Filter, Pattern, puzzle};
use crate::engine::random::generator;
use crate::probe::{Detail, Resolver};
use crate::table::SPAN;
use crate::{Error, Job, Outcome, Position, Result, Subspace, Tables, parallel};

/// The most spans that are scanned together. Their matches wait in memory.
const ROUND: usize = 32;
/// So few arrangements of a derived table are found from their moves' tables, and not by a scan.
const RARE: u64 = 100_000;

/// A search of one table. It gives one position for each class under the board's symmetries, and
/// the same ones on any number of threads.
///
/// ```
/// use morris_tb_core::study::{Filter, Finder};
/// use morris_tb_core::{Game, Subspace, Tables, Value};
///
/// let tables = Tables::embedded(&Game::standard());
/// let mut filter = Filter::new(Subspace::new(3, 3, 0, 0));
/// filter.plies = Some(5..=5);
/// filter.unique = true;
/// let puzzles = Finder::new(&tables, filter)?.with_seed(1).take(3)?;
/// assert_eq!(tables.value(&puzzles[2])?, Some(Value::win(5)));
/// # Ok::<(), morris_tb_core::Error>(())
/// ```
pub struct Finder<'a> {
    tables: &'a Tables,
    job: Job,
    filter: Filter,
    scan: Scan,
    /// By symmetry: see [`Pattern::origins`].
    patterns: Vec<Pattern>,
    subspaces: HashSet<Subspace>,
    /// The sorted ranks that the scan would give, where they are known without it.
    listed: OnceLock<Option<Vec<u64>>>,
    undecided: AtomicU64,
    /// The candidates that have been tried. A thousand entries that are scanned count as one.
    tries: AtomicU64,
    most_tries: u64,
    /// Whether each outcome takes a search, and so is looked at last.
    is_packed: bool,
    seed: Option<u64>,
}

impl<'a> Finder<'a> {
    /// A subspace that lacks a table that the filter needs, or that the pattern cannot fit, is
    /// [`Error::Input`].
    pub fn new(tables: &'a Tables, filter: Filter) -> Result<Self> {
        let game = tables.game();
        let subspace = filter.subspace;
        let subspaces: HashSet<_> = Subspace::all(game).into_iter().collect();
        let detail_of = |subspace| {
            let under_limit = tables.covers(subspace)?.then_some(Detail::Outcomes);
            Ok::<_, Error>(tables.detail(subspace)?.or(under_limit))
        };
        let require = |subspace, detail| match detail_of(subspace)? {
            Some(there) if there >= detail => Ok(()),
            Some(_) => Err(Error::input(format!("the table {subspace} has no distances"))),
            None if subspaces.contains(&subspace) => {
                let command = tables.build_command(game);
                Err(Error::input(format!("there is no table {subspace}; `{command}` makes it")))
            }
            None => {
                Err(Error::input(format!("there is no table {subspace}, as play never reaches it")))
            }
        };
        let needs_distances = filter.plies.is_some() || filter.unique;
        require(subspace, if needs_distances { Detail::Distances } else { Detail::Outcomes })?;
        if filter.zugzwang {
            require(subspace.turned(), Detail::Outcomes)?;
        }
        if let Some(pattern) = &filter.pattern {
            pattern.check_fits(game, subspace)?;
        }
        let scan = Scan::new(tables, &filter)?;
        Ok(Self {
            tables,
            job: Job::new(),
            patterns: filter.pattern.map(|pattern| pattern.origins(game)).unwrap_or_default(),
            subspaces,
            listed: OnceLock::new(),
            undecided: AtomicU64::new(0),
            tries: AtomicU64::new(0),
            most_tries: u64::MAX,
            is_packed: scan.files(tables).is_packed(subspace)?,
            seed: None,
            scan,
            filter,
        })
    }

    /// Gives the positions in a random order, from all over the table, and not in the table's own.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Lets a job stop the search, and follow the entries that it has scanned.
    #[must_use]
    pub fn with_job(self, job: &Job) -> Self {
        job.begin(self.tables.index().len(self.filter.subspace), "positions");
        Self { job: job.clone(), ..self }
    }

    /// How many positions have been left out so far because nothing at hand tells whether they pass
    /// under the move limit.
    pub fn undecided(&self) -> u64 {
        self.undecided.load(Relaxed)
    }

    /// The number of positions that pass. If any is [undecided](Self::undecided), that is an error.
    pub fn count(&self) -> Result<u64> {
        self.list()?;
        let Filter { subspace, pattern, zugzwang, unique, only_move, .. } = self.filter;
        let by_value = pattern.is_none()
            && !(zugzwang || unique || only_move || self.is_packed)
            && !self.scan.is_doubted
            && self.index_has_all_symmetries();
        let count = |span| {
            let count = if by_value {
                self.ranks(span)?.len()
            } else {
                self.matches(span, usize::MAX)?.len()
            };
            Ok(count as u64)
        };
        let counts = parallel::map(0..self.tables.spans(subspace), count)?;
        if self.undecided() > 0 {
            return Err(self.tables.missing("the count", []));
        }
        Ok(counts.into_iter().sum())
    }

    /// Up to `most` positions.
    pub fn take(&self, most: usize) -> Result<Vec<Position>> {
        let mut found = Vec::new();
        self.for_each(most, |some| {
            found.extend_from_slice(some);
            Ok::<_, Error>(())
        })?;
        Ok(found)
    }

    /// Passes on up to `most` positions, a few at a time as they are found.
    pub fn for_each<E: From<Error>>(
        &self,
        mut most: usize,
        mut visit: impl FnMut(&[Position]) -> Result<(), E>,
    ) -> Result<(), E> {
        self.list()?;
        let mut spans = Vec::from_iter(0..self.tables.spans(self.filter.subspace));
        // A random choice takes one position from each span before it takes a second from any.
        let mut passes = vec![(0, usize::MAX)];
        if let Some(seed) = self.seed {
            spans.shuffle(&mut generator(seed, u64::MAX));
            passes = vec![(0, 1), (1, usize::MAX)];
        }
        for (skip, take) in passes {
            let mut fruitful = Vec::new();
            let mut rest = &spans[..];
            // Rounds start small, as the first few spans may be enough.
            let mut size = 2;
            while most > 0 && !rest.is_empty() {
                let (round, later) = rest.split_at(size.min(rest.len()));
                rest = later;
                size = (2 * size).min(ROUND);
                let wanted = skip + take.min(most).min(SPAN);
                let matches = parallel::map(round, |&span| self.matches(span, wanted))?;
                for (&span, found) in round.iter().zip(matches) {
                    if !found.is_empty() {
                        fruitful.push(span);
                    }
                    let fresh = found
                        .get(skip..found.len().min(skip.saturating_add(most)))
                        .unwrap_or_default();
                    most -= fresh.len();
                    visit(fresh)?;
                }
            }
            spans = fruitful;
        }
        Ok(())
    }

    /// Ends the search with [`Error::Stopped`] once it has tried so many candidates.
    pub(crate) fn with_most_tries(self, most_tries: u64) -> Self {
        Self { most_tries, ..self }
    }

    fn try_more(&self, tries: u64) -> Result<()> {
        if self.tries.fetch_add(tries, Relaxed) >= self.most_tries {
            return Err(Error::Stopped);
        }
        self.job.go_on()
    }

    fn resolver(&self) -> Resolver<'_> {
        Resolver::new(self.tables).with_job(&self.job)
    }

    fn list(&self) -> Result<()> {
        if self.listed.get().is_none() {
            let _ = self.listed.set(self.list_if_rare()?);
        }
        Ok(())
    }

    /// The headers' counts can show that there is nothing to scan for, or little.
    fn list_if_rare(&self) -> Result<Option<Vec<u64>>> {
        let subspace = self.filter.subspace;
        let Some(plies) = &self.scan.plies else { return Ok(None) };
        let histogram = (0..).zip(self.tables.histogram(subspace)?.unwrap_or_default());
        let outcome = |plies: u16| if plies % 2 == 1 { Outcome::Win } else { Outcome::Loss };
        let wanted: Vec<_> = histogram
            .filter(|&(n, count)| {
                count > 0 && plies.contains(&n) && self.scan.outcomes.contains(&outcome(n))
            })
            .collect();
        let count: u64 = wanted.iter().map(|(_, count)| count).sum();
        if count > RARE || (count > 0 && !self.tables.derives(subspace, Detail::Distances)?) {
            return Ok(None);
        }
        let mut ranks = Vec::new();
        for (plies, _) in wanted {
            let found = self.tables.find_while(
                subspace,
                outcome(plies).in_plies(plies),
                usize::MAX,
                &self.job,
            )?;
            if found.is_empty() {
                // The tables of its moves are missing, which a scan will report.
                return Ok(None);
            }
            ranks.extend(found.iter().filter_map(|position| self.tables.index().rank(position)));
        }
        ranks.sort_unstable();
        Ok(Some(ranks))
    }

    /// The entries of a span that have the wanted value; in a pack, all.
    fn ranks(&self, span: usize) -> Result<Vec<u64>> {
        let subspace = &self.filter.subspace;
        let Scan { outcomes, plies, .. } = &self.scan;
        let files = self.scan.files(self.tables);
        let entries = self.tables.index().len(*subspace);
        let start = entries.min((span * SPAN) as u64);
        let end = entries.min(((span + 1) * SPAN) as u64);
        self.try_more(1 + (end - start) / 1000)?;
        self.job.advance(end - start);
        match self.listed.get().and_then(Option::as_ref) {
            Some(ranks) => {
                let first = ranks.partition_point(|&rank| rank < start);
                let past_last = ranks.partition_point(|&rank| rank < end);
                Ok(ranks[first..past_last].to_vec())
            }
            None if self.is_packed => Ok((start..end).collect()),
            None => files.ranks_in_span(*subspace, span, outcomes, plies.as_ref(), &self.job),
        }
    }

    fn matches(&self, span: usize, most: usize) -> Result<Vec<Position>> {
        let mut ranks = self.ranks(span)?;
        if let Some(seed) = self.seed {
            ranks.shuffle(&mut generator(seed, span as u64));
        }
        let mut found = Vec::new();
        for rank in ranks {
            let Some(position) = self.tables.index().unrank(self.filter.subspace, rank) else {
                continue;
            };
            let Some(image) = self.matching_image(&position) else { continue };
            if self.stands_for_its_class(&position, rank) && self.passes(&position)? {
                found.push(image);
                if found.len() == most {
                    break;
                }
            }
        }
        Ok(found)
    }

    fn matching_image(&self, position: &Position) -> Option<Position> {
        if self.patterns.is_empty() {
            return Some(*position);
        }
        let symmetry = self.patterns.iter().position(|pattern| pattern.matches(position))?;
        Some(position.image(&self.tables.game().board().symmetries()[symmetry]))
    }

    fn index_has_all_symmetries(&self) -> bool {
        self.tables.index().group.order() == self.tables.game().board().symmetries().len()
    }

    /// Where the index has several entries for a class, the first stands for it.
    fn stands_for_its_class(&self, position: &Position, rank: u64) -> bool {
        let mut images =
            self.tables.game().board().symmetries().iter().map(|symmetry| position.image(symmetry));
        self.index_has_all_symmetries()
            || images.all(|image| self.tables.index().rank(&image) >= Some(rank))
    }

    fn passes(&self, position: &Position) -> Result<bool> {
        let Self { tables, filter, .. } = self;
        if self.is_packed || filter.unique || filter.only_move {
            self.try_more(1)?;
        }
        if self.is_packed {
            let unknown = || tables.missing("the search", [*position]);
            if !self.scan.outcomes.contains(&tables.outcome(position)?.ok_or_else(unknown)?) {
                return Ok(false);
            }
        }
        if self.scan.is_doubted && !self.has_wanted_value(position)? {
            return Ok(false);
        }
        if filter.zugzwang {
            let passed = position.passed();
            let outcome = tables.outcome(&passed)?;
            if outcome.is_none() && tables.read_outcome(&passed)?.is_none() {
                return Err(tables.missing("the search", [passed]));
            }
            if !self.decide(outcome.map(|outcome| outcome == Outcome::Loss)) {
                return Ok(false);
            }
        }
        if filter.unique
            && !(puzzle::has_unique_win(tables, position)?
                && puzzle::has_previous_move(tables.game(), &self.subspaces, position))
        {
            return Ok(false);
        }
        Ok(!filter.only_move || puzzle::has_one_saving_move(&self.resolver(), position)?)
    }

    /// Whether an entry's value under the move limit is the one that the filter asks for.
    fn has_wanted_value(&self, position: &Position) -> Result<bool> {
        let verdict = self.resolver().verdict(&self.tables.fresh_state(position))?;
        let Some(value) = verdict.value else { return Ok(self.decide(None)) };
        if !self.filter.outcomes().contains(&value.outcome()) {
            return Ok(false);
        }
        if self.filter.plies.is_none() && !self.filter.unique {
            return Ok(true);
        }
        let is_wanted = |plies: u16| {
            self.filter.plies.as_ref().is_none_or(|wanted| wanted.contains(&plies))
                && (!self.filter.unique || verdict.unlimited == Some(value))
        };
        Ok(self.decide(value.plies().map(is_wanted)))
    }

    /// Whether a position passes a test. One for which that is unknown does not, and is counted.
    fn decide(&self, passes: Option<bool>) -> bool {
        if passes.is_none() {
            self.undecided.fetch_add(1, Relaxed);
        }
        passes == Some(true)
    }
}

impl fmt::Debug for Finder<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Finder").field("filter", &self.filter).finish_non_exhaustive()
    }
}
