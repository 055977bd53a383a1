#![doc = include_str!("../README.md")]

#[cfg(feature = "serde")]
pub mod answers;
#[cfg(feature = "api")]
pub mod api;
#[allow(missing_docs)]
mod cpu;
#[cfg(feature = "fs")]
#[allow(missing_docs)]
mod draft;
pub mod engine;
mod error;
pub mod game;
#[doc(hidden)]
pub mod internal;
mod job;
mod lines;
#[allow(missing_docs)]
mod memo;
pub mod notation;
mod parallel;
pub mod probe;
pub mod study;
#[allow(missing_docs)]
mod table;
mod words;

pub use error::{Error, Result};
pub use game::{Game, Move, Outcome, Position, Subspace, Value};
pub use job::{Job, Progress};
pub use probe::Tables;
pub use table::source;
