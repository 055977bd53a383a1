//! Many probes at once, sorted by block.

use super::Tables;
use super::cache::BLOCK_BYTES;
use super::derive::Best;
use super::tables::Location;
use crate::game::{Position, Subspace, Value};
use crate::parallel::{self, for_each_sorted_run};
use crate::table::{Detail, Entry, OUTCOME_BLOCK, SPAN, Span};
use crate::{Job, Result};

/// The positions, and the entries for them, that are sorted and read together. That bounds a
/// batch's own memory to about 150 MB.
const ROUND: usize = 1 << 22;

/// One entry to read, for the position at `asker` or for one of its moves.
struct Read {
    subspace: Subspace,
    rank: u64,
    asker: u32,
    value: Option<Value>,
}

/// What a position is waiting for.
enum Pending {
    Direct(Option<Value>),
    Derived(Best, Detail),
    /// A search of its own, in a pack or under a ban.
    Search,
}

impl Pending {
    fn add(&mut self, value: Option<Value>) {
        match self {
            Self::Direct(answer) => *answer = value,
            Self::Derived(best, _) => best.add(value),
            Self::Search => {}
        }
    }
}

impl Tables {
    /// What the files say of many positions, with at most this detail.
    #[doc(hidden)]
    pub fn read_all(
        &self,
        positions: &[Position],
        most: Detail,
        job: &Job,
    ) -> Result<Vec<Option<Value>>> {
        let mut values = Vec::with_capacity(positions.len());
        while values.len() < positions.len() {
            self.answer_a_round(&positions[values.len()..], most, job, &mut values)?;
        }
        Ok(values)
    }

    /// Adds the values of as many of the first positions as a round holds.
    fn answer_a_round(
        &self,
        positions: &[Position],
        most: Detail,
        job: &Job,
        values: &mut Vec<Option<Value>>,
    ) -> Result<()> {
        let mut pending = Vec::new();
        let mut requests = Vec::new();
        for (asker, position) in (0..ROUND as u32).zip(positions) {
            job.go_on()?;
            pending.push(self.ask(position, most, asker, &mut requests)?);
            if requests.len() >= ROUND {
                break;
            }
        }
        let span = |request: &Read| (request.subspace, request.rank / SPAN as u64);
        for_each_sorted_run(
            &mut requests,
            |request| (request.subspace, request.rank),
            |a, b| span(a) == span(b),
            |scratch, run| {
                job.go_on()?;
                self.read(run, most, scratch)
            },
        )?;
        for request in requests {
            pending[request.asker as usize].add(request.value);
        }
        let searched =
            pending.iter().zip(positions).filter(|pair| matches!(pair.0, Pending::Search));
        let searched = Vec::from_iter(searched.map(|(_, position)| position));
        let search = |position: &&Position| {
            job.go_on()?;
            self.probe(position, most)
        };
        let mut searched = parallel::map(&searched, search)?.into_iter();
        for (pending, position) in pending.into_iter().zip(positions) {
            job.go_on()?;
            values.push(match pending {
                Pending::Direct(value) => value,
                Pending::Search => searched.next().flatten(),
                Pending::Derived(best, detail) => self.or_outcome(position, best.value(detail))?,
            });
        }
        Ok(())
    }

    /// Adds the requests that a position needs.
    fn ask(
        &self,
        position: &Position,
        most: Detail,
        asker: u32,
        requests: &mut Vec<Read>,
    ) -> Result<Pending> {
        let mut answer = Pending::Direct(None);
        let leaves = match self.locate(position, Subspace::of(position), most)? {
            Location::Derived(_, detail) => {
                answer = Pending::Derived(Best::default(), detail);
                self.game().moves(position).into_iter().map(|mv| position.play(mv)).collect()
            }
            Location::Absent | Location::Banned(_) => return Ok(Pending::Search),
            _ => vec![*position],
        };
        for leaf in leaves {
            match (self.locate(&leaf, Subspace::of(&leaf), most)?, self.index.rank(&leaf)) {
                (Location::Known(value), _) => answer.add(value),
                (Location::Absent, _) => answer.add(self.packed_value(&leaf, most)?),
                (Location::Stored(..), Some(rank)) => {
                    requests.push(Read { subspace: Subspace::of(&leaf), rank, asker, value: None });
                }
                _ => answer.add(None),
            }
        }
        Ok(answer)
    }

    /// Answers the sorted requests of one span.
    fn read(&self, requests: &mut [Read], most: Detail, span: &mut Span) -> Result<()> {
        let Some(open) = self.open.get(&self.index, requests[0].subspace)? else { return Ok(()) };
        let table = self.open.detailed(&self.index, open, most)?;
        // A few entries are quicker to read apart than with their whole span.
        if requests.len() < 8
            && let Some([outcomes, distances]) = table.small_blocks()
        {
            for request in requests {
                request.value = Some(Entry::read(outcomes, request.rank)?.value(distances)?);
            }
            return Ok(());
        }
        if table.stored(Detail::Distances) {
            span.read(table, (requests[0].rank / SPAN as u64) as usize, Detail::Distances)?;
            for request in requests {
                request.value = Some(span.value((request.rank % SPAN as u64) as usize));
            }
            return Ok(());
        }
        let block = |request: &Read| (request.rank / OUTCOME_BLOCK as u64) as usize;
        let mut bytes = [0; BLOCK_BYTES];
        for requests in requests.chunk_by_mut(|a, b| block(a) == block(b)) {
            table.outcomes.read_outcomes(block(&requests[0]), &mut bytes)?;
            for request in requests {
                let place = (request.rank % OUTCOME_BLOCK as u64) as usize;
                request.value = Some(Span::outcome_in(bytes[place / 4], place).into());
            }
        }
        Ok(())
    }
}
