//! Reading one entry of a table of format version 2, with no more work than that entry needs.

use super::codec::Extent;
use super::span::{MISFIT, decided_value, longest};
use super::{OUTCOME_BLOCK, Span, TableFile, count_decided};
use crate::Result;
use crate::game::{Outcome, Value};

/// An entry whose outcome has been read.
#[derive(Clone, Copy)]
pub struct Entry {
    pub outcome: Outcome,
    block: usize,
    /// The wins and losses before it in its block.
    decided_before: usize,
}

impl Entry {
    /// Decodes the entry's block of `outcomes` only as far as the entry.
    pub fn read(outcomes: &TableFile, rank: u64) -> Result<Self> {
        let block = (rank / OUTCOME_BLOCK as u64) as usize;
        let place = (rank % OUTCOME_BLOCK as u64) as usize;
        let mut bytes = [0; OUTCOME_BLOCK / 4];
        outcomes.decode_outcomes(block, &mut bytes[..=place / 4], Extent::Start)?;
        let outcome = Span::outcome_in(bytes[place / 4], place);
        bytes[place / 4] &= (1 << (place % 4 * 2)) - 1;
        Ok(Self { outcome, block, decided_before: count_decided(&bytes[..=place / 4]) })
    }

    pub fn value(self, distances: &TableFile) -> Result<Value> {
        if self.outcome == Outcome::Draw {
            return Ok(Value::DRAW);
        }
        let mut bytes = [0; OUTCOME_BLOCK];
        let length = distances.read_distances(self.block, &mut bytes)?;
        match bytes[..length].get(self.decided_before) {
            Some(&moves) if usize::from(moves) <= longest(distances) => {
                Ok(decided_value(self.outcome, moves.into()))
            }
            _ => Err(distances.damaged(self.block, MISFIT)),
        }
    }
}
