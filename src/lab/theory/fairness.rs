//! Games between equally fallible players.

use morris_tb_core::internal::classes::Classes;
use morris_tb_core::internal::openings::openings;
use morris_tb_core::internal::random::{Generator, generator};
use morris_tb_core::internal::unsolved;
use rayon::prelude::*;
use serde::Serialize;

use crate::game::{Move, Outcome, Side};
use crate::lab::Tally;
use crate::lab::fallible::ErrorRate;
use crate::pairs::as_map;
use crate::{Job, Result, Tables};
use morris_tb_core::internal::Resolver;

/// Games whose results are held at once.
const BATCH: u64 = 1 << 12;

/// Games between equally fallible players.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FairnessStudy {
    /// For each error rate.
    pub fairness: Vec<RateResults>,
}

/// The games at one error rate, counted for White.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RateResults {
    /// The chance that a player moves at random.
    pub error_rate: f64,
    /// How they ended.
    pub results: Tally,
    /// Their values when the last man had been placed, or at the end if that came first.
    pub after_placing: Tally,
    /// How they ended after each first move, up to symmetry.
    #[serde(serialize_with = "as_map")]
    pub by_first_move: Vec<(String, Tally)>,
}

impl FairnessStudy {
    /// Plays so many games at each error rate. The job counts them.
    ///
    /// With that chance a ply is any legal move, and otherwise any of the best. Games are drawn by
    /// repetition, and by the `no-progress` rule, taken as 100 plies where it is off.
    pub fn new(
        tables: &Tables,
        error_rates: &[f64],
        games: u64,
        seed: u64,
        job: &Job,
    ) -> Result<Self> {
        job.begin(games.saturating_mul(error_rates.len() as u64), "games");
        let mut fairness = Vec::new();
        for &error_rate in error_rates {
            fairness.push(play_at_rate(tables, error_rate, games, seed, job)?);
        }
        Ok(Self { fairness })
    }
}

fn play_at_rate(
    tables: &Tables,
    error_rate: f64,
    games: u64,
    seed: u64,
    job: &Job,
) -> Result<RateResults> {
    let rate = ErrorRate::new(error_rate)?;
    let game = tables.game();
    let classes = Classes::new(game.board());
    let class = |mv| classes.of(&game.start().play(mv));
    let resolver = Resolver::new(tables);
    let firsts = openings(&resolver, &tables.fresh_state(&game.start()))?;
    let name = |mv| game.format_move(&game.start(), mv);
    let mut found = RateResults {
        error_rate,
        results: Tally::default(),
        after_placing: Tally::default(),
        by_first_move: firsts.iter().map(|first| (name(first.mv), Tally::default())).collect(),
    };
    let play_one = |number| -> Result<FallibleGame> {
        job.go_on()?;
        let played = play(&resolver, rate, generator(seed, number))?;
        job.advance(1);
        Ok(played)
    };
    for start in (0..games).step_by(BATCH as usize) {
        let end = games.min(start.saturating_add(BATCH));
        let batch: Vec<_> = (start..end).into_par_iter().map(play_one).collect();
        for played in batch {
            let played = played?;
            found.results.add(played.result);
            found.after_placing.add(played.after_placing);
            for (first, (_, tally)) in firsts.iter().zip(&mut found.by_first_move) {
                if Some(class(first.mv)) == played.first.map(class) {
                    tally.add(played.result);
                }
            }
        }
    }
    Ok(found)
}

/// One game. Its outcomes are for White.
struct FallibleGame {
    first: Option<Move>,
    after_placing: Outcome,
    result: Outcome,
}

fn play(resolver: &Resolver, rate: ErrorRate, rng: Generator) -> Result<FallibleGame> {
    let for_white = |side, outcome: Outcome| if side == Side::White { outcome } else { -outcome };
    let mut first = None;
    let mut after_placing = None;
    let state = rate.play(resolver, rng, |state, mv| {
        let position = state.position();
        if after_placing.is_none() && position.mover_hand() + position.other_hand() == 0 {
            let outcome = resolver.outcome(state)?;
            let outcome = outcome.ok_or_else(|| unsolved(resolver.tables(), &position))?;
            after_placing = Some(for_white(position.side(), outcome));
        }
        first.get_or_insert(mv);
        Ok(())
    })?;
    let winner = state.ending().and_then(|ending| ending.winner());
    let result = winner.map_or(Outcome::Draw, |side| for_white(side, Outcome::Win));
    Ok(FallibleGame { first, after_placing: after_placing.unwrap_or(result), result })
}
