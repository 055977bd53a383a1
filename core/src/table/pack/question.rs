//! Questions about an entry, whose answer is nearly always no.
//!
//! A no costs nothing. Say the odds against a yes are 20 to 1. A yes is then written as 4 bits in a
//! filter, which 1 no in 16 passes by chance. Each entry that passes has its true answer as one more
//! bit, its correction.

use std::cmp::Reverse;
use std::ops::Range;

use super::model::SCORE_ONE;
use super::{Ribbons, ribbon};

pub const MOST_FILTER_BITS: u8 = 24;

#[derive(Clone, Copy)]
pub struct Question {
    filter_bits: u8,
    /// Its key among the corrections. Those of its filter bits follow.
    pub key: u64,
}

impl Question {
    /// An entry has 64 keys, and `number` says which half of them the question takes.
    #[inline(always)]
    pub(super) fn new(rank: u64, number: u64, filter_bits: u8) -> Self {
        Self { filter_bits, key: rank << 6 | number << 5 }
    }

    /// The codes of the outcomes, the likeliest first, and the two questions that settle an entry:
    /// "is it not the first?" and "is it not the second?".
    #[inline(always)]
    pub fn of_outcome(scores: [i32; 3], rank: u64) -> ([u8; 3], [Self; 2]) {
        let [a, b, c] = [0, 1, 2].map(|code| (Reverse(i64::from(scores[usize::from(code)])), code));
        let [(Reverse(high), first), (Reverse(low), third)] = [a.min(b).min(c), a.max(b).max(c)];
        let second = 3 - first - third;
        let middle = i64::from(scores[usize::from(second)]);
        // The third outcome adds to the odds of the second, and doubles them if it is as likely.
        let one = i64::from(SCORE_ONE);
        let added = (one - (middle - low) / 4).max(0);
        let question = |number, margin: i64| {
            Self::new(rank, number, (margin / one).clamp(0, MOST_FILTER_BITS.into()) as u8)
        };
        ([first, second, third], [question(0, high - middle - added), question(1, middle - low)])
    }

    #[inline(always)]
    pub fn filter_keys(self) -> Range<u64> {
        self.key..self.key + u64::from(self.filter_bits)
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

    #[inline(always)]
    pub(super) fn is_yes(self, ribbons: Ribbons<&[u8]>) -> bool {
        self.passes(ribbons.filter) && ribbon::answer(ribbons.corrections, self.key)
    }
}
