//! Scores inside the search: estimates, beyond them table wins, and beyond those won games.

use crate::Outcome;

/// The longest line, captures at its end included.
pub const MAX_PLY: usize = 160;
/// The largest evaluation. The bonus of a root move is at most half of it.
pub const ESTIMATE: i32 = 10_000;
/// What a report gives for a table's win that a draw rule may overturn.
pub const DOUBTED_WIN: i32 = 2 * ESTIMATE;
/// A table's win at the root. Each ply before it takes one away.
pub const TABLE_WIN: i32 = 25_000;
/// A game won at the root. Each ply before it takes one away.
pub const WIN: i32 = 30_000;
pub const INFINITE: i32 = 32_000;

#[inline]
pub fn is_decided(score: i32) -> bool {
    score.abs() > 2 * ESTIMATE
}

/// The score of an outcome met at `ply`, where a win at the root would be worth `win`.
#[inline]
pub fn of(outcome: Outcome, win: i32, ply: usize) -> i32 {
    match outcome {
        Outcome::Win => win - ply as i32,
        Outcome::Draw => 0,
        Outcome::Loss => ply as i32 - win,
    }
}

/// A score whose distance is counted from `plies` further down the line.
#[inline]
pub fn nearer(score: i32, plies: i32) -> i32 {
    if is_decided(score) { score + score.signum() * plies } else { score }
}
