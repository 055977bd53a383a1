//! What the tables say about a whole game: its openings, its fairness and its extremes.

mod fairness;
mod longest;
mod openings;
mod reachable;
mod reports;
mod survey;
mod tree;

pub use fairness::{Fairness, fairness};
pub use longest::{Deepest, longest};
pub use openings::{EarliestMistakes, Opening, earliest_mistakes, openings};
pub use reachable::{Reachable, reachable};
pub use reports::{BookMove, FairnessStudy, FirstMistakes, OpeningBook, RateResults, ValuedLine};
pub use survey::{Kept, Survey, survey};
pub use tree::{Branch, Shape, record, tree};
