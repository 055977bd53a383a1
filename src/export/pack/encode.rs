//! Writing down where a model guesses wrong, and the long waits.

use std::collections::HashMap;

use morris_tb_core::internal::Cpu;
use morris_tb_core::internal::table::pack::model::{Layers, Windows};
use morris_tb_core::internal::table::pack::{Question, Ribbons, WaitCode};
use rayon::prelude::*;

use super::entries::{Entries, Entry};
use super::{ribbon, wait_code};
use crate::game::PointSet;
use crate::{Job, Outcome, Result};

/// A trained model.
pub(super) struct Scorer<'a> {
    pub cpu: Cpu,
    pub windows: &'a Windows,
    pub layers: &'a Layers,
    pub rows: &'a [u8],
}

impl Scorer<'_> {
    #[inline(always)]
    pub fn scores(&self, entry: &Entry) -> [i32; 3] {
        self.layers.scores(self.rows, self.windows, entry.men)
    }
}

/// The pieces of a file, in its order. The job advances by their entries.
pub(super) fn pieces(
    scorer: &Scorer,
    code: &WaitCode,
    entries: &Entries,
    job: &Job,
) -> Result<Vec<Ribbons<Vec<u8>>>> {
    let encoder = Encoder {
        scorer,
        code,
        wins: wait_code::spellings(&code.wins.tree),
        losses: wait_code::spellings(&code.losses.tree),
    };
    let encode = |movers: Vec<PointSet>| {
        job.go_on()?;
        let entries = entries.shard(&movers);
        let pieces = scorer.cpu.run_wide(
            #[inline(always)]
            || encoder.shard(&entries),
        );
        job.advance(entries.len() as u64);
        Ok(pieces)
    };
    let (mut pieces, waits): (Vec<_>, Vec<_>) =
        entries.movers_by_shard().into_par_iter().map(encode).collect::<Result<_>>()?;
    if code.has_long() {
        pieces.extend(waits);
    }
    Ok(pieces)
}

struct Encoder<'a> {
    scorer: &'a Scorer<'a>,
    code: &'a WaitCode,
    /// The bits of each long wait.
    wins: HashMap<u16, Vec<bool>>,
    losses: HashMap<u16, Vec<bool>>,
}

impl Encoder<'_> {
    /// The pieces of a shard's outcomes and of its waits.
    #[inline(always)]
    fn shard(&self, entries: &[Entry]) -> (Ribbons<Vec<u8>>, Ribbons<Vec<u8>>) {
        let mut outcomes = Answers::default();
        let mut waits = Answers::default();
        for entry in entries {
            let scores = self.scorer.scores(entry);
            let (guesses, questions) = Question::of_outcome(scores, entry.rank);
            for (guess, question) in guesses.into_iter().zip(questions) {
                outcomes.add(question, entry.code != guess);
                if entry.code == guess {
                    break;
                }
            }

            let outcome = entry.outcome();
            let long = self.code.long(outcome);
            if outcome == Outcome::Draw || long.tree.is_empty() {
                continue;
            }
            let question = long.question(entry.rank, WaitCode::confidence(scores, outcome));
            waits.add(question, entry.long_wait.is_some());
            if let Some(wait) = entry.long_wait {
                let spellings = if outcome == Outcome::Win { &self.wins } else { &self.losses };
                waits
                    .corrections
                    .extend((question.key + 1..).zip(spellings[&wait].iter().copied()));
            }
        }
        (outcomes.ribbons(), waits.ribbons())
    }
}

/// What one piece must answer.
#[derive(Default)]
struct Answers {
    filtered: Vec<(u64, bool)>,
    corrections: Vec<(u64, bool)>,
    /// A question whose answer is no needs a correction only if it passes the filter.
    denied: Vec<Question>,
}

impl Answers {
    #[inline(always)]
    fn add(&mut self, question: Question, is_yes: bool) {
        if is_yes {
            self.filtered.extend(question.filter_keys().map(|key| (key, true)));
            self.corrections.push((question.key, true));
        } else {
            self.denied.push(question);
        }
    }

    #[inline(always)]
    fn ribbons(mut self) -> Ribbons<Vec<u8>> {
        let filter = ribbon::solve(&self.filtered);
        for question in self.denied {
            if question.passes(&filter) {
                self.corrections.push((question.key, false));
            }
        }
        Ribbons { corrections: ribbon::solve(&self.corrections), filter }
    }
}
