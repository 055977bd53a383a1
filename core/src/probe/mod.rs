//! Values and ranked moves, read from the tables.

mod batch;
mod cache;
mod derive;
mod derived_cache;
mod fresh;
mod limited;
mod needs;
mod open;
mod packed;
mod promise;
mod resolver;
mod survey;
mod tables;
mod verdict;

pub(crate) use derived_cache::DerivedCache;
pub use fresh::RankedMove;
pub use limited::LimitTables;
pub(crate) use promise::promise;
#[doc(hidden)]
pub use resolver::{Line, Pitfalls, Resolver, Stop};
pub use survey::Stats;
pub use tables::Tables;
pub use verdict::{JudgedMove, Verdict};

pub use crate::table::Detail;
