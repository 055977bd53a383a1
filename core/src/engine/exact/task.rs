//! A win to convert.

use super::Oracle;
use super::past::Past;
use crate::engine::limits::Budget;
use crate::{Move, Position};

/// A won position in which to choose.
pub struct Task<'a> {
    pub oracle: &'a Oracle,
    pub position: Position,
    pub wins: &'a [Move],
    pub past: &'a Past,
    /// Of the time and nodes, half are for finding progress.
    pub budget: Budget<'a>,
}
