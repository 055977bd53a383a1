//! The headers of a folder's tables, and how far each table can be checked.

use std::collections::HashMap;
use std::time::UNIX_EPOCH;

use morris_tb_core::internal::table::{ContentHash, Detail, Table, TableFile};

use super::Verifier;
use super::referee::beaten;
use crate::game::Subspace;
use crate::probe::LimitTables;
use crate::{Error, Outcome, Position, Result, Tables, Value};

pub(super) struct Headers<'a> {
    pub verifier: &'a Verifier,
    tables: HashMap<Subspace, Option<Table>>,
}

/// The ordinary way to a verifier's values.
pub(super) struct Probes {
    tables: Tables,
    limited: Option<LimitTables>,
}

impl Probes {
    pub fn values(&self, positions: &[Position]) -> Result<Vec<Option<Value>>> {
        let job = &crate::Job::new();
        match &self.limited {
            Some(limited) => {
                limited.values(&Vec::from_iter(positions.iter().map(|&p| (p, 0))), job)
            }
            None => self.tables.read_all(positions, Detail::Distances, job),
        }
    }

    /// One at a time, as an engine probes. Derived values take another path then.
    pub fn value_and_outcome(
        &self,
        position: &Position,
    ) -> Result<(Option<Value>, Option<Outcome>)> {
        Ok(match &self.limited {
            Some(limited) => (limited.value(position, 0)?, limited.outcome(position, 0)?),
            None => (self.tables.read_value(position)?, self.tables.read_outcome(position)?),
        })
    }
}

fn hashes(table: &Table) -> impl Iterator<Item = ContentHash> {
    table.files().map(TableFile::hash)
}

impl<'a> Headers<'a> {
    /// Opens the tables to check, and all that their values depend on.
    pub fn new(verifier: &'a Verifier) -> Result<Self> {
        let Verifier { index, referee, folder, .. } = verifier;
        let mut tables = HashMap::new();
        let mut open = verifier.subspaces.clone();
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
        let Verifier { index, folder, .. } = self.verifier;
        let seen = self.header(subspace);
        let table = folder.table(index, subspace, seen.map_or(Detail::Outcomes, Table::detail))?;
        match (seen, table) {
            (Some(seen), Some(table)) if hashes(seen).eq(hashes(&table)) => Ok(table),
            _ => Err(Error::Missing(format!(
                "the table {subspace} changed while it was being checked"
            ))),
        }
    }

    /// The same files, as probes see them. The folder may be shared with a game of more men.
    pub fn probes(&self) -> Result<Probes> {
        let Verifier { index, folder, referee, .. } = self.verifier;
        let most = self.subspaces().map(|s| s.mover_total().max(s.turned().mover_total())).max();
        let game = index.game().with_rule(&format!("men={},3", most.unwrap_or(3)))?;
        let tables = Tables::open(&game, folder.root())?.without_embedded();
        let limited = if referee.limited { tables.limited(game.rules()) } else { None };
        Ok(Probes { tables, limited })
    }

    /// The longest distance that any header admits. No block may hold a longer one.
    pub fn longest(&self) -> usize {
        let histograms = self.tables.values().flatten().filter_map(Table::histogram);
        histograms.map(<[u64]>::len).max().unwrap_or(0)
    }

    /// How much, up to `most`, can be read or derived of a subspace's values.
    fn known(&self, subspace: Subspace, most: Detail) -> Option<Detail> {
        let table = self.header(subspace)?;
        let wanted = Some(table.detail().min(most));
        let stored = table.detail().min(most).files().filter(|&detail| table.stored(detail)).last();
        if stored == wanted { stored } else { stored.max(self.checkable(subspace)).min(wanted) }
    }

    /// How much of a table can be compared with its successors. Limited outcomes follow from their
    /// waits, so a limit table is checked whole or not at all.
    pub fn checkable(&self, subspace: Subspace) -> Option<Detail> {
        let referee = &self.verifier.referee;
        let mut least = self.header(subspace)?.detail();
        for way in referee.ways(subspace) {
            let Some(input) = way.after() else { continue };
            let read = referee.reads(&way, Detail::Distances);
            if self.known(input, read)? < read {
                least = Detail::Outcomes;
            }
        }
        for later in referee.beyond_swings(subspace) {
            least = least.min(self.header(later)?.detail());
        }
        (least == Detail::Distances || !referee.limited).then_some(least)
    }

    /// A hash of the rules, and of all the files that a table's check reads.
    pub fn fingerprint(&self, subspace: Subspace) -> blake3::Hash {
        let referee = &self.verifier.referee;
        let mut hasher = blake3::Hasher::new();
        let mut read = vec![subspace];
        for input in referee.inputs(subspace) {
            read.push(input);
            if self.header(input).is_some_and(|table| !table.stored(table.detail())) {
                read.extend(referee.inputs(input));
            }
        }
        read.extend(referee.beyond_swings(subspace));
        for file in read.into_iter().filter_map(|read| self.header(read)).flat_map(Table::files) {
            // The content hash is the same however the values are cut into blocks.
            let changed = file.path().metadata().and_then(|metadata| metadata.modified()).ok();
            let since = changed.and_then(|time| time.duration_since(UNIX_EPOCH).ok());
            hasher.update(&since.unwrap_or_default().as_nanos().to_le_bytes());
            hasher.update(&file.label().identity.to_le_bytes());
            hasher.update(&file.hash().0);
        }
        hasher.finalize()
    }
}
