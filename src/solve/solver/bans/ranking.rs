//! The best of some moves, and what is left where that one is banned.

use std::hint::select_unpredictable;

use crate::game::Ban;

#[derive(Clone, Copy, Default)]
pub(super) struct Ranking {
    /// That of the best move, unless it is a placement.
    pub path: Option<Ban>,
    pub best: u16,
    /// The best on any other path.
    pub second: u16,
}

impl Ranking {
    /// A path may come again, with other captures.
    #[inline(always)]
    pub fn add(&mut self, path: Option<Ban>, worth: u16) {
        if path != self.path {
            self.second = self.second.max(self.best.min(worth));
            self.path = select_unpredictable(worth >= self.best, path, self.path);
        }
        self.best = self.best.max(worth);
    }

    #[inline(always)]
    pub fn best_but(self, ban: Ban) -> u16 {
        if self.path == Some(ban) { self.second } else { self.best }
    }
}
