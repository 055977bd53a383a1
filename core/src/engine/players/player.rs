//! What every player does.

use std::sync::Arc;

use crate::game::{History, Side};
use crate::{Error, Job, Move, Result};

/// A player's answer when it is its turn.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Choice {
    /// It moves. In a match, an illegal move forfeits the game.
    Move(Move),
    /// It gives up this game, for this reason.
    Forfeit(String),
    /// It cannot play on, as it has a limit of its own on the plies without a placement or
    /// capture. A match calls the game a draw.
    Draw,
}

/// Something that plays, one game at a time. An error from it ends a whole match.
///
/// ```
/// use morris_tb_core::engine::{Choice, Player};
/// use morris_tb_core::game::History;
///
/// struct First;
///
/// impl Player for First {
///     fn choose(&mut self, history: &History) -> morris_tb_core::Result<Choice> {
///         Ok(Choice::Move(history.game().moves(&history.position())[0]))
///     }
/// }
/// ```
pub trait Player: Send {
    /// Gives it a job that any thread may stop. It should then end its choice at once, with any
    /// move or with [`Error::Stopped`]. A job in the player's own limits comes first.
    fn set_job(&mut self, job: Job) {
        let _ = job;
    }

    /// Called before each game. All of the game's chance should come from `seed`.
    fn start_game(&mut self, seed: u64) -> Result<()> {
        let _ = seed;
        Ok(())
    }

    /// Chooses in the game's current position, which has a legal move.
    fn choose(&mut self, history: &History) -> Result<Choice>;

    /// Asked when a move has both blocked the opponent and reached the move limit. That wins,
    /// unless a player's own rules call it a draw, as Sanmill's do.
    fn claims_draw(&mut self, history: &History) -> Result<bool> {
        let _ = history;
        Ok(false)
    }

    /// Called after each game, with its winner if it had one over the board.
    fn end_game(&mut self, history: &History, winner: Option<Side>) -> Result<()> {
        let _ = (history, winner);
        Ok(())
    }
}

/// Makes a player for each thread of a match.
pub type Factory<'a> = dyn Fn() -> Result<Box<dyn Player>> + Sync + 'a;

pub fn no_move() -> Error {
    Error::input("the game is over, so there is no move to choose")
}

/// A player that no game changes, so that many games can share it in an `Arc`.
pub trait SharedPlayer: Send + Sync {
    /// As [`Player::choose`].
    fn choice(&self, history: &History) -> Result<Choice>;
}

impl<P: SharedPlayer> Player for Arc<P> {
    fn choose(&mut self, history: &History) -> Result<Choice> {
        self.choice(history)
    }
}
