//! The evaluation: terms, and their weights.

mod terms;
mod weights;

pub use terms::{Evaluator, Survey};
pub use weights::{LARGEST, STAGES, TERMS, Weights};
