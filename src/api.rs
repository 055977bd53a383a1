//! The API of `docs/reference/api.md` without HTTP.

use std::path::PathBuf;

pub use morris_tb_core::api::{Query, Reply, Request, Service, Topic};

use crate::Game;

/// A service over a folder of tables, whose players have a solver.
pub fn service(own: &Game, folder: impl Into<PathBuf>) -> Service {
    let folder = folder.into();
    Service::new(own, move |game| crate::open_tables(game, &folder))
}
