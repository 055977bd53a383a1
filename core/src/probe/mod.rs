//! Values and ranked moves, read from the tables.

mod banned;
mod batch;
mod cache;
mod derive;
mod derived_cache;
mod fresh;
mod limited;
pub(crate) mod needs;
mod open;
#[allow(missing_docs)]
pub(crate) mod pack;
mod packed;
mod pending;
mod progress;
mod promise;
pub(crate) mod resolver;
mod survey;
mod tables;
pub(crate) mod verdict;

pub use fresh::RankedMove;
pub use limited::LimitTables;
pub(crate) use pending::try_all;
pub use progress::{ProgressSolver, ProgressTable};
pub(crate) use promise::promise;
pub(crate) use resolver::{Pitfalls, Resolver};
pub use survey::Stats;
pub use tables::Tables;
pub(crate) use verdict::JudgedMove;
pub use verdict::Verdict;

pub use crate::table::Detail;
