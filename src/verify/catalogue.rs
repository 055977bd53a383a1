//! The headers of a folder's tables, and how far each table can be checked.

use std::collections::HashMap;

use super::Verifier;
use super::referee::beaten;
use crate::index::Subspace;
use crate::table::{ContentHash, Detail, Table, TableFile};
use crate::{Error, Result, Tables};

pub(super) struct Catalogue<'a> {
    pub verifier: &'a Verifier,
    tables: HashMap<Subspace, Option<Table>>,
}

pub(super) fn files(table: &Table) -> impl Iterator<Item = &TableFile> {
    std::iter::once(&table.outcomes).chain(&table.distances)
}

fn hashes(table: &Table) -> impl Iterator<Item = ContentHash> {
    files(table).map(TableFile::hash)
}

impl<'a> Catalogue<'a> {
    /// Opens the tables to check, and all that their values depend on.
    pub fn new(verifier: &'a Verifier) -> Result<Self> {
        let Verifier { index, referee, folder, .. } = verifier;
        let (mut tables, mut open) = (HashMap::new(), verifier.subspaces.clone());
        open.reverse();
        while let Some(subspace) = open.pop() {
            if tables.contains_key(&subspace) {
                continue;
            }
            let table = folder.table(index, subspace, Detail::Distances)?;
            if let Some(table) = &table {
                let crowded = subspace.total() > referee.points.len();
                if crowded || beaten(subspace) || beaten(subspace.turned()) {
                    return Err(Error::corrupt(table.outcomes.path(), "no game has its subspace"));
                }
                open.extend(referee.inputs(subspace));
            }
            tables.insert(subspace, table);
        }
        Ok(Self { verifier, tables })
    }

    pub fn subspaces(&self) -> impl Iterator<Item = Subspace> {
        self.tables.iter().filter(|(_, table)| table.is_some()).map(|(&subspace, _)| subspace)
    }

    pub fn header(&self, subspace: Subspace) -> Option<&Table> {
        self.tables.get(&subspace)?.as_ref()
    }

    /// Opens a table again for its blocks, so that they leave memory when the caller is done.
    pub fn read(&self, subspace: Subspace) -> Result<Table> {
        let (Verifier { index, folder, .. }, seen) = (self.verifier, self.header(subspace));
        let table = folder.table(index, subspace, seen.map_or(Detail::Outcomes, Table::detail))?;
        table.filter(|table| seen.is_some_and(|seen| hashes(seen).eq(hashes(table)))).ok_or_else(
            || Error::Missing(format!("the table {subspace} changed while it was being checked")),
        )
    }

    /// The same files, as probes see them. The folder may be shared with a game of more men.
    pub fn probes(&self) -> Result<Tables> {
        let (game, folder) = (self.verifier.index.game(), self.verifier.folder());
        let most = self.subspaces().map(|s| s.mover_total().max(s.turned().mover_total())).max();
        let game = game.with_rule(&format!("men={},3", most.unwrap_or(3)))?;
        Ok(Tables::open(&game, folder)?.without_embedded())
    }

    /// The longest distance that any header admits. No block may hold a longer one.
    pub fn longest(&self) -> usize {
        let histograms = self.tables.values().flatten().filter_map(Table::histogram);
        histograms.map(<[u64]>::len).max().unwrap_or(0)
    }

    /// How much can be read or derived of a subspace's values.
    fn known(&self, subspace: Subspace) -> Option<Detail> {
        let table = self.header(subspace)?;
        let stored = table.detail().files().filter(|&detail| table.stored(detail)).last();
        if stored == Some(table.detail()) { stored } else { stored.max(self.checkable(subspace)) }
    }

    /// How much of a table can be compared with its successors.
    pub fn checkable(&self, subspace: Subspace) -> Option<Detail> {
        let own = self.header(subspace)?.detail();
        let inputs = self.verifier.referee.inputs(subspace);
        inputs.into_iter().try_fold(own, |least, input| Some(least.min(self.known(input)?)))
    }

    /// A hash of all the values that a table's check reads.
    pub fn fingerprint(&self, subspace: Subspace) -> blake3::Hash {
        let (mut hasher, referee) = (blake3::Hasher::new(), &self.verifier.referee);
        let mut read = vec![subspace];
        for input in referee.inputs(subspace) {
            read.push(input);
            if self.header(input).is_some_and(|table| !table.stored(table.detail())) {
                read.extend(referee.inputs(input));
            }
        }
        for hash in read.into_iter().filter_map(|read| self.header(read)).flat_map(hashes) {
            hasher.update(&hash.0);
        }
        hasher.finalize()
    }
}
