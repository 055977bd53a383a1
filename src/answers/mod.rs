//! What the commands print with `--json`, and the server's API returns, as values that serialise.
//!
//! Positions and moves in them are text, so they need no [`Game`](crate::Game) to be shown. Those
//! that need no solver come from `morris-tb-core`.

mod bench;
mod building;
mod learning;
mod openings;
mod pairs;
mod players;
mod statistics;
mod verifying;

pub use bench::Benchmark;
pub use building::{BuildCost, Built, StageTime, VariantCost, VariantCosts};
pub use learning::{
    DatasetGrades, Expansion, MatchboxCurve, MatchboxRound, NetworkCurve, NetworkEpoch,
};
pub use morris_tb_core::answers::*;
pub use openings::{BookMove, FairnessStudy, FirstMistakes, OpeningBook, RateResults, ValuedLine};
pub use players::{ExamResult, FittedWeights, MatchPlayer, MatchResult, StoredExperience};
pub use statistics::{LimitedCounts, LongLine, LongLines, Perft, Statistics, SubspaceCounts};
pub use verifying::{Audited, Checks, DamagedFile, Proved, Sampled, Verified, WrongValue};
