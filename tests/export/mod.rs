//! Copies, packs and Malom's format.

mod folders;
mod malom;
mod pack;
mod resuming;
mod sector_values;
