//! What the tables teach: theory, datasets and learners.

mod chance;
mod choices;
mod classes;
pub mod dataset;
mod held_out;
pub mod matchbox;
#[cfg(feature = "network")]
pub mod network;
mod players;
#[cfg(feature = "plots")]
pub mod plot;
mod reports;
mod saved;
mod sheet;
mod statistics;
mod tally;
pub mod theory;

pub use held_out::{Answers, HeldOut};
pub use morris_tb_core::study::*;
pub use reports::{
    DatasetGrades, Expansion, MatchboxCurve, MatchboxRound, NetworkCurve, NetworkEpoch,
};
pub use sheet::sheet;
pub use statistics::{LimitedCounts, LongLine, LongLines, Perft, Statistics, SubspaceCounts};
pub use tally::Tally;
