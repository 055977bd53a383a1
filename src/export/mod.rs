//! Work on whole folders of tables: listing, copying, packing and exporting them.

mod copy;
mod distances;
mod list;
mod malom;
pub(crate) mod pack;

use std::path::{Path, PathBuf};

use crate::index::Index;
use crate::store::{Folder, VARIANT_FILE};
use crate::{Game, Result};

pub use copy::{Copied, Part};
pub use distances::Distances;
pub use list::{Coverage, PackCoverage, RuleSet, list};
pub use malom::{Exported, MalomExport, Program};
pub use pack::{Packed, Packer};

/// Where a copy or a pack in the folder of tables `root` has its variant file.
pub fn variant_file(game: &Game, root: &Path) -> Result<PathBuf> {
    Ok(Folder::new(root, &Index::new(game))?.path().join(VARIANT_FILE))
}

/// What lies among a game's tables in the folder `root`, but is no part of them.
pub fn foreign_files(game: &Game, root: &Path) -> Result<Vec<PathBuf>> {
    Ok(Folder::new(root, &Index::new(game))?.catalogue()?.foreign())
}
