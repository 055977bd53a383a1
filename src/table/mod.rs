//! Table files, and the folder that holds them. `docs/format.md` describes the format.

mod codec;
mod derived;
mod embedded;
mod file;
mod folder;
mod header;
mod map;
mod span;
mod writer;

pub(crate) use derived::{derivable, derived};
pub(crate) use file::TableFile;
pub(crate) use folder::Folder;
pub use header::Detail;
pub(crate) use header::{ContentHash, Label};
pub(crate) use span::{Span, code};
pub(crate) use writer::Writer;

use crate::game::Outcome;
use crate::index::{Index, Subspace};
use crate::{Error, Result};

/// Entries in a block of outcomes. A cold probe decompresses one, so it is small.
pub(crate) const OUTCOME_BLOCK: usize = 1 << 12;
/// Entries in a span: one block of distances, and the blocks of outcomes that go with it.
pub(crate) const SPAN: usize = 1 << 15;
/// Entries in a chunk: the unit of parallel work and of the content hash.
pub(crate) const CHUNK: usize = 1 << 19;

/// A subspace's files. Distances can be read only with the outcomes.
pub(crate) struct Table {
    pub outcomes: TableFile,
    pub distances: Option<TableFile>,
}

impl Table {
    /// Opens the outcomes and, if `most` asks for them, any distances.
    pub fn open(
        index: &Index,
        subspace: Subspace,
        most: Detail,
        open: impl Fn(Label) -> Result<Option<TableFile>>,
    ) -> Result<Option<Self>> {
        let open = |detail| open(Label::new(index, subspace, detail));
        let Some(outcomes) = open(Detail::Outcomes)? else { return Ok(None) };
        let distances = if most == Detail::Distances { open(most)? } else { None };
        if let Some(distances) =
            distances.as_ref().filter(|file| file.stored() && !outcomes.stored())
        {
            return Err(Error::corrupt(distances.path(), "it does not go with its outcome file"));
        }
        Ok(Some(Self { outcomes, distances }))
    }

    pub fn detail(&self) -> Detail {
        if self.distances.is_some() { Detail::Distances } else { Detail::Outcomes }
    }

    /// Whether the files hold blocks at this detail, as opposed to deriving them or lacking them.
    pub fn stored(&self, detail: Detail) -> bool {
        match detail {
            Detail::Outcomes => self.outcomes.stored(),
            Detail::Distances => self.distances.as_ref().is_some_and(TableFile::stored),
        }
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
