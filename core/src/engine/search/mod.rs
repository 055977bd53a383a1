//! The search: NegaMax alpha-beta with the tables at its leaves.

mod deepen;
mod engine;
mod leaves;
mod negamax;
mod order;
mod path;
pub(crate) mod scale;
pub(super) mod transpositions;

pub use engine::Engine;
