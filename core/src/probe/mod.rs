//! Values and ranked moves, read from the tables.

mod batch;
mod cache;
mod derive;
mod derived_cache;
mod limited;
mod moves;
mod needs;
mod open;
mod packed;
mod promise;
mod survey;
mod tables;

pub(crate) use derived_cache::DerivedCache;
pub use limited::LimitTables;
pub use moves::RankedMove;
pub(crate) use moves::follow;
pub(crate) use promise::promise;
pub use survey::Stats;
pub use tables::Tables;

pub use crate::table::Detail;
