//! Games between two players who are perfect but for their slips.

use morris_tb_core::internal::random::Generator;
use morris_tb_core::internal::{GameState, Resolver, unsolved};
use rand::RngExt;
use rand::seq::SliceRandom;

use super::chance;
use crate::{Error, Move, Result};

/// The chance that a ply is any legal move. Otherwise it is any of the best.
#[derive(Clone, Copy, Debug)]
pub(super) struct ErrorRate(f64);

impl ErrorRate {
    pub fn new(chance: f64) -> Result<Self> {
        if !(0.0..=1.0).contains(&chance) {
            return Err(Error::input(format!("an error rate is from 0 to 1, not {chance}")));
        }
        Ok(Self(chance))
    }

    /// Plays a game from the start, and gives its last state. `visit` gets each move, with the state
    /// before it.
    pub fn play(
        self,
        resolver: &Resolver,
        mut rng: Generator,
        mut visit: impl FnMut(&GameState, Move) -> Result<()>,
    ) -> Result<GameState> {
        let game = resolver.tables().game();
        let mut state = resolver.tables().fresh_state(&game.start());
        while state.ending().is_none() && state.clock() < chance::patience(game, &state.position())
        {
            resolver.go_on()?;
            let mut moves = state.moves();
            moves.shuffle(&mut rng);
            let slips = rng.random_bool(self.0);
            let mv = if slips { moves[0] } else { first_best(resolver, &state, &moves)? };
            visit(&state, mv)?;
            state.play(mv);
        }
        Ok(state)
    }
}

fn first_best(resolver: &Resolver, state: &GameState, moves: &[Move]) -> Result<Move> {
    let verdict = resolver.verdict(state)?;
    if let Some(mv) = resolver.first_best(state, verdict, moves)? {
        return Ok(mv);
    }
    if verdict.value.or(verdict.doubted()).is_none() {
        return Err(unsolved(resolver.tables(), &state.position()));
    }
    // A draw rule leaves the value in doubt, so this is the likeliest move.
    Ok(resolver.rank(state, moves)?[0].mv)
}
