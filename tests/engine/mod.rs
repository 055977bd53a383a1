//! The search and the players.

mod experience;
mod search;
mod tables;
