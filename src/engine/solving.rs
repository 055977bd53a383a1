//! The core's engine and perfect player, with this crate's solver to convert long wins.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use morris_tb_core::engine as core;

use super::{Choice, Experience, Level, Limits, Player, Report, TableUse, Weights};
use crate::game::{History, Side};
use crate::solve::InMemorySolver;
use crate::{Game, Move, Position, Result, Tables};

/// Gives a player of this crate the builders of the core's, and its way of playing.
macro_rules! like_the_core {
    ($player:ident: $($builder:ident($type:ty)),*) => {
        impl $player {
            $(
                #[doc = concat!("See [`morris_tb_core::engine::", stringify!($player), "::", stringify!($builder), "`].")]
                #[must_use]
                pub fn $builder(self, setting: $type) -> Self {
                    Self(self.0.$builder(setting))
                }
            )*
        }

        impl From<$player> for core::$player {
            fn from(player: $player) -> Self {
                player.0
            }
        }

        impl Player for $player {
            fn start_game(&mut self, seed: u64) -> Result<()> {
                self.0.start_game(seed)
            }

            fn set_stop(&mut self, flag: Arc<AtomicBool>) {
                self.0.set_stop(flag);
            }

            fn choose(&mut self, history: &History) -> Result<Choice> {
                self.0.choose(history)
            }

            fn end_game(&mut self, history: &History, winner: Option<Side>) -> Result<()> {
                self.0.end_game(history, winner)
            }
        }
    };
}

/// A searching player: strong with no tables, stronger with some, and perfect with all.
///
/// It is [the core's](core::Engine), with a solver for long wins in tables without distances.
#[derive(Debug)]
pub struct Engine(core::Engine);

like_the_core!(Engine:
    with_tables(Arc<Tables>),
    with_table_use(TableUse),
    with_weights(&Weights),
    with_experience(Arc<Experience>),
    with_threads(usize),
    with_hash_bytes(usize),
    with_pruning(bool),
    with_limits(Limits),
    with_noise(u16),
    with_level(Level),
    with_seed(u64)
);

impl Engine {
    /// An engine with the default weights, one thread, and no tables or experience.
    pub fn new(game: &Game) -> Self {
        Self(core::Engine::new(game).with_solver(Arc::new(InMemorySolver)))
    }

    /// The evaluation of a position as it stands, in hundredths of a man for the side to move.
    pub fn evaluate(&self, position: &Position) -> i32 {
        self.0.evaluate(position)
    }

    /// Chooses a move in a game's current position. A table that cannot be read is an error.
    pub fn search(&mut self, history: &History, limits: &Limits) -> Result<Report> {
        self.0.search(history, limits)
    }

    /// Like [`Engine::search`], and calls `progress` after each depth.
    pub fn search_with(
        &mut self,
        history: &History,
        limits: &Limits,
        progress: impl FnMut(&Report),
    ) -> Result<Report> {
        self.0.search_with(history, limits, progress)
    }
}

/// Never gives up value, and sets traps.
///
/// It is [the core's](core::Perfect), with a solver for long wins in tables without distances.
#[derive(Debug)]
pub struct Perfect(core::Perfect);

like_the_core!(Perfect: with_traps(bool), with_limits(Limits));

impl Perfect {
    /// A player from these tables, whose choices among equal moves follow from `seed`.
    pub fn new(tables: Arc<Tables>, seed: u64) -> Self {
        Self(core::Perfect::new(tables, seed).with_solver(Arc::new(InMemorySolver)))
    }

    /// Its move. Where the tables do not show which moves keep the value,
    /// [`Error::Missing`](crate::Error::Missing).
    pub fn best_move(&mut self, history: &History) -> Result<Move> {
        self.0.best_move(history)
    }
}
