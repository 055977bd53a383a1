//! Players: a searching engine, the perfect player, and simple opponents.
//!
//! `docs/internals/engine.md` describes how they play.

#[allow(missing_docs)]
pub(crate) mod eval;
mod exact;
mod experience;
mod level;
mod limits;
mod players;
pub(crate) mod random;
mod report;
pub(crate) mod search;

pub use crate::probe::{ProgressSolver, ProgressTable};
pub use eval::Weights;
pub use exact::TableUse;
pub use experience::Experience;
pub use level::{Level, Strength};
#[cfg(feature = "api")]
pub(crate) use limits::Budget;
pub use limits::Limits;
pub(crate) use players::Fallible;
pub use players::{Choice, Factory, Perfect, Player, Random, Scorer, SharedPlayer};
pub use report::{Report, Score};
pub use search::Engine;
