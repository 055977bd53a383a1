//! The learners as players. They do not learn while they play.

use std::sync::Arc;

use morris_tb_core::engine::{Choice, Player};
use morris_tb_core::internal::random::{Generator, generator};
use rand::RngExt;

use super::matchbox::Matchbox;
use crate::game::{History, Move};
use crate::{Error, Result};

impl Matchbox {
    /// A player that draws its moves from these boxes.
    pub fn player(self: Arc<Self>, seed: u64) -> impl Player {
        MatchboxPlayer { boxes: self, rng: generator(seed, 0) }
    }
}

struct MatchboxPlayer {
    boxes: Arc<Matchbox>,
    rng: Generator,
}

impl Player for MatchboxPlayer {
    fn start_game(&mut self, seed: u64) -> Result<()> {
        self.rng = generator(seed, 0);
        Ok(())
    }

    fn choose(&mut self, history: &History) -> Result<Choice> {
        choice(self.boxes.choose(&history.position(), self.rng.random()))
    }
}

/// Plays its most probable legal move.
#[cfg(feature = "network")]
impl morris_tb_core::engine::SharedPlayer for super::network::Network {
    fn choice(&self, history: &History) -> Result<Choice> {
        choice(self.choose(&history.position())?)
    }
}

fn choice(mv: Option<Move>) -> Result<Choice> {
    mv.map(Choice::Move).ok_or_else(|| Error::input("the game is over, so there is no move"))
}
