//! Positions from games that the tables play against themselves.

use morris_tb_core::internal::Resolver;
use morris_tb_core::internal::random::generator;

use crate::lab::fallible::ErrorRate;
use crate::{Error, Job, Move, Position, Result, Tables, parallel};

/// The most games that are played at once. The first rounds are smaller, for those who want few plies.
const LARGEST_ROUND: u64 = 1 << 10;

/// One ply of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlayedPly {
    /// The game's number, from 0.
    pub game: u64,
    /// The position before it.
    pub position: Position,
    /// The plies since the last placement or capture, before it.
    pub clock: usize,
    /// The move.
    pub mv: Move,
}

/// The first `count` plies of games from the start. With the chance `error_rate` a ply is any legal
/// move, and otherwise any of the best. The result does not depend on the number of threads.
pub fn self_play(
    tables: &Tables,
    count: usize,
    error_rate: f64,
    seed: u64,
    job: &Job,
) -> Result<Vec<PlayedPly>> {
    let rate = ErrorRate::new(error_rate)?;
    let resolver = Resolver::new(tables).with_job(job);
    let play = |game| {
        let mut plies = Vec::new();
        rate.play(&resolver, generator(seed, game), |state, mv| {
            plies.push(PlayedPly { game, position: state.position(), clock: state.clock(), mv });
            Ok(())
        })?;
        if plies.is_empty() {
            return Err(Error::input("the game is over before its first move"));
        }
        Ok(plies)
    };
    let mut plies = Vec::new();
    let mut games = 0;
    while plies.len() < count {
        let round = (games / 4 + 2).min(LARGEST_ROUND);
        plies.extend(parallel::map(games..games + round, play)?.into_iter().flatten());
        games += round;
    }
    plies.truncate(count);
    Ok(plies)
}
