//! A report on the engine's experience.

use std::path::Path;

use morris_tb_core::engine::Experience;
use serde::Serialize;

use crate::{Game, Result};

/// What the engine has learned under one rule set.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StoredExperience {
    /// The path of its file.
    pub file: String,
    /// The positions in it.
    pub positions: usize,
}

impl StoredExperience {
    /// Reads the experience that is kept in a folder.
    pub fn new(game: &Game, folder: &Path) -> Result<Self> {
        Ok(Self {
            file: Experience::file(game, folder).display().to_string(),
            positions: Experience::open(game, folder)?.positions(),
        })
    }
}
