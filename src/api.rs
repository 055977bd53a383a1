//! The API of `docs/api.md` without HTTP: the core's, and the requests that need this crate.

use std::path::PathBuf;
use std::sync::Arc;

pub use morris_tb_core::api::{Query, Reply, Request, Service, Topic};

use crate::answers::OpeningBook;
use crate::game::Side;
use crate::solve::InMemorySolver;
use crate::study::theory;
use crate::{Error, Game, Result, Tables};

/// The most plies in a tree of openings, and in a repertoire.
const MOST_DEPTHS: [usize; 2] = [3, 6];

/// A service over a folder of tables, whose players have a solver.
pub fn service(own: &Game, folder: impl Into<PathBuf>) -> Service {
    let folder = folder.into();
    Service::new(own, move |game| Tables::open(game, &folder)).with_solver(Arc::new(InMemorySolver))
}

/// Answers the request `openings`. If `is_bounded`, a deep tree is refused.
pub fn openings(tables: &Tables, mut query: Query, is_bounded: bool) -> Result<Reply> {
    let root = query.transcript(tables.game())?.into_history()?.position();
    let side = |name: String| {
        let is_named = |side: &Side| side.to_string().eq_ignore_ascii_case(&name);
        let side = [Side::White, Side::Black].into_iter().find(is_named);
        side.ok_or_else(|| Error::input("a repertoire is for white or black"))
    };
    let chooser = query.text("repertoire")?.map(side).transpose()?;
    let depth = query.parse("depth")?.unwrap_or(2);
    let most = MOST_DEPTHS[usize::from(chooser.is_some())];
    if is_bounded && depth > most {
        return Err(Error::input(format!("the API gives such a tree to a depth of {most}")));
    }
    let tree = theory::tree(tables, &root, depth, chooser)?;
    Ok(Reply::json(&OpeningBook::new(tables, &root, &tree)?)?.warning_of(&query))
}
