//! The line being searched, for the draw rules that depend on it.

use super::transpositions::key;
use crate::game::{History, Position, Rules};

const FILTER: usize = 1024;

/// The keys of the positions before the current one, back to the game's last placement or capture.
#[derive(Clone)]
pub struct Path {
    keys: Vec<u64>,
    /// How many of `keys` fall in each class, which spares most scans.
    filter: [u32; FILTER],
    /// The root's place in `keys`.
    root: usize,
    rules: Rules,
    /// The least move limit of any position, which spares counting men at most nodes.
    least_limit: usize,
}

impl Path {
    /// The path of the positions that follow a game's current one.
    pub fn new(history: &History) -> Self {
        let rules = *history.game().rules();
        let least_limit = rules.move_limit([3, 3]).unwrap_or(usize::MAX);
        let root = history.clock();
        let known = &history.positions()[history.moves().len() - history.quiet_plies()..];
        // Plies before the game's first position count on the clock, but repeat nothing.
        let keys = vec![0; root + 1 - known.len()];
        let mut path = Self { keys, filter: [0; FILTER], root, rules, least_limit };
        for position in known {
            path.push(key(position));
        }
        path
    }

    /// The plies without progress that led to the root.
    pub fn quiet_at_root(&self) -> usize {
        self.root
    }

    #[inline]
    pub fn push(&mut self, key: u64) {
        self.keys.push(key);
        self.filter[key as usize % FILTER] += 1;
    }

    #[inline]
    pub fn pop(&mut self) {
        if let Some(key) = self.keys.pop() {
            self.filter[key as usize % FILTER] -= 1;
        }
    }

    /// Whether the move limit for the men of `position` ends a game after `quiet` plies.
    #[inline]
    pub fn reaches_limit(&self, position: &Position, quiet: usize) -> bool {
        quiet >= self.least_limit
            && self.rules.move_limit(position.on_board()).is_some_and(|limit| quiet >= limit)
    }

    /// Whether a position, after `quiet` plies without progress, is drawn. With `cycles` one
    /// repetition inside the search is enough, as what was forced once can be forced again.
    #[inline(always)]
    pub fn is_drawn(&self, position: &Position, quiet: usize, cycles: bool) -> bool {
        if quiet >= 4 {
            let key = key(position);
            if self.filter[key as usize % FILTER] != 0 && self.repeats(key, quiet, cycles) {
                return true;
            }
        }
        self.reaches_limit(position, quiet)
    }

    #[cold]
    fn repeats(&self, key: u64, quiet: usize, cycles: bool) -> bool {
        let mut count = 1;
        let places = (4..=quiet).step_by(2).map(|back| self.keys.len() - back);
        places.filter(|&place| self.keys[place] == key).any(|place| {
            count += 1;
            count == self.rules.repetition || (cycles && place >= self.root)
        })
    }
}
