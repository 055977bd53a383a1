//! What the tables teach: theory, datasets and learners.

mod chance;
mod choices;
mod curves;
pub mod dataset;
mod fallible;
mod held_out;
pub mod matchbox;
#[cfg(feature = "network")]
pub mod network;
mod players;
#[cfg(feature = "plots")]
pub mod plot;
mod saved;
mod sheet;
mod statistics;
mod tally;
pub mod theory;

pub use curves::{MatchboxCurve, MatchboxRound, NetworkCurve, NetworkEpoch};
pub use held_out::{Answers, HeldOut};
pub use sheet::sheet;
pub use statistics::{LimitedCounts, Perft, Statistics, SubspaceCounts};
pub use tally::Tally;
