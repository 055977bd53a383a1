//! Players: a searching engine, the perfect player, simple opponents, and matches between them.
//!
//! `docs/engine.md` describes how they play.

mod bench;
mod exam;
mod fit;
mod matches;
mod played;
mod sample;
mod solving;
mod tally;
mod uci;

pub use bench::{Bench, bench};
pub use exam::{Exam, Marks};
pub use fit::{Fit, fit};
pub use matches::Match;
pub(crate) use morris_tb_core::engine::random::{Generator, generator};
pub use morris_tb_core::engine::{
    Choice, Experience, Factory, Level, Limits, Player, Random, Report, Score, Scorer, TableUse,
    Weights,
};
pub use played::{Played, Termination};
pub use solving::{Engine, Perfect};
pub use tally::Tally;
pub use uci::Uci;
