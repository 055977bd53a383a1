//! Measuring players: matches, exams and benchmarks, outside engines, and the fitting of weights.
//!
//! `docs/internals/engine.md` describes them.

mod bench;
mod benchmark;
mod exam;
mod experience;
mod fit;
mod matches;
mod played;
mod sample;
mod score;
pub(crate) mod spec;
mod uci;

pub use bench::{Bench, bench};
pub use benchmark::Benchmark;
pub use exam::{Exam, ExamResult, Marks};
pub use experience::StoredExperience;
pub use fit::{FittedWeights, fit};
pub use matches::Match;
pub use played::{Played, Termination};
pub use score::{MatchPlayer, MatchResult};
pub use spec::{EngineSpec, PlayerSpec};
pub use uci::Uci;
