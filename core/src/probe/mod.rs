//! Values and ranked moves, read from the tables.

mod batch;
mod cache;
mod derive;
mod derived_cache;
mod fresh;
mod limited;
mod needs;
mod open;
mod pack;
mod packed;
mod progress;
mod promise;
mod resolver;
mod survey;
mod tables;
mod verdict;

pub(crate) use derived_cache::DerivedCache;
pub use fresh::RankedMove;
pub use limited::LimitTables;
#[doc(hidden)]
pub use needs::build_command;
#[doc(hidden)]
pub use pack::Pack;
pub use progress::{ProgressSolver, ProgressTable};
pub(crate) use promise::promise;
#[doc(hidden)]
pub use resolver::{Line, Pitfalls, Resolver};
pub use survey::Stats;
pub use tables::Tables;
pub use verdict::{JudgedMove, Verdict};

pub use crate::table::Detail;
