//! The evaluation: terms, and their weights.

mod terms;
mod weights;

pub use terms::{Assessment, Evaluator};
pub use weights::{LARGEST, STAGES, TERMS, Weights};
