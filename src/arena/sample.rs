//! Seeded games of fallible players, as a source of positions and openings.

use std::collections::HashSet;

use morris_tb_core::internal::random::{Generator, generator};
use rand::RngExt;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use crate::{Error, Move, Outcome, Position, Result, Tables};
use morris_tb_core::internal::Resolver;

/// The share of moves that are made at random; the rest keep the value.
const CARELESS: f64 = 0.25;
const GAME_PLIES: usize = 60;
/// The chance that a game offers one of its positions.
const OFFERED: f64 = 0.25;
const GAMES_A_ROUND: u64 = 256;

/// The first of `moves` that the tables do not show to give up value.
pub fn first_sound(tables: &Tables, position: &Position, moves: &[Move]) -> Result<Option<Move>> {
    let resolver = Resolver::new(tables);
    let state = tables.fresh_state(position);
    let before = resolver.outcome(&state)?;
    for &mv in moves {
        let after = resolver.move_outcome(&state, mv)?;
        if after.is_none_or(|after| after >= before.unwrap_or(Outcome::Draw)) {
            return Ok(Some(mv));
        }
    }
    Ok(None)
}

/// What `keep` makes of distinct positions that the tables cover, in an order that depends only
/// on the seed: `count` of them, or fewer if the games stop giving new ones.
pub fn positions<T: Send>(
    tables: &Tables,
    count: usize,
    seed: u64,
    keep: impl Fn(&Position, Outcome) -> Result<Option<T>> + Sync,
) -> Result<Vec<T>> {
    let mut kept = Vec::new();
    let mut seen = HashSet::new();
    for first in (0..).step_by(GAMES_A_ROUND as usize) {
        let play = |number| play(tables, generator(seed, number), &keep);
        let games: Vec<_> = (first..first + GAMES_A_ROUND).into_par_iter().map(play).collect();
        let before = kept.len();
        for found in games {
            for (position, item) in found? {
                if seen.insert(position) {
                    kept.push(item);
                }
            }
        }
        if kept.len() >= count || kept.len() == before {
            break;
        }
    }
    if kept.is_empty() {
        let command = tables.build_command(tables.game());
        let message = format!("the tables cover no suitable position; `{command}` makes them");
        return Err(Error::Missing(message));
    }
    kept.truncate(count);
    Ok(kept)
}

fn play<T>(
    tables: &Tables,
    mut rng: Generator,
    keep: impl Fn(&Position, Outcome) -> Result<Option<T>>,
) -> Result<Vec<(Position, T)>> {
    let mut position = tables.game().start();
    let mut found = Vec::new();
    for _ in 0..GAME_PLIES {
        let mut moves = tables.game().moves(&position);
        moves.shuffle(&mut rng);
        let Some(&any) = moves.first() else { break };
        if rng.random_bool(OFFERED)
            && let Some(outcome) = tables.outcome(&position)?
        {
            found.extend(keep(&position, outcome)?.map(|item| (position, item)));
        }
        let careless = rng.random_bool(CARELESS);
        let sound = if careless { None } else { first_sound(tables, &position, &moves)? };
        position = position.play(sound.unwrap_or(any));
    }
    Ok(found)
}
