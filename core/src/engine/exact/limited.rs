//! The moves that keep the value under a move limit, from the limit tables.

use std::cmp::Reverse;

use super::Oracle;
use super::advice::{Advice, best, is_safe};
use super::past::Past;
use crate::game::History;
use crate::{Move, Outcome, Result, Value};

/// `None` unless the limit tables show which of `moves` are best.
pub fn advise(
    oracle: &Oracle,
    history: &History,
    past: &Past,
    moves: &[Move],
) -> Result<Option<Advice>> {
    let game = history.game();
    let position = history.position();
    let tables = oracle.limit_tables(&position);
    // A game that has gone past its limit is played as if it had one ply left.
    let clock = history
        .clock()
        .min(game.rules().move_limit(position.on_board()).map_or(usize::MAX, |limit| limit - 1));
    let Some(tables) = tables else { return Ok(None) };
    if tables.fresh_outcome(&position)?.is_none() {
        return Ok(None);
    }
    let mut valued = Vec::new();
    for &mv in moves {
        let value = match past.ends(game, &position, mv) {
            true => Some(Value::DRAW),
            false => tables.move_value(&position, clock, mv)?,
        };
        valued.extend(value.map(|value| (mv, value)));
    }
    let outcome = valued.iter().map(|(_, value)| value.outcome()).max();
    let Some(outcome) = outcome.filter(|&best| best == Outcome::Win || valued.len() == moves.len())
    else {
        return Ok(None);
    };
    let hits = valued.len() as u64;
    valued.retain(|(_, value)| value.outcome() == outcome);
    let keeping: Vec<Move> = valued.iter().map(|&(mv, _)| mv).collect();
    let advice = |moves, value, settled| Advice {
        moves,
        value: Some(value),
        bound: false,
        settled,
        draws: if outcome == Outcome::Draw { keeping.clone() } else { Vec::new() },
        ignores_limit: false,
        hits,
    };
    // The ordinary tables choose among moves that are equal here, where they can.
    let preferred = |moves: Vec<Move>| -> Result<(Vec<Move>, Option<Value>)> {
        let (top, value) = best(oracle, &position, &moves)?;
        Ok(if top.is_empty() { (moves, None) } else { (top, Some(value)) })
    };
    let (shortest, unlimited) = preferred(keeping.clone())?;
    match (outcome, unlimited) {
        (Outcome::Draw, _) => return Ok(Some(advice(shortest, Value::DRAW, false))),
        (Outcome::Win, Some(win)) if is_safe(oracle, past, win)? => {
            return Ok(Some(advice(shortest, win, true)));
        }
        (Outcome::Loss, Some(loss)) if past.outruns_limit(loss) => {
            return Ok(Some(advice(shortest, loss, true)));
        }
        _ => {}
    }
    // Earlier play may have left a repetition for the loser to step into.
    let allows_repetition = |mv: Move| {
        let after = position.play(mv);
        let repeats = |reply: Move| !reply.is_progress() && past.bars(&after.play(reply));
        outcome == Outcome::Win && game.moves(&after).into_iter().any(repeats)
    };
    let merit = |&(mv, value): &(Move, Value)| (Reverse(allows_repetition(mv)), value);
    let top = valued.iter().map(merit).max();
    let soonest = valued.iter().filter(|entry| Some(merit(entry)) == top).map(|&(mv, _)| mv);
    Ok(Some(advice(preferred(soonest.collect())?.0, outcome.into(), true)))
}
