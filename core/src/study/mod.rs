//! What the tables teach a player: reviews, searches and drills.

mod annotate;
mod drill;
mod filter;
mod finder;
mod pattern;
mod puzzle;
mod review;

pub use annotate::annotate;
#[cfg(feature = "serde")]
pub(crate) use drill::PUZZLE_PLIES;
pub use drill::{Goal, drill};
pub use filter::Filter;
pub use finder::Finder;
pub use pattern::Pattern;
pub use review::{Pitfalls, ReviewedPly, decisive_ply, pitfalls, review};
