//! Values and ranked moves, read from the tables.

mod batch;
mod cache;
mod derive;
mod derived_cache;
mod moves;
mod needs;
mod open;
mod parallel;
mod survey;
mod tables;

pub use moves::RankedMove;
pub use survey::Stats;
pub use tables::Tables;

pub use crate::table::Detail;
