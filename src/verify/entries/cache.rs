//! The sheets that are kept for later tables. When memory is short, the one that is needed last
//! goes first.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use morris_tb_core::internal::table::Detail;

use super::cell::Cell;
use super::sheet::{Sheet, Spares};
use crate::game::Subspace;

/// The worth of moving into a subspace, and then taking so many men in the best way.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Key {
    pub subspace: Subspace,
    pub captures: u8,
    pub detail: Detail,
}

impl Key {
    /// The sheet that this one's first capture leads to.
    pub fn fewer(self) -> Option<Self> {
        let captures = self.captures.checked_sub(1)?;
        let subspace = Subspace { mover: self.subspace.mover - 1, ..self.subspace };
        Some(Self { subspace, captures, ..self })
    }
}

pub(super) struct SheetCache<C> {
    sheets: HashMap<Key, Arc<Sheet<C>>>,
    /// The turns, still to come, in which each sheet is needed.
    uses: HashMap<Key, VecDeque<usize>>,
    budget: u64,
    /// The check of one table is a turn. This is the number of the present one.
    pub turn: usize,
    pub spares: Spares,
}

impl<C: Cell> SheetCache<C> {
    /// `needs` has the sheets that each turn reads.
    pub fn new(needs: impl Iterator<Item = Vec<Key>>, budget: u64) -> Self {
        let mut uses: HashMap<Key, VecDeque<usize>> = HashMap::new();
        for (turn, keys) in needs.enumerate() {
            for key in keys.into_iter().flat_map(|k| std::iter::successors(Some(k), |k| k.fewer()))
            {
                uses.entry(key).or_default().push_back(turn);
            }
        }
        Self { sheets: HashMap::new(), uses, budget, turn: 0, spares: Spares::default() }
    }

    /// Counts this turn's use of a sheet, and gives it if it is here.
    pub fn get(&mut self, key: Key) -> Option<Arc<Sheet<C>>> {
        self.uses.entry(key).or_default().retain(|&turn| turn > self.turn);
        self.sheets.get(&key).cloned()
    }

    pub fn keep(&mut self, key: Key, sheet: Sheet<C>) -> Arc<Sheet<C>> {
        match self.sheets.get(&key) {
            Some(known) => {
                self.spares.recycle(sheet);
                known.clone()
            }
            None => self.sheets.entry(key).or_insert(Arc::new(sheet)).clone(),
        }
    }

    /// Gives up the sheets that no turn needs, and others until there is room for `bytes`.
    pub fn make_room(&mut self, bytes: u64) {
        let next_use = |key| {
            let mut turns = self.uses.get(key).into_iter().flatten().copied();
            turns.find(|&turn| turn >= self.turn).unwrap_or(usize::MAX)
        };
        let idle = self.sheets.iter().filter(|(_, sheet)| Arc::strong_count(sheet) == 1);
        let mut idle: Vec<_> = idle.map(|(key, _)| (next_use(key), *key)).collect();
        idle.sort_by_key(|&(turn, _)| turn);
        let mut held = bytes + self.sheets.values().map(|s| s.reserved_bytes()).sum::<u64>();
        while let Some((_, key)) = idle.pop_if(|next| next.0 == usize::MAX || held > self.budget) {
            if let Some(sheet) = self.sheets.remove(&key).and_then(Arc::into_inner) {
                held -= sheet.reserved_bytes();
                self.spares.recycle(sheet);
            }
        }
    }
}
