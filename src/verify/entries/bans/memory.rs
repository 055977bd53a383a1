//! The room that the tables of positions with a ban will take.

use std::collections::{BTreeSet, HashMap};

use morris_tb_core::internal::choose;

use super::owners::Owners;
use super::{Kind, Name, count_down};
use crate::verify::referee::Referee;

/// An estimate of the most cells that are held at once, while the `checked` tables are used in turn.
pub(super) fn most_cells(
    referee: &Referee,
    owners: &Owners,
    checked: &[Name],
    uses: HashMap<Name, usize>,
) -> u64 {
    let mut rehearsal = Rehearsal { referee, owners, uses, held: HashMap::new(), most_cells: 0 };
    for &name in checked {
        rehearsal.make(name);
        rehearsal.count_use(name);
    }
    rehearsal.most_cells
}

/// Goes through the making and dropping of tables, with their sizes alone.
struct Rehearsal<'a> {
    referee: &'a Referee,
    owners: &'a Owners<'a>,
    uses: HashMap<Name, usize>,
    held: HashMap<Name, u64>,
    most_cells: u64,
}

impl Rehearsal<'_> {
    fn make(&mut self, name: Name) {
        if self.held.contains_key(&name) {
            return;
        }
        let sources = name.sources(self.referee);
        sources.iter().for_each(|&source| self.make(source));
        self.held.insert(name, self.cells(name));
        self.most_cells = self.most_cells.max(self.held.values().sum());
        sources.iter().for_each(|&source| self.count_use(source));
    }

    fn count_use(&mut self, name: Name) {
        if count_down(&mut self.uses, name) == 0 {
            self.held.remove(&name);
        }
    }

    fn cells(&self, Name { kind, subspace, .. }: Name) -> u64 {
        let points = self.referee.points.len();
        let (owner, opponent) = match kind {
            Kind::Turns => (subspace.mover, subspace.other),
            Kind::Replies => (subspace.other, subspace.mover),
        };
        let owners = self.owners.with(owner);
        let bans: usize = owners.values().map(BTreeSet::len).sum();
        let open = points - usize::from(owner);
        match kind {
            Kind::Turns => (owners.len() + bans) as u64 * choose(open, opponent.into()),
            // The positions in which both sides have a ban take about as much again.
            Kind::Replies => 2 * bans as u64 * choose(open.saturating_sub(1), opponent.into()),
        }
    }
}
