//! Deleting a folder's distances.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use morris_tb_core::internal::table::Detail;

use crate::index::Index;
use crate::store::{Folder, Manifest};
use crate::{Error, Game, Result, Subspace};

/// The files of distances that a game's outcomes, limit tables and pack all work without.
#[derive(Debug)]
pub struct Distances {
    index: Index,
    folder: Folder,
    subspaces: BTreeSet<Subspace>,
}

impl Distances {
    /// Those in the folder of tables `root`.
    pub fn new(game: &Game, root: &Path) -> Result<Self> {
        let index = Index::new(game);
        let folder = Folder::new(root, &index)?;
        let catalogue = folder.catalogue()?;
        let subspaces = &catalogue.tables(Detail::Distances) - &catalogue.guides()?;
        Ok(Self { index, folder, subspaces })
    }

    /// How many they are.
    pub fn files(&self) -> usize {
        self.subspaces.len()
    }

    /// Their size.
    pub fn bytes(&self) -> u64 {
        let paths = self.subspaces.iter().map(|&s| self.folder.path_of(s, Detail::Distances));
        paths.filter_map(|path| path.metadata().ok()).map(|file| file.len()).sum()
    }

    /// Deletes them.
    pub fn delete(self) -> Result<()> {
        // The manifest goes first, so that at no time does it list a file that is gone.
        if let Some(mut manifest) = Manifest::in_folder(&self.folder, &self.index)? {
            manifest.remove_distances();
            manifest.write_to(&self.folder)?;
        }
        // Derived distances go before those that they need.
        let mut subspaces = Vec::from_iter(self.subspaces);
        subspaces.sort_by_key(|subspace| (subspace.in_hand(), subspace.total()));
        for subspace in subspaces.into_iter().rev() {
            let path = self.folder.path_of(subspace, Detail::Distances);
            fs::remove_file(&path).map_err(Error::io(&path))?;
        }
        Ok(())
    }
}
