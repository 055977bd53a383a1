//! Games between equally fallible players.

use rand::RngExt;
use rand::seq::SliceRandom;

use crate::arena::{Generator, generator};
use crate::game::{GameState, Move, Outcome, Side};
use crate::lab::chance;
use crate::lab::classes::Classes;
use crate::lab::{Tally, choices};
use crate::parallel;
use crate::probe::Resolver;
use crate::{Error, Result, Tables};

/// Games whose results are held at once.
const BATCH: u64 = 1 << 12;

/// The results of games between two players who slip equally often, all for White.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fairness {
    /// How the games ended.
    pub results: Tally,
    /// What the tables said when the last man had been placed, or at the end if that came first.
    pub after_placing: Tally,
    /// How the games ended, by the first move up to symmetry.
    pub by_first_move: Vec<(Move, Tally)>,
}

/// Plays games in which each ply is, with chance `error_rate`, any legal move, and otherwise any
/// of the best. They are drawn by repetition, and by the `no-progress` rule, taken as 100 plies
/// where it is off. `progress` is called after each game.
pub fn fairness(
    tables: &Tables,
    error_rate: f64,
    games: u64,
    seed: u64,
    progress: impl Fn() + Sync,
) -> Result<Fairness> {
    if !(0.0..=1.0).contains(&error_rate) {
        return Err(Error::input(format!("an error rate is from 0 to 1, not {error_rate}")));
    }
    let game = tables.game();
    let mut fairness = Fairness::default();
    let classes = Classes::new(game.board());
    let class = |mv| classes.of(&game.start().play(mv));
    let resolver = Resolver::new(tables);
    let firsts = super::openings(&resolver, &tables.fresh_state(&game.start()))?;
    fairness.by_first_move = firsts.iter().map(|first| (first.mv, Tally::default())).collect();
    for first in (0..games).step_by(BATCH as usize) {
        let play =
            |number| play(&resolver, error_rate, generator(seed, number)).inspect(|_| progress());
        let played = parallel::map(first..games.min(first.saturating_add(BATCH)), play)?;
        for game in played {
            fairness.results.add(game.result);
            fairness.after_placing.add(game.after_placing);
            for (mv, tally) in &mut fairness.by_first_move {
                if Some(class(*mv)) == game.first.map(class) {
                    tally.add(game.result);
                }
            }
        }
    }
    Ok(fairness)
}

struct Played {
    first: Option<Move>,
    after_placing: Outcome,
    result: Outcome,
}

fn play(resolver: &Resolver, error_rate: f64, mut rng: Generator) -> Result<Played> {
    let tables = resolver.tables();
    let game = tables.game();
    let for_white = |side, outcome: Outcome| if side == Side::White { outcome } else { -outcome };
    let mut state = tables.fresh_state(&game.start());
    let mut first = None;
    let mut after_placing = None;
    while state.ending().is_none() && state.clock() < chance::patience(game, &state.position()) {
        let position = state.position();
        if after_placing.is_none() && position.mover_hand() + position.other_hand() == 0 {
            let outcome = resolver.outcome(&state)?;
            let outcome = outcome.ok_or_else(|| choices::unsolved(tables, &position))?;
            after_placing = Some(for_white(position.side(), outcome));
        }
        let mut moves = state.moves();
        moves.shuffle(&mut rng);
        let slips = rng.random_bool(error_rate);
        let mv = if slips { moves[0] } else { first_best(resolver, &state, &moves)? };
        first.get_or_insert(mv);
        state.play(mv);
    }
    let winner = state.ending().and_then(|ending| ending.winner());
    let result = winner.map_or(Outcome::Draw, |side| for_white(side, Outcome::Win));
    Ok(Played { first, after_placing: after_placing.unwrap_or(result), result })
}

fn first_best(resolver: &Resolver, state: &GameState, moves: &[Move]) -> Result<Move> {
    let verdict = resolver.verdict(state)?;
    if let Some(mv) = resolver.first_best(state, verdict, moves)? {
        return Ok(mv);
    }
    if verdict.value.or(verdict.doubted()).is_none() {
        return Err(choices::unsolved(resolver.tables(), &state.position()));
    }
    // A draw rule leaves the value in doubt, so this is the likeliest move.
    Ok(resolver.rank(state, moves)?[0].mv)
}
