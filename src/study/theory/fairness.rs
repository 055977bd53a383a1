//! Games between equally fallible players.

use rand::RngExt;
use rand::seq::SliceRandom;

use crate::engine::{Generator, generator};
use crate::game::{History, Move, Outcome, Position, Side};
use crate::parallel;
use crate::study::chance;
use crate::study::classes::Classes;
use crate::study::{Tally, choices};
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
    let (game, mut fairness) = (tables.game(), Fairness::default());
    let classes = Classes::new(game.board());
    let class = |mv| classes.of(&game.start().play(mv));
    let firsts = super::openings(tables, &game.start())?;
    fairness.by_first_move = firsts.iter().map(|first| (first.mv, Tally::default())).collect();
    for first in (0..games).step_by(BATCH as usize) {
        let play =
            |number| play(tables, error_rate, generator(seed, number)).inspect(|_| progress());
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

fn play(tables: &Tables, error_rate: f64, mut rng: Generator) -> Result<Played> {
    let game = tables.game();
    let mut history = History::new(game, game.start());
    while history.ending().is_none()
        && history.quiet_plies() < chance::patience(game, &history.position())
    {
        let position = history.position();
        let mut moves = game.moves(&position);
        moves.shuffle(&mut rng);
        let slips = rng.random_bool(error_rate);
        history.play(if slips { moves[0] } else { first_best(tables, &position, &moves)? })?;
    }
    let for_white = |side, outcome: Outcome| if side == Side::White { outcome } else { -outcome };
    let winner = history.ending().and_then(|ending| ending.winner());
    let result = winner.map_or(Outcome::Draw, |side| for_white(side, Outcome::Win));
    let after_placing =
        match history.positions().iter().find(|p| p.mover_hand() + p.other_hand() == 0) {
            Some(position) => for_white(position.side(), choices::outcome(tables, position)?),
            None => result,
        };
    Ok(Played { first: history.moves().first().copied(), after_placing, result })
}

/// Probes as little as it can: most moves tried are best, or fail on their outcome alone.
fn first_best(tables: &Tables, position: &Position, moves: &[Move]) -> Result<Move> {
    let best = choices::value(tables, position)?;
    for &mv in moves {
        let after = position.play(mv);
        if -choices::outcome(tables, &after)? != best.outcome() {
            continue;
        }
        let Some(plies) = best.plies() else { return Ok(mv) };
        if choices::value(tables, &after)?.before().plies().is_none_or(|own| own == plies) {
            return Ok(mv);
        }
    }
    Err(Error::Missing(format!(
        "no move of {} has its value; `morris verify` finds the faulty table",
        tables.game().format_position(position)
    )))
}
