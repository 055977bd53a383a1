//! Random positions of a pack, most of which take a search.
//!
//! The outcome must be that of the full tables. The wait must follow from the moves: it is one ply
//! more than the shortest that keeps a win, or than the longest of a loss.

use std::path::Path;

use morris_tb_core::internal::{Pack, PackSearch};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use crate::index::Index;
use crate::probe::LimitTables;
use crate::{Job, Outcome, Position, Result, Tables};

pub(super) struct Sampler<'a> {
    index: &'a Index,
    pack: &'a Pack,
    full: Tables,
    /// Those of the pack's move limit, if it has one.
    limited: Option<LimitTables>,
}

impl<'a> Sampler<'a> {
    /// `root` is the folder of the full tables.
    pub fn new(index: &'a Index, pack: &'a Pack, root: &Path) -> Result<Self> {
        let full = Tables::open(index.game(), root)?.without_embedded();
        let limited = full.limited(index.game().rules()).filter(|_| index.kind().has_waits());
        Ok(Self { index, pack, full, limited })
    }

    /// As many from each subspace.
    pub fn draw(&self, count: u64, seed: u64) -> Vec<Position> {
        let index = self.index;
        let mut random = StdRng::seed_from_u64(seed);
        let subspaces = self.pack.contents().subspaces.iter().map(|listed| listed.subspace);
        let draw =
            |subspace| index.unrank(subspace, random.random_range(0..index.len(subspace).max(1)));
        subspaces.cycle().take(count as usize).filter_map(draw).collect()
    }

    pub fn first_wrong(&self, positions: &[Position], job: &Job) -> Result<Option<Position>> {
        let check = |position: &Position| {
            job.go_on()?;
            Ok((!self.is_right(position)?).then_some(*position))
        };
        let wrong: Vec<_> = positions.par_iter().map(check).collect::<Result<_>>()?;
        Ok(wrong.into_iter().flatten().next())
    }

    fn is_right(&self, position: &Position) -> Result<bool> {
        let outcome = self.search().outcome(position, usize::MAX)?;
        if outcome != self.true_outcome(position)? {
            return Ok(false);
        }
        match outcome {
            Some(decided @ (Outcome::Win | Outcome::Loss)) if self.pack.contents().has_waits() => {
                Ok(self.search().wait(position, decided)?
                    == self.implied_wait(position, decided)?)
            }
            _ => Ok(true),
        }
    }

    fn implied_wait(&self, position: &Position, outcome: Outcome) -> Result<Option<u16>> {
        let mut waits = Vec::new();
        for mv in self.index.game().moves(position) {
            let after = position.play(mv);
            if self.true_outcome(&after)? != Some(-outcome) {
                continue;
            }
            let wait =
                if mv.is_progress() { Some(0) } else { self.search().wait(&after, -outcome)? };
            waits.push(wait.map(|wait| wait + 1));
        }
        let waits = waits.into_iter();
        Ok(if outcome == Outcome::Win {
            waits.min().flatten()
        } else {
            waits.max().unwrap_or(Some(0))
        })
    }

    fn true_outcome(&self, position: &Position) -> Result<Option<Outcome>> {
        match &self.limited {
            Some(limited) => limited.outcome(position, 0),
            None => self.full.read_outcome(position),
        }
    }

    /// Tables beside the pack would answer before it, so it is asked directly.
    fn search(&self) -> PackSearch<'_> {
        PackSearch::new(self.pack, self.index, 1)
    }
}
