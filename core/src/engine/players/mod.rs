//! Things that choose moves.

mod fallible;
mod perfect;
mod player;
mod simple;
mod traps;

pub use fallible::Fallible;
pub use perfect::Perfect;
pub(super) use player::no_move;
pub use player::{Choice, Factory, Player, SharedPlayer};
pub use simple::{Random, Scorer};
