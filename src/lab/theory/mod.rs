//! What the tables say about a whole game: its fairness, its rules of thumb and its extremes.

mod fairness;
mod longest;
mod reachable;
mod survey;

pub use fairness::{FairnessStudy, RateResults};
pub use longest::{LongLine, LongLines};
pub use reachable::{Reachable, reachable};
pub use survey::{Kept, Survey, survey};
