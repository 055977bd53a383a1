//! Many probes at once, sorted by block.

use rayon::prelude::*;

use super::Tables;
use super::cache::BLOCK_BYTES;
use super::derive::Best;
use super::tables::Source;
use crate::Result;
use crate::game::{Outcome, Position, Value};
use crate::index::Subspace;
use crate::table::{Detail, OUTCOME_BLOCK, SPAN, Span};

/// One entry to read, for the position at `asker` or for one of its moves.
struct Request {
    subspace: Subspace,
    rank: u64,
    asker: u32,
    value: Option<Value>,
}

/// What a position is waiting for.
enum Answer {
    Direct(Option<Value>),
    Derived(Best, Detail),
}

impl Answer {
    fn add(&mut self, value: Option<Value>) {
        match self {
            Self::Direct(answer) => *answer = value,
            Self::Derived(best, _) => best.add(value),
        }
    }
}

impl Tables {
    /// Many outcomes, in parallel, decompressing no block twice.
    pub fn outcomes(&self, positions: &[Position]) -> Result<Vec<Option<Outcome>>> {
        let values = self.batch(positions, Detail::Outcomes)?;
        Ok(values.into_iter().map(|value| value.map(Value::outcome)).collect())
    }

    /// Many values, in parallel, decompressing no block twice.
    pub fn values(&self, positions: &[Position]) -> Result<Vec<Option<Value>>> {
        self.batch(positions, Detail::Distances)
    }

    fn batch(&self, positions: &[Position], most: Detail) -> Result<Vec<Option<Value>>> {
        let mut values = Vec::with_capacity(positions.len());
        for positions in positions.chunks(u32::MAX as usize) {
            let (mut answers, mut requests) = (Vec::with_capacity(positions.len()), Vec::new());
            for (asker, position) in (0..).zip(positions) {
                answers.push(self.ask(position, most, asker, &mut requests)?);
            }
            requests.par_sort_unstable_by_key(|request| (request.subspace, request.rank));
            let span = |request: &Request| (request.subspace, request.rank / SPAN as u64);
            let groups = requests.par_chunk_by_mut(|a, b| span(a) == span(b));
            groups.try_for_each_init(Span::default, |span, group| self.read(group, most, span))?;
            for request in requests {
                answers[request.asker as usize].add(request.value);
            }
            values.extend(answers.into_iter().map(|answer| match answer {
                Answer::Direct(value) => value,
                Answer::Derived(best, detail) => best.value(detail),
            }));
        }
        Ok(values)
    }

    /// Adds the requests that a position needs.
    fn ask(
        &self,
        position: &Position,
        most: Detail,
        asker: u32,
        requests: &mut Vec<Request>,
    ) -> Result<Answer> {
        let (mut answer, leaves) = match self.source(position, Subspace::of(position), most)? {
            Source::Derived(_, detail) => {
                let moves = self.game().moves(position);
                (
                    Answer::Derived(Best::default(), detail),
                    moves.into_iter().map(|mv| position.play(mv)).collect(),
                )
            }
            _ => (Answer::Direct(None), vec![*position]),
        };
        for leaf in leaves {
            match (self.source(&leaf, Subspace::of(&leaf), most)?, self.index.rank(&leaf)) {
                (Source::Known(value), _) => answer.add(value),
                (Source::Stored(..), Some(rank)) => {
                    requests.push(Request {
                        subspace: Subspace::of(&leaf),
                        rank,
                        asker,
                        value: None,
                    });
                }
                _ => answer.add(None),
            }
        }
        Ok(answer)
    }

    /// Answers the sorted requests of one span.
    fn read(&self, requests: &mut [Request], most: Detail, span: &mut Span) -> Result<()> {
        let Some(open) = self.shelf.get(&self.index, requests[0].subspace)? else { return Ok(()) };
        let table = self.shelf.detailed(&self.index, open, most)?;
        if table.stored(Detail::Distances) {
            span.read(table, (requests[0].rank / SPAN as u64) as usize, Detail::Distances)?;
            for request in requests {
                request.value = Some(span.value((request.rank % SPAN as u64) as usize));
            }
            return Ok(());
        }
        let block = |request: &Request| (request.rank / OUTCOME_BLOCK as u64) as usize;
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
