//! Copies, packs and Malom's format.

mod folders;
mod malom;
mod pack;
mod pack_pieces;
mod pack_waits;
mod resuming;
mod sector_values;
