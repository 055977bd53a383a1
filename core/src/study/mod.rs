//! What the tables teach a player: reviews, searches, drills and openings.

mod annotate;
#[allow(missing_docs)]
pub(crate) mod classes;
mod drill;
mod filter;
mod finder;
pub(crate) mod openings;
mod pattern;
mod puzzle;
mod review;
mod scan;
pub(crate) mod unsolved;

pub use annotate::annotate;
#[cfg(feature = "api")]
pub(crate) use annotate::annotate_by;
pub use drill::{Goal, drill};
#[cfg(feature = "serde")]
pub(crate) use drill::{PUZZLE_PLIES, find_drill};
pub use filter::Filter;
pub use finder::Finder;
pub use pattern::Pattern;
#[cfg(feature = "serde")]
pub(crate) use review::judge_plies;
pub use review::{ReviewedPly, decisive_ply, review};
pub(crate) use unsolved::unsolved;
