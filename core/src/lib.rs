#![doc = include_str!("../README.md")]
//!
//! Items that this documentation hides serve the crate `morris-tb`, and may change in any release.

#[cfg(feature = "serde")]
pub mod answers;
#[cfg(feature = "api")]
pub mod api;
mod cpu;
#[cfg(feature = "fs")]
#[doc(hidden)]
pub mod draft;
pub mod engine;
mod error;
pub mod game;
pub mod index;
#[doc(hidden)]
pub mod memo;
pub mod notation;
#[doc(hidden)]
pub mod pack;
#[doc(hidden)]
pub mod parallel;
pub mod probe;
#[doc(hidden)]
pub mod sorting;
pub mod source;
pub mod study;
#[doc(hidden)]
pub mod table;
#[doc(hidden)]
pub mod words;

pub use cpu::Cpu;
#[doc(hidden)]
pub use cpu::instructions;
pub use error::{Error, Result};
pub use game::{Game, Move, Outcome, Position, Value};
pub use index::Subspace;
pub use probe::Tables;
