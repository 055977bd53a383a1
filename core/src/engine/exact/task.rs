//! A win to convert.

use super::Oracle;
use crate::Move;
use crate::engine::limits::Budget;
use crate::game::GameState;

/// A won position in which to choose.
pub struct Task<'a> {
    pub oracle: &'a Oracle,
    pub state: &'a GameState,
    pub wins: &'a [Move],
    /// Of the time and nodes, half are for finding progress.
    pub budget: Budget<'a>,
}
