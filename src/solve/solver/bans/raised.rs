//! The replies that the owner's ban makes better, in the positions of one card.

use super::ranking::Ranking;
use crate::game::{Ban, Point, PointSet};
use crate::solve::kernels::word::Word;
use crate::subsets::{Numbering, Subsets};

/// The worths of such replies, by the rank of the replier's men.
pub(super) struct Raised<'a> {
    numbering: Numbering<'a>,
    /// The best of those that no ban of the replier's can bar.
    plain: Vec<u16>,
    /// The slides and flights that close a mill.
    closings: Vec<Ranking>,
    /// The ranks that have one of those.
    closing_ranks: Vec<usize>,
}

impl<'a> Raised<'a> {
    #[inline(always)]
    pub fn new(subsets: &'a Subsets, points: impl Iterator<Item = Point>) -> Self {
        Self {
            numbering: Numbering::new(subsets, points),
            plain: vec![u16::NO_MOVE; subsets.len()],
            closings: vec![Ranking::default(); subsets.len()],
            closing_ranks: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn rank(&self, men: PointSet) -> usize {
        self.numbering.rank(men)
    }

    /// Adds a reply that cannot be banned.
    #[inline(always)]
    pub fn add(&mut self, men: PointSet, worth: u16) {
        let best = &mut self.plain[self.numbering.rank(men)];
        *best = worth.max(*best);
    }

    /// Adds a slide or flight that closes a mill.
    #[inline(always)]
    pub fn add_closing(&mut self, men: PointSet, path: Ban, worth: u16) {
        let rank = self.numbering.rank(men);
        let ranking = &mut self.closings[rank];
        if ranking.path.is_none() {
            self.closing_ranks.push(rank);
        }
        ranking.add(Some(path), worth);
    }

    /// The best reply at each rank.
    #[inline(always)]
    pub fn best(&self) -> Vec<u16> {
        let mut best = self.plain.clone();
        for &rank in &self.closing_ranks {
            best[rank] = best[rank].max(self.closings[rank].best);
        }
        best
    }

    /// The best reply at one rank, where the replier has a ban.
    #[inline(always)]
    pub fn best_but(&self, rank: usize, ban: Ban) -> u16 {
        self.plain[rank].max(self.closings[rank].best_but(ban))
    }

    /// Each rank that has a reply which closes a mill, with the best of those.
    #[inline(always)]
    pub fn best_closings(&self) -> impl Iterator<Item = (usize, Ban)> {
        self.closing_ranks.iter().filter_map(|&rank| Some((rank, self.closings[rank].path?)))
    }
}
