//! What the tables teach a player: reviews and drills.

mod drill;
mod review;

pub use drill::{Goal, drill};
pub use review::{Pitfalls, ReviewedPly, pitfalls, review};
