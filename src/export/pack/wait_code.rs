//! Choosing the code in which a table's long waits take least room.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashMap};

use morris_tb_core::internal::table::pack::{
    CONFIDENCES, LEAF, LongWaitCode, MOST_FILTER_BITS, WaitCode,
};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::encode::Scorer;
use super::entries::Entries;
use crate::Outcome;

/// The odds of a long wait are taken from at most so many stretches, of so many entries.
const STRETCHES: u64 = 50_000;
const STRETCH: u64 = 64;
/// Where the sample has no long wait, it counts as having so much of one.
const UNSEEN: f64 = 0.2;

/// The entries of a sample that have one outcome and confidence.
#[derive(Clone, Copy, Default)]
struct Tally {
    short: u64,
    long: u64,
}

pub(super) fn choose(scorer: &Scorer, entries: &Entries) -> WaitCode {
    let long_code =
        |outcome| LongWaitCode { tree: tree(entries, outcome), ..LongWaitCode::default() };
    let mut code = WaitCode {
        short: entries.waits.short,
        wins: long_code(Outcome::Win),
        losses: long_code(Outcome::Loss),
    };
    if code.has_long() {
        let [wins, losses] = sample(scorer, entries);
        code.wins.filter_bits = wins.map(filter_bits);
        code.losses.filter_bits = losses.map(filter_bits);
    }
    code
}

/// The tallies of wins and of losses, by confidence.
fn sample(scorer: &Scorer, entries: &Entries) -> [[Tally; CONFIDENCES]; 2] {
    let mut tallies = [[Tally::default(); CONFIDENCES]; 2];
    let mut random = StdRng::seed_from_u64(entries.len());
    for _ in 0..STRETCHES.min(entries.len().div_ceil(STRETCH)) {
        let stretch = entries.stretch(random.random_range(0..entries.len()), STRETCH);
        for entry in stretch.filter(|entry| entry.outcome() != Outcome::Draw) {
            let confidence = WaitCode::confidence(scorer.scores(&entry), entry.outcome());
            let tally = &mut tallies[usize::from(entry.outcome() == Outcome::Loss)][confidence];
            if entry.long_wait.is_some() { tally.long += 1 } else { tally.short += 1 }
        }
    }
    tallies
}

/// Each long wait takes the filter's bits, and each short one that passes it takes a correction.
fn filter_bits(tally: Tally) -> u8 {
    let long = (tally.long as f64).max(UNSEEN);
    let cost = |bits: &u8| long * f64::from(*bits) + tally.short as f64 / f64::from(*bits).exp2();
    (0..=MOST_FILTER_BITS).min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or(0)
}

/// Huffman's code for the long waits of one outcome, as [`LongWaitCode::tree`] has it.
fn tree(entries: &Entries, outcome: Outcome) -> Vec<u16> {
    let mut counts = BTreeMap::<u16, u64>::new();
    for (_, long) in entries.waits.all().filter(|(_, long)| long.outcome == outcome) {
        *counts.entry(long.wait).or_default() += 1;
    }
    // Each step joins the two rarest branches, and puts them before those that were joined earlier.
    let mut tree = vec![0; (2 * counts.len()).saturating_sub(1)];
    let mut loose: BinaryHeap<_> =
        counts.into_iter().map(|(wait, count)| Reverse((count, LEAF + wait))).collect();
    let mut free = tree.len();
    while let Some(Reverse((count, branch))) = loose.pop() {
        let Some(Reverse((other_count, other))) = loose.pop() else {
            tree[0] = branch;
            break;
        };
        free -= 2;
        tree[free] = branch;
        tree[free + 1] = other;
        loose.push(Reverse((count + other_count, free as u16)));
    }
    tree
}

/// The bits that stand for each wait of a tree.
pub(super) fn spellings(tree: &[u16]) -> HashMap<u16, Vec<bool>> {
    let mut spellings = HashMap::new();
    let mut ahead = Vec::from_iter(tree.first().map(|&root| (root, Vec::new())));
    while let Some((branch, bits)) = ahead.pop() {
        if let Some(wait) = branch.checked_sub(LEAF) {
            spellings.insert(wait, bits);
            continue;
        }
        for bit in [false, true] {
            ahead
                .push((tree[usize::from(branch) + usize::from(bit)], [&bits[..], &[bit]].concat()));
        }
    }
    spellings
}
