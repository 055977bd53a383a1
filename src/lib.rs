//! A solver, endgame tables and a perfect player for Nine Men's Morris and its relatives.
//!
//! A [`Game`] is a board with its rules; it reads and writes positions and generates moves.
//! [`Tables`] gives the exact value of a position.
//!
//! All that probes and plays comes from the crate `morris-tb-core`, which a program that builds no
//! tables can use alone.

pub mod answers;
#[cfg(feature = "api")]
pub mod api;
mod disk;
pub mod engine;
pub mod folders;
mod memory;
pub mod output;
mod pack;
mod receipts;
pub mod solve;
pub mod study;
mod table;
pub mod verify;

#[doc(hidden)]
pub use morris_tb_core::words;
pub use morris_tb_core::{
    Error, Game, Move, Outcome, Position, Result, Subspace, Tables, Value, game, index, notation,
    probe, source,
};
use morris_tb_core::{draft, memo, parallel, sorting};

#[cfg(doctest)]
#[doc = include_str!("../docs/probing.md")]
struct ProbingPage;
