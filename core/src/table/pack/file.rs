//! The stored outcomes of one subspace.
//!
//! The model puts the three outcomes in order, and at most two questions then settle an entry: "is it
//! not the first?" and "is it not the second?". Most answers are no, and cost nothing. Say the odds
//! against a yes are 20 to 1. A yes is then written as 4 bits in a filter, which 1 no in 16 passes by
//! chance. Each entry that passes has its true answer as one more bit, its correction.

use std::cmp::Reverse;
use std::ops::Range;

use super::frame::take;
use super::model::{Layers, SCORE_ONE, Windows};
use super::{Frame, ribbon};
use crate::cpu::Cpu;
use crate::table::Span;
use crate::table::index::{Index, Men, Parities};
use crate::table::source::Source;
use crate::{Error, Outcome, Result, Subspace};

/// The entries that share a filter and its corrections.
pub const SHARD: u64 = 1 << 18;
const MOST_FILTER_BITS: i32 = 24;

pub fn file_name(subspace: Subspace) -> String {
    format!("{subspace}.pack")
}

/// Whether an entry's outcome is not `guess`.
#[derive(Clone, Copy)]
pub struct Question {
    /// The code of an outcome.
    pub guess: u8,
    filter_bits: u8,
    /// Its key among the corrections. Those of its filter bits follow.
    pub key: u32,
}

impl Question {
    /// An entry's two questions, and the code that is left after a yes to both.
    #[inline(always)]
    pub fn both(scores: [i32; 3], rank: u64) -> ([Self; 2], u8) {
        let [a, b, c] = [0, 1, 2].map(|code| (Reverse(i64::from(scores[usize::from(code)])), code));
        let [(Reverse(high), first), (Reverse(low), third)] = [a.min(b).min(c), a.max(b).max(c)];
        let second = 3 - first - third;
        let middle = i64::from(scores[usize::from(second)]);
        // The third outcome adds to the odds of the second, and doubles them if it is as likely.
        let one = i64::from(SCORE_ONE);
        let added = (one - (middle - low) / 4).max(0);
        let question = |number: u32, guess, margin: i64| Self {
            guess,
            filter_bits: (margin / one).clamp(0, MOST_FILTER_BITS.into()) as u8,
            key: ((rank % SHARD) as u32) << 6 | number << 5,
        };
        ([question(0, first, high - middle - added), question(1, second, middle - low)], third)
    }

    #[inline(always)]
    pub fn filter_keys(self) -> Range<u32> {
        self.key..self.key + u32::from(self.filter_bits)
    }

    #[inline(always)]
    pub fn passes(self, filter: &[u8]) -> bool {
        for key in self.filter_keys() {
            if !ribbon::answer(filter, key) {
                return false;
            }
        }
        true
    }
}

pub struct PackFile {
    frame: Frame,
    layers: Layers,
    /// Where the model's rows are in the body.
    rows: Range<usize>,
    /// Where each shard's filter and corrections begin, and where the last end.
    bounds: Vec<usize>,
}

impl PackFile {
    /// The body of a file. `ribbons` has each shard's filter and corrections.
    pub fn body(
        subspace: Subspace,
        stored: Parities,
        layers: &Layers,
        rows: &[u8],
        ribbons: &[[Vec<u8>; 2]],
    ) -> Vec<u8> {
        let ribbons = ribbons.as_flattened();
        let mut bytes = subspace.to_bytes().to_vec();
        bytes.push(stored.0);
        layers.write(&mut bytes);
        bytes.extend(rows);
        bytes.extend(ribbons.iter().flat_map(|ribbon| (ribbon.len() as u32).to_le_bytes()));
        bytes.extend(ribbons.concat());
        bytes
    }

    /// Opens the file that holds these positions, if the source has it, and checks all of it.
    pub fn open(
        source: &dyn Source,
        rule_set: &str,
        index: &Index,
        windows: &Windows,
        subspace: Subspace,
        stored: Parities,
    ) -> Result<Option<Self>> {
        let name = format!("{rule_set}/{}", file_name(subspace));
        let Some(frame) = Frame::open(source, &name, index.game().identity())? else {
            return Ok(None);
        };
        let label = [&subspace.to_bytes()[..], &[stored.0]].concat();
        let shards = index.len(subspace).div_ceil(SHARD) as usize;
        let wrong = || Error::corrupt(&source.path(&name), "it does not belong to this pack");
        Self::parse(frame, &label, windows, shards).ok_or_else(wrong).map(Some)
    }

    fn parse(frame: Frame, label: &[u8], windows: &Windows, shards: usize) -> Option<Self> {
        let body = frame.body();
        let mut rest = body.strip_prefix(label)?;
        let layers = Layers::parse(&mut rest)?;
        let first_row = body.len() - rest.len();
        let rows = first_row..first_row + layers.row_bytes(windows);
        let mut lengths = body.get(rows.end..)?;
        let mut end = rows.end.checked_add(shards.checked_mul(8)?)?;
        let mut bounds = vec![end];
        for _ in 0..2 * shards {
            end = end.checked_add(u32::from_le_bytes(take(&mut lengths)?) as usize)?;
            bounds.push(end);
        }
        (end == body.len()).then_some(Self { frame, layers, rows, bounds })
    }

    pub fn size(&self) -> u64 {
        self.frame.size()
    }

    /// All that it holds, for a hash.
    pub fn as_bytes(&self) -> &[u8] {
        self.frame.body()
    }

    /// The outcome of an entry that it holds. `men` are the entry's own, and no image of them.
    pub fn outcome(&self, cpu: Cpu, windows: &Windows, rank: u64, men: Men) -> Outcome {
        let body = self.frame.body();
        let bounds = &self.bounds[2 * (rank / SHARD) as usize..][..3];
        let filter = &body[bounds[0]..bounds[1]];
        let corrections = &body[bounds[1]..bounds[2]];
        let code = cpu.run_wide(
            #[inline(always)]
            || {
                let scores = self.layers.scores(&body[self.rows.clone()], windows, men);
                let (questions, last) = Question::both(scores, rank);
                for question in questions {
                    if !(question.passes(filter) && ribbon::answer(corrections, question.key)) {
                        return question.guess;
                    }
                }
                last
            },
        );
        Span::outcome_in(code, 0)
    }
}
