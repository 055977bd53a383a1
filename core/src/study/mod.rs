//! What the tables teach a player: reviews, searches, drills and openings.

mod annotate;
#[allow(missing_docs)]
pub(crate) mod classes;
mod drill;
mod estimate;
mod filter;
mod finder;
mod lines;
pub(crate) mod openings;
mod pattern;
mod puzzle;
mod reason;
mod review;
mod scan;
pub(crate) mod traps;
pub(crate) mod unsolved;

pub use annotate::{annotate, annotated};
pub use drill::{Goal, drill};
#[cfg(feature = "serde")]
pub(crate) use drill::{MOST_TRIES, PUZZLE_PLIES, find_drill};
pub use estimate::{Estimate, Estimator};
pub use filter::Filter;
pub use finder::Finder;
pub use pattern::Pattern;
pub use reason::{Reason, ReasonKind};
pub use review::{ReviewedPly, decisive_ply, review, review_briefly, review_last_move};
#[cfg(feature = "api")]
pub(crate) use review::{judge_plies, last_ply, review_plies};
pub(crate) use unsolved::unsolved;
