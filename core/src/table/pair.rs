//! A subspace's pair of files.

use super::{Detail, Label, TableFile, code};
use crate::game::{Outcome, Subspace};
use crate::table::index::Index;
use crate::table::source::Source;
use crate::{Error, Result};

/// A subspace's files. Distances can be read only with the outcomes.
pub struct Table {
    pub outcomes: TableFile,
    pub distances: Option<TableFile>,
}

impl Table {
    /// Opens the outcomes and, if `most` asks for them, any distances.
    pub fn open(
        source: &dyn Source,
        rule_set: &str,
        index: &Index,
        subspace: Subspace,
        most: Detail,
    ) -> Result<Option<Self>> {
        let open = |detail| TableFile::open(source, rule_set, Label::new(index, subspace, detail));
        let Some(outcomes) = open(Detail::Outcomes)? else { return Ok(None) };
        let distances = if most == Detail::Distances { open(most)? } else { None };
        if let Some(distances) =
            distances.as_ref().filter(|file| file.stored() && !outcomes.stored())
        {
            return Err(Error::corrupt(distances.path(), "it does not go with its outcome file"));
        }
        Ok(Some(Self { outcomes, distances }))
    }

    /// The outcomes, and then any distances.
    pub fn files(&self) -> impl Iterator<Item = &TableFile> {
        std::iter::once(&self.outcomes).chain(&self.distances)
    }

    #[inline]
    pub fn detail(&self) -> Detail {
        if self.distances.is_some() { Detail::Distances } else { Detail::Outcomes }
    }

    /// Whether the files hold blocks at this detail, as opposed to deriving them or lacking them.
    #[inline]
    pub fn stored(&self, detail: Detail) -> bool {
        match detail {
            Detail::Outcomes => self.outcomes.stored(),
            Detail::Distances => self.distances.as_ref().is_some_and(TableFile::stored),
        }
    }

    /// Its two files, if each block of distances goes with one of outcomes.
    pub fn small_blocks(&self) -> Option<[&TableFile; 2]> {
        Some([&self.outcomes, self.distances.as_ref().filter(|file| file.label().version > 1)?])
    }

    /// Whether no file has been replaced or removed since it was opened.
    pub fn is_current(&self) -> bool {
        self.outcomes.is_current() && self.distances.as_ref().is_none_or(TableFile::is_current)
    }

    /// The number of arrangements with an outcome.
    pub fn count(&self, outcome: Outcome) -> u64 {
        self.outcomes.counts()[usize::from(code(outcome))]
    }

    /// The number of arrangements at each distance, up to the longest.
    pub fn histogram(&self) -> Option<&[u64]> {
        self.distances.as_ref().map(TableFile::counts)
    }
}
