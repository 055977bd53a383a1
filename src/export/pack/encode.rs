//! Writing down where a model guesses wrong.

use morris_tb_core::internal::Cpu;
use morris_tb_core::internal::table::pack::Question;
use morris_tb_core::internal::table::pack::model::{Layers, Windows};
use rayon::prelude::*;

use super::outcomes::{Entry, Outcomes};
use super::ribbon;
use crate::{Job, Result};

pub(super) struct FileScorer<'a> {
    pub cpu: Cpu,
    pub windows: &'a Windows,
    pub layers: &'a Layers,
    pub rows: &'a [u8],
}

/// The filter and the corrections of each shard. The job advances by their entries.
pub(super) fn ribbons(
    scorer: &FileScorer,
    outcomes: &Outcomes,
    job: &Job,
) -> Result<Vec<[Vec<u8>; 2]>> {
    let encode = |number| {
        job.go_on()?;
        let entries = outcomes.shard(number);
        let ribbons = scorer.cpu.run_wide(
            #[inline(always)]
            || shard(scorer, &entries),
        );
        job.advance(entries.len() as u64);
        Ok(ribbons)
    };
    (0..outcomes.shards()).into_par_iter().map(encode).collect()
}

#[inline(always)]
fn shard(scorer: &FileScorer, entries: &[Entry]) -> [Vec<u8>; 2] {
    let mut asked = Vec::with_capacity(2 * entries.len());
    let mut filtered = Vec::new();
    for entry in entries {
        let scores = scorer.layers.scores(scorer.rows, scorer.windows, entry.men);
        for question in Question::both(scores, entry.rank).0 {
            let is_yes = entry.code != question.guess;
            asked.push((question, is_yes));
            if !is_yes {
                break;
            }
            filtered.extend(question.filter_keys().map(|key| (key, true)));
        }
    }
    let filter = ribbon::solve(&filtered);
    let mut corrections = Vec::new();
    for (question, is_yes) in asked {
        if is_yes || question.passes(&filter) {
            corrections.push((question.key, is_yes));
        }
    }
    [filter, ribbon::solve(&corrections)]
}
