//! Values and ranked moves, read from the tables.

mod answers;
mod batch;
mod cache;
mod derive;
mod moves;
mod shelf;
mod survey;
mod tables;

pub use moves::RankedMove;
pub use survey::Stats;
pub use tables::Tables;

pub use crate::table::Detail;
