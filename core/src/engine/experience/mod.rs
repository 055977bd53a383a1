//! What the engine remembers of won and lost games.

#[cfg(feature = "fs")]
mod file;
mod tallies;

pub use tallies::Experience;
