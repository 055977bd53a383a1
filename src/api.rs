//! The API of `docs/api.md` without HTTP: the core's, and the requests that need this crate.

use std::path::PathBuf;

pub use morris_tb_core::api::{Query, Reply, Request, Service, Topic};

use crate::answers::OpeningBook;
use crate::game::Side;
use crate::lab::theory::{self, Shape};
use crate::probe::Resolver;
use crate::{Error, Game, Job, Result};

/// The most plies in a tree of openings, and in a repertoire.
const MOST_DEPTHS: [usize; 2] = [3, 6];
/// The most moves in either.
const MOST_MOVES: usize = 10_000;

/// A service over a folder of tables, whose players have a solver.
pub fn service(own: &Game, folder: impl Into<PathBuf>) -> Service {
    let folder = folder.into();
    Service::new(own, move |game| crate::open_tables(game, &folder))
}

/// Answers the request `openings` as [`Service::answer`] does the others.
pub fn openings(
    service: &Service,
    variant: Option<&str>,
    mut query: Query,
    job: &Job,
) -> Result<Reply> {
    let tables = service.tables(variant, &mut query)?;
    let history = query.transcript(tables.game())?.into_history()?;
    let side = |name: String| {
        let is_named = |side: &Side| side.to_string().eq_ignore_ascii_case(&name);
        let side = [Side::White, Side::Black].into_iter().find(is_named);
        side.ok_or_else(|| Error::input("a repertoire is for white or black"))
    };
    let chooser = query.text("repertoire")?.map(side).transpose()?;
    let mut shape = Shape::new(query.parse("depth")?.unwrap_or(2), chooser);
    if service.is_bounded() {
        let most = MOST_DEPTHS[usize::from(chooser.is_some())];
        if shape.depth > most {
            return Err(Error::input(format!("the API gives such a tree to a depth of {most}")));
        }
        shape.most_moves = MOST_MOVES;
    }
    let job = service.in_time(job);
    let resolver = Resolver::new(&tables).with_job(&job);
    let book = OpeningBook::new(&resolver, &history, &theory::tree(&resolver, &history, shape)?)?;
    Ok(Reply::json(&book)?.warning_of(&query))
}
