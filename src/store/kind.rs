//! What a file is, by its name.

use std::path::Path;

use morris_tb_core::internal::table::Detail;
use morris_tb_core::internal::table::pack::CONTENTS_FILE;

use crate::Subspace;
use crate::draft::Draft;

/// The variant file that a copy or a pack has beside its tables.
pub(crate) const VARIANT_FILE: &str = "variant.toml";
/// The list of the files that were copied into a folder.
pub(crate) const MANIFEST_FILE: &str = "tables.manifest";
/// Locked while a pack is being written.
pub(crate) const PACK_LOCK: &str = "pack.lock";

/// The files that this program keeps in a folder of tables or in an export.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum FileKind {
    Outcomes(Subspace),
    Distances(Subspace),
    /// What limit tables have in place of distances.
    Waits(Subspace),
    UnitLock(Subspace),
    Packed(Subspace),
    PackIndex,
    PackLock,
    Manifest,
    Variant,
    /// A sector, a list of sector values, or the record of an export.
    Exported,
}

impl FileKind {
    /// `None` for any other file. Only the exact names count: `3-3-0-0.keep.dtm` is the user's.
    pub fn of(path: &Path) -> Option<Self> {
        Self::named(path.file_name()?.to_str()?)
    }

    pub fn named(name: &str) -> Option<Self> {
        let (stem, ending) = name.split_once('.')?;
        let subspace = stem.parse().ok().filter(|subspace: &Subspace| subspace.to_string() == stem);
        match (name, ending) {
            (CONTENTS_FILE, _) => Some(Self::PackIndex),
            (PACK_LOCK, _) => Some(Self::PackLock),
            (MANIFEST_FILE, _) => Some(Self::Manifest),
            (VARIANT_FILE, _) => Some(Self::Variant),
            (_, "wdl") => subspace.map(Self::Outcomes),
            (_, "dtm") => subspace.map(Self::Distances),
            (_, "dtz") => subspace.map(Self::Waits),
            (_, "lock") => subspace.map(Self::UnitLock),
            (_, "pack") => subspace.map(Self::Packed),
            (_, "sec2" | "secval" | "exported") => Some(Self::Exported),
            _ => None,
        }
    }

    /// Whether a file ends as tables and packs do, whatever the rest of its name.
    pub fn has_table_ending(path: &Path) -> bool {
        path.extension().is_some_and(|end| ["wdl", "dtm", "dtz", "pack"].iter().any(|e| end == *e))
    }

    /// The kind of file that a draft is to become.
    pub fn of_draft(path: &Path) -> Option<Self> {
        Self::named(Draft::final_name(path)?)
    }

    /// Which of a table's two files it is, if it is one.
    pub fn table_file(self) -> Option<(Subspace, Detail)> {
        match self {
            Self::Outcomes(subspace) => Some((subspace, Detail::Outcomes)),
            Self::Distances(subspace) | Self::Waits(subspace) => {
                Some((subspace, Detail::Distances))
            }
            _ => None,
        }
    }

    /// The subspace that the file belongs to, if it belongs to one.
    pub fn subspace(self) -> Option<Subspace> {
        match self {
            Self::Outcomes(subspace)
            | Self::Distances(subspace)
            | Self::Waits(subspace)
            | Self::UnitLock(subspace)
            | Self::Packed(subspace) => Some(subspace),
            _ => None,
        }
    }
}
