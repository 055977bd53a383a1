//! One kind of move, made in every position of a sheet at once.

pub(super) mod columns;
mod links;
mod masks;
pub(super) mod pass;
mod rows;
pub(super) mod steps;
pub(super) mod strips;
