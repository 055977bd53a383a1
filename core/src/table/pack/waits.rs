//! How a file holds the waits of its wins and losses.
//!
//! Most waits are *short*, and a search finds those. So each decided entry is asked "is your wait
//! long?". Long waits lie near draws, where the model is unsure of the outcome, so the model's
//! confidence gives the odds. After a yes, further corrections spell out the wait in a prefix code.

use super::frame::take;
use super::model::SCORE_ONE;
use super::{MOST_FILTER_BITS, Question, Ribbons, ribbon};
use crate::Outcome;
use crate::table::code;

/// No file that this program writes counts a longer wait as short.
pub const MOST_SHORT: u16 = 12;
/// The degrees of the model's confidence.
pub const CONFIDENCES: usize = 32;
/// The degree at which the model finds another outcome as likely as the true one.
const EVEN_ODDS: i64 = 4;
/// Marks a branch of a tree that is a wait.
pub const LEAF: u16 = 1 << 15;

#[derive(Clone, Debug, Default)]
pub struct WaitCode {
    /// The longest wait that is short.
    pub short: u16,
    pub wins: LongWaitCode,
    pub losses: LongWaitCode,
}

#[derive(Clone, Debug, Default)]
pub struct LongWaitCode {
    /// Those of the question, by confidence.
    pub filter_bits: [u8; CONFIDENCES],
    /// The branches of the prefix code, the root first. Each is a wait plus [`LEAF`], or else the
    /// place of the branch for a 0, which that for a 1 follows. It is empty if no wait is long.
    ///
    /// In `[1, LEAF + 13, 3, LEAF + 15, LEAF + 17]`, 0 is a wait of 13, 10 is 15, and 11 is 17.
    pub tree: Vec<u16>,
}

impl WaitCode {
    /// That of a win or a loss.
    #[inline(always)]
    pub fn long(&self, outcome: Outcome) -> &LongWaitCode {
        if outcome == Outcome::Win { &self.wins } else { &self.losses }
    }

    /// How sure the model is of an entry's true outcome.
    #[inline(always)]
    pub fn confidence(scores: [i32; 3], outcome: Outcome) -> usize {
        let score = |outcome| i64::from(scores[usize::from(code(outcome))]);
        let margin = score(outcome) - score(Outcome::Draw).max(score(-outcome));
        (margin.div_euclid(SCORE_ONE.into()) + EVEN_ODDS).clamp(0, CONFIDENCES as i64 - 1) as usize
    }

    pub(super) fn write(&self, bytes: &mut Vec<u8>) {
        bytes.extend(self.short.to_le_bytes());
        for long in [&self.wins, &self.losses] {
            bytes.extend((long.tree.len() as u16).to_le_bytes());
            if !long.tree.is_empty() {
                bytes.extend(long.tree.iter().flat_map(|branch| branch.to_le_bytes()));
                bytes.extend(long.filter_bits);
            }
        }
    }

    pub(super) fn parse(bytes: &mut &[u8]) -> Option<Self> {
        let short = u16::from_le_bytes(take(bytes)?);
        Some(Self { short, wins: LongWaitCode::parse(bytes)?, losses: LongWaitCode::parse(bytes)? })
    }

    /// Whether any wait is long. If none is, the file has no pieces for them.
    pub fn has_long(&self) -> bool {
        !(self.wins.tree.is_empty() && self.losses.tree.is_empty())
    }

    /// No win, or no loss, waits longer than this.
    pub(super) fn longest(&self, outcome: Outcome) -> u16 {
        let waits = self.long(outcome).tree.iter().filter_map(|branch| branch.checked_sub(LEAF));
        waits.fold(self.short, u16::max)
    }
}

impl LongWaitCode {
    /// Whether an entry's wait is long. The bits of the wait have the keys after the question's.
    #[inline(always)]
    pub fn question(&self, rank: u64, confidence: usize) -> Question {
        Question::new(rank, 0, self.filter_bits[confidence])
    }

    /// The wait, if it is long. The tree is not empty.
    #[inline(always)]
    pub(super) fn read(&self, question: Question, ribbons: Ribbons<&[u8]>) -> Option<u16> {
        if !question.is_yes(ribbons) {
            return None;
        }
        let mut branch = self.tree[0];
        let mut key = question.key;
        while branch < LEAF {
            key += 1;
            let bit = ribbon::answer(ribbons.corrections, key);
            branch = self.tree[usize::from(branch) + usize::from(bit)];
        }
        Some(branch - LEAF)
    }

    fn parse(bytes: &mut &[u8]) -> Option<Self> {
        let length = u16::from_le_bytes(take(bytes)?);
        let mut long = Self::default();
        for place in 0..length {
            let branch = u16::from_le_bytes(take(bytes)?);
            let leads_on = place < branch && branch < length - 1;
            long.tree.push((branch >= LEAF || leads_on).then_some(branch)?);
        }
        if length > 0 {
            long.filter_bits = take(bytes)?;
        }
        long.filter_bits.iter().all(|&bits| bits <= MOST_FILTER_BITS).then_some(long)
    }
}
