//! One kind of move, made in every position of a sheet at once.

mod links;
mod masks;
pub(super) mod pass;
pub(super) mod steps;
pub(super) mod strips;
