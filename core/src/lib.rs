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
mod job;
#[doc(hidden)]
pub mod memo;
pub mod notation;
#[doc(hidden)]
pub mod parallel;
pub mod probe;
pub mod study;
#[doc(hidden)]
pub mod table;
#[doc(hidden)]
pub mod words;

pub use cpu::Cpu;
#[doc(hidden)]
pub use cpu::instructions;
pub use error::{Error, Result};
pub use game::{Game, Move, Outcome, Position, Subspace, Value};
pub use job::{Job, Progress};
pub use probe::Tables;
pub use table::source;
