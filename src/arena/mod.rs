//! Players: a searching engine, the perfect player, simple opponents, and matches between them.
//!
//! `docs/engine.md` describes how they play.

mod bench;
mod benchmark;
mod exam;
mod fit;
mod matches;
mod played;
mod reports;
mod sample;
mod tally;
mod uci;

pub use bench::{Bench, bench};
pub use benchmark::Benchmark;
pub use exam::{Exam, Marks};
pub use fit::{Fit, fit};
pub use matches::Match;
pub(crate) use morris_tb_core::engine::random::{Generator, generator};
pub use morris_tb_core::engine::{
    Choice, Engine, Experience, Factory, Level, Limits, Perfect, Player, Random, Report, Score,
    Scorer, TableUse, Weights,
};
pub use played::{Played, Termination};
pub use reports::{ExamResult, FittedWeights, MatchPlayer, MatchResult, StoredExperience};
pub use tally::Tally;
pub use uci::Uci;
