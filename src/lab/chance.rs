//! What the simulations share.

use morris_tb_core::internal::random::Generator;
use rand::RngExt;

use crate::game::{Game, Point, PointSet, Position};

/// Any of the points, unless there are none.
#[inline]
pub(super) fn any_point(mut points: PointSet, rng: &mut Generator) -> Option<Point> {
    points.nth(rng.random_range(0..points.len().max(1) as u32) as usize)
}

/// Plies without a placement or capture that draw a simulated game: the move limit, or 100 where
/// there is none.
pub(super) fn patience(game: &Game, position: &Position) -> usize {
    game.rules().move_limit(position.on_board()).unwrap_or(100)
}
