//! The error of a study that lacks a table.

use crate::{Error, Position, Tables};

/// The error for a position that the work needs the values of, and those of its moves.
pub fn unsolved(tables: &Tables, position: &Position) -> Error {
    let after = tables.game().moves(position).into_iter().map(|mv| position.play(mv));
    tables.missing("that", [*position].into_iter().chain(after))
}
