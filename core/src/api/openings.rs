//! The answer with a tree of openings.

use super::Reply;
use super::service::Asked;
use crate::answers::OpeningBook;
use crate::game::Side;
use crate::study::openings::{Shape, tree};
use crate::{Error, Result};

/// The plies of a tree, unless the request asks for more or fewer.
const USUAL_DEPTH: usize = 2;
/// The most plies in a tree of all moves.
const MOST_DEPTH: usize = 3;
/// The most plies in a repertoire, which has only one move at every other ply.
const MOST_REPERTOIRE_DEPTH: usize = 6;
/// The most moves in either.
const MOST_MOVES: usize = 10_000;

impl Asked<'_> {
    pub fn openings(&mut self) -> Result<Reply> {
        let history = self.request.query.transcript(self.tables.game())?.into_history()?;
        let shape = self.shape()?;
        let resolver = self.resolver();
        let branches = tree(&resolver, &history, shape)?;
        Reply::json(&OpeningBook::new(&resolver, &history, &branches)?)
    }

    fn shape(&mut self) -> Result<Shape> {
        let chooser = self.query().text("repertoire")?.as_deref().map(parse_side).transpose()?;
        let depth = self.query().parse("depth")?.unwrap_or(USUAL_DEPTH);
        let mut shape = Shape::new(depth, chooser);
        if self.service.is_bounded {
            let most = if chooser.is_some() { MOST_REPERTOIRE_DEPTH } else { MOST_DEPTH };
            if depth > most {
                return Err(Error::input(format!(
                    "the API gives such a tree to a depth of {most}"
                )));
            }
            shape.most_moves = MOST_MOVES;
        }
        Ok(shape)
    }
}

fn parse_side(name: &str) -> Result<Side> {
    match &*name.to_ascii_lowercase() {
        "white" => Ok(Side::White),
        "black" => Ok(Side::Black),
        _ => Err(Error::input("a repertoire is for white or black")),
    }
}
