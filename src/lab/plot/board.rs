//! The first moves, on the board.

use plotters::prelude::*;

use super::{colour, label, picture};
use crate::lab::choices::Choices;
use crate::{Result, Tables};

const SIDE: f64 = 560.0;
const MARGIN: f64 = 70.0;

/// The board with each first placement's value, and how many replies to it are mistakes.
/// `None` if the tables do not cover the start.
pub fn first_moves(tables: &Tables) -> Result<Option<String>> {
    let game = tables.game();
    let mut marks = Vec::new();
    for ranked in tables.moves(&game.start())? {
        let replies = Choices::probe(tables, &[game.start().play(ranked.mv)])?.pop().flatten();
        let Some((value, replies)) = ranked.value.zip(replies) else { return Ok(None) };
        let mistakes = format!("{}/{}", replies.mistakes(), replies.moves.len());
        marks.extend(ranked.mv.to().map(|to| (to, value, mistakes)));
    }
    let board = game.board();
    let places = || board.points().map(|point| board.coordinates(point));
    let (left, top) = places().fold((f64::MAX, f64::MIN), |(l, t), (x, y)| (l.min(x), t.max(y)));
    let span = places().fold(f64::MIN_POSITIVE, |span, (x, y)| span.max(x - left).max(top - y));
    let at = |point| {
        let (x, y) = board.coordinates(point);
        let pixels = |length: f64| (MARGIN + length / span * SIDE) as i32;
        (pixels(x - left), pixels(top - y))
    };
    let width = (SIDE + 2.0 * MARGIN) as u32;
    let svg = picture(&format!("First moves in {}", game.name()), (width, width + 20), |canvas| {
        let key = "Each point: its value for White, and Black's replies that are mistakes";
        label(canvas, key, 14, (width as i32 / 2, 12))?;
        for (a, b) in board.lines() {
            canvas.draw(&PathElement::new([at(a), at(b)], BLACK.stroke_width(2)))?;
        }
        for (point, value, mistakes) in &marks {
            let (x, y) = at(*point);
            canvas.draw(&Circle::new((x, y), 32, colour(value.outcome()).filled()))?;
            label(canvas, board.name(*point), 13, (x, y - 16))?;
            label(canvas, value.to_string().trim_end_matches([' ', '-', '?']), 16, (x, y))?;
            label(canvas, mistakes, 13, (x, y + 16))?;
        }
        Ok(())
    });
    svg.map(Some)
}
