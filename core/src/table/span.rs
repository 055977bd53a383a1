//! The content of blocks.
//!
//! Outcomes take two bits each, the first in the low bits of a byte. Distances leave draws out and
//! take a byte each: the plies, halved and rounded down, since the outcome gives the parity. From
//! 255 up the byte is [`ESCAPE`], and the number follows in two bytes at the end of the block.

use std::ops::RangeInclusive;

use super::{Detail, ESCAPE, OUTCOME_BLOCK, SPAN, Table, TableFile, code};
use crate::Result;
use crate::game::{Outcome, Value};

pub(super) const MISFIT: &str = "does not go with its outcomes";
/// Entries from one count of decided entries to the next.
const STRIDE: usize = 256;

/// The uncompressed blocks of up to [`SPAN`] consecutive entries.
#[derive(Clone, Default)]
pub struct Span {
    pub outcomes: Vec<u8>,
    /// Empty if the distances were not read.
    pub distances: Vec<u8>,
    /// The number of decided entries before every [`STRIDE`] entries, and in all.
    decided: Vec<u16>,
}

/// The number of wins and losses in some packed outcomes. Each has one bit set.
#[inline]
pub fn count_decided(outcomes: &[u8]) -> usize {
    let (words, rest) = outcomes.as_chunks();
    let whole: u32 = words.iter().map(|&word| u64::from_le_bytes(word).count_ones()).sum();
    (whole + rest.iter().map(|byte| byte.count_ones()).sum::<u32>()) as usize
}

impl Span {
    /// The outcome at `place` in some packed outcomes, of which `byte` is the one that holds it.
    #[inline]
    pub fn outcome_in(byte: u8, place: usize) -> Outcome {
        [Outcome::Draw, Outcome::Win, Outcome::Loss, Outcome::Draw]
            [usize::from(byte >> (place % 4 * 2) & 3)]
    }

    /// Reads span `number` of a table that stores `detail`.
    pub fn read(&mut self, table: &Table, number: usize, detail: Detail) -> Result<()> {
        let blocks = number * (SPAN / OUTCOME_BLOCK)..table.outcomes.label().blocks();
        self.outcomes.resize(SPAN / 4, 0);
        let mut length = 0;
        for (block, out) in blocks.zip(self.outcomes.chunks_mut(OUTCOME_BLOCK / 4)) {
            table.outcomes.touch_block(block + 1);
            length += table.outcomes.read_outcomes(block, out)?;
        }
        self.outcomes.truncate(length);
        self.decided.clear();
        let (Some(file), Detail::Distances) = (&table.distances, detail) else {
            self.distances.clear();
            return Ok(());
        };
        let decided = self.count();
        let size = file.label().block_entries();
        let room = if longest(file) < ESCAPE.into() { decided } else { 3 * decided };
        self.distances.resize(room, 0);
        let mut length = 0;
        for (block, first) in
            (number * (SPAN / size)..).zip((0..4 * self.outcomes.len()).step_by(size))
        {
            if length != usize::from(self.decided[first / STRIDE]) {
                return Err(file.damaged(block - 1, MISFIT));
            }
            file.touch_block(block + 1);
            length += file.read_distances(block, &mut self.distances[length..])?;
        }
        self.distances.truncate(length);
        self.check(file, (4 * self.outcomes.len()).div_ceil(size) - 1 + number * (SPAN / size))
    }

    /// Reads only block `number` of a table's distances, with the outcomes that go with it. Where
    /// those are one block, they may be `known`.
    pub fn read_block(
        &mut self,
        table: &Table,
        number: usize,
        known: impl FnOnce() -> Option<[u8; OUTCOME_BLOCK / 4]>,
    ) -> Result<()> {
        let Some([_, file]) = table.small_blocks() else {
            return self.read(table, number, Detail::Distances);
        };
        self.outcomes.clear();
        self.outcomes.resize(OUTCOME_BLOCK / 4, 0);
        match known() {
            Some(outcomes) => self.outcomes.copy_from_slice(&outcomes),
            None => _ = table.outcomes.read_outcomes(number, &mut self.outcomes)?,
        }
        let decided = self.count();
        self.distances.resize(decided, 0);
        let length = file.read_distances(number, &mut self.distances)?;
        self.distances.truncate(length);
        self.check(file, number)
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.outcomes.len() + self.distances.len() + 2 * self.decided.len()
    }

    /// Counts the decided entries.
    fn count(&mut self) -> usize {
        let mut decided = 0;
        self.decided.clear();
        self.decided.reserve(self.outcomes.len() / (STRIDE / 4) + 2);
        self.decided.push(0);
        for outcomes in self.outcomes.chunks(STRIDE / 4) {
            decided += count_decided(outcomes);
            self.decided.push(decided as u16);
        }
        decided
    }

    /// Checks that there is a distance for each decided entry, which the header admits.
    fn check(&self, file: &TableFile, block: usize) -> Result<()> {
        let decided = self.decided.last().map_or(0, |&all| all.into());
        let longest = longest(file);
        let fits = self.distances.split_at_checked(decided).is_some_and(|(bytes, long)| {
            let most = bytes.iter().fold(0, |most, &byte| byte.max(most));
            let escapes = if most == ESCAPE { count_escapes(bytes) } else { 0 };
            usize::from(most) <= longest
                && long.len() == 2 * escapes
                && long
                    .as_chunks()
                    .0
                    .iter()
                    .all(|&two| usize::from(u16::from_le_bytes(two)) <= longest)
        });
        if fits { Ok(()) } else { Err(file.damaged(block, MISFIT)) }
    }

    /// The value of one entry of a span that has been read.
    pub fn value(&self, place: usize) -> Value {
        let byte = self.outcomes[place / 4];
        let outcome = Self::outcome_in(byte, place);
        if outcome == Outcome::Draw {
            return outcome.into();
        }
        let Some(&decided) = self.decided.last() else { return outcome.into() };
        let at = usize::from(self.decided[place / STRIDE])
            + count_decided(&self.outcomes[place / STRIDE * (STRIDE / 4)..place / 4])
            + (byte & ((1 << (place % 4 * 2)) - 1)).count_ones() as usize;
        let moves = match self.distances[at] {
            ESCAPE => {
                let long = usize::from(decided) + 2 * count_escapes(&self.distances[..at]);
                u16::from_le_bytes([self.distances[long], self.distances[long + 1]])
            }
            moves => moves.into(),
        };
        decided_value(outcome, moves)
    }

    /// Adds the places of the entries with this outcome, and with a distance in `plies` if that is
    /// given. The last byte of a table may add up to three draws past its end.
    pub fn places(
        &self,
        outcome: Outcome,
        plies: Option<&RangeInclusive<u16>>,
        out: &mut Vec<u16>,
    ) {
        const LOW_BITS: u64 = 0x5555_5555_5555_5555;
        let is_wanted = |value: Value| {
            plies.is_none_or(|plies| value.plies().is_some_and(|n| plies.contains(&n)))
        };
        let wanted: [bool; 256] =
            std::array::from_fn(|moves| is_wanted(decided_value(outcome, moves as u16)));
        let mut decided_before = 0;
        for (first, bytes) in (0..).step_by(32).zip(self.outcomes.chunks(8)) {
            let word = match bytes.first_chunk() {
                Some(&whole) => u64::from_le_bytes(whole),
                None => bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)),
            };
            let mut bits = LOW_BITS
                & match outcome {
                    Outcome::Win => word,
                    Outcome::Loss => word >> 1,
                    Outcome::Draw => !(word | word >> 1) & u64::MAX >> (64 - 8 * bytes.len()),
                };
            let count = word.count_ones() as usize;
            let mut candidates: &[u8] = &[];
            if plies.is_some() {
                candidates =
                    self.distances.get(decided_before..decided_before + count).unwrap_or_default();
                decided_before += count;
                if !candidates
                    .iter()
                    .fold(false, |any, &moves| any | wanted[usize::from(moves)] | (moves == ESCAPE))
                {
                    continue;
                }
            }
            while bits != 0 {
                let bit = bits.trailing_zeros();
                bits &= bits - 1;
                let place = first + bit as usize / 2;
                let keeps = plies.is_none()
                    || match candidates.get((word & !(u64::MAX << bit)).count_ones() as usize) {
                        Some(&ESCAPE) => is_wanted(self.value(place)),
                        moves => moves.is_some_and(|&moves| wanted[usize::from(moves)]),
                    };
                if keeps {
                    out.push(place as u16);
                }
            }
        }
    }

    /// The values of a span that has been read, in order. The last byte of a table may add up to
    /// three draws past its end.
    pub fn values(&self) -> impl Iterator<Item = Value> {
        let (short, long) = self.distances.split_at(self.decided.last().map_or(0, |&n| n.into()));
        let mut short = short.iter();
        let mut long = long.as_chunks().0.iter();
        (0..self.outcomes.len() * 4).map(move |place| {
            let outcome = Self::outcome_in(self.outcomes[place / 4], place);
            let moves = if outcome != Outcome::Draw {
                short.next().and_then(|&moves| match moves {
                    ESCAPE => long.next().map(|&two| u16::from_le_bytes(two)),
                    moves => Some(moves.into()),
                })
            } else {
                None
            };
            moves.map_or(outcome.into(), |moves| decided_value(outcome, moves))
        })
    }

    /// Makes this the span of `values`, ready to be written.
    pub fn fill(&mut self, values: impl Iterator<Item = Value>) {
        *self = Self::default();
        let mut long = Vec::new();
        for (place, value) in values.enumerate() {
            self.outcomes.resize(place / 4 + 1, 0);
            self.outcomes[place / 4] |= code(value.outcome()) << (place % 4 * 2);
            if let Some(moves) = value.plies().map(|plies| plies / 2) {
                self.distances.push(moves.min(ESCAPE.into()) as u8);
                if moves >= ESCAPE.into() {
                    long.extend(moves.to_le_bytes());
                }
            }
        }
        self.distances.append(&mut long);
    }
}

/// The greatest byte, or number after an escape, that a file's header admits.
pub(super) fn longest(file: &TableFile) -> usize {
    file.counts().len().saturating_sub(1) / 2
}

fn count_escapes(distances: &[u8]) -> usize {
    distances.iter().filter(|&&byte| byte == ESCAPE).count()
}

#[inline]
pub(super) fn decided_value(outcome: Outcome, moves: u16) -> Value {
    if outcome == Outcome::Win { Value::win(2 * moves + 1) } else { Value::loss(2 * moves) }
}
