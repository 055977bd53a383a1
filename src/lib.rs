//! A solver, endgame tables and a perfect player for Nine Men's Morris and its relatives.
//!
//! A [`Game`] is a board with its rules; it reads and writes positions and generates moves.
//! [`Tables`] gives the exact value of a position.

mod draft;
pub mod engine;
mod error;
pub mod game;
pub mod index;
mod memo;
mod memory;
pub mod notation;
pub mod output;
pub mod probe;
pub mod solve;
pub mod study;
mod table;
pub mod verify;
#[doc(hidden)]
pub mod words;

pub use error::{Error, Result};
pub use game::{Game, Move, Outcome, Position, Value};
pub use index::Subspace;
pub use probe::Tables;
