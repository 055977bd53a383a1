//! The two lines of play that go with a mistake: what was better, and what refutes it.

use std::cmp::Reverse;

use super::traps::Traps;
use crate::Result;
use crate::engine::Engine;
use crate::game::{GameState, Move, Outcome, Value};
use crate::probe::{JudgedMove, Resolver, Verdict};

/// The plies shown of a line that holds a draw, which has no end.
const DRAWN_PLIES: usize = 6;
/// The plies of a win that are sought where each must be fetched, or no distance leads the way.
const COSTLY_PLIES: usize = 16;
/// The most plies that are played to reach a draw by rule.
const MOST_PLIES: usize = 400;

/// A win to its end, a draw for a few plies, and one move where there are no distances to follow.
pub(super) fn better(resolver: &Resolver, state: &GameState) -> Result<Vec<Move>> {
    let verdict = resolver.verdict(state)?;
    if verdict.value == Some(Value::DRAW) {
        return trappy_draw(resolver, state.clone());
    }
    let line = resolver.line(state, usize::MAX)?.moves;
    if !line.is_empty() {
        return Ok(line);
    }
    Ok(Vec::from_iter(resolver.first_best(state, verdict, &state.moves())?))
}

/// Moves that hold a draw, each the one that the opponent most probably answers with a mistake.
fn trappy_draw(resolver: &Resolver, mut state: GameState) -> Result<Vec<Move>> {
    let mut traps = Traps::new(state.game());
    let mut line = Vec::new();
    while line.len() < DRAWN_PLIES {
        let mut draws = Vec::new();
        for mv in state.moves() {
            if resolver.move_outcome(&state, mv)? == Some(Outcome::Draw) {
                let verdict = Verdict { value: Some(Value::DRAW), ..Verdict::default() };
                draws.push(JudgedMove { mv, verdict });
            }
        }
        let lures = traps.order(resolver, &state, &draws)?;
        let Some(best) = lures.first() else { break };
        line.push(best.judged.mv);
        state.play(best.judged.mv);
    }
    Ok(line)
}

/// Play from the state after a mistake, in which every move keeps the outcome.
pub(super) fn refutation(resolver: &Resolver, state: &GameState) -> Result<Vec<Move>> {
    let mut state = state.clone();
    if resolver.outcome(&state)? == Some(Outcome::Draw) {
        return natural_line(resolver, state, DRAWN_PLIES);
    }
    let most = if resolver.tables().has_slow_source() { COSTLY_PLIES } else { usize::MAX };
    let mut line = resolver.line(&state, most)?.moves;
    for &mv in &line {
        state.play(mv);
    }
    line.extend(natural_line(resolver, state, COSTLY_PLIES.saturating_sub(line.len()))?);
    Ok(line)
}

/// Of the moves that keep the outcome, each side takes the one that a short search likes best.
fn natural_line(resolver: &Resolver, mut state: GameState, plies: usize) -> Result<Vec<Move>> {
    let mut line = Vec::new();
    while line.len() < plies && state.ending().is_none() {
        let moves = Engine::by_a_glance(state.game(), &state.position())?;
        let Some(mv) = first_that_keeps(resolver, &state, moves)? else { break };
        line.push(mv);
        state.play(mv);
    }
    Ok(line)
}

/// Play from a state that only a draw rule saves: one side hurries, and the other delays.
pub(super) fn to_the_draw(resolver: &Resolver, state: &GameState) -> Result<Vec<Move>> {
    let mut state = state.clone();
    let mut line = Vec::new();
    while line.len() < MOST_PLIES {
        let mut valued = Vec::new();
        for mv in state.moves() {
            let after = resolver.tables().read_value(&state.position().play(mv))?;
            valued.push((mv, after.map(Value::before)));
        }
        valued.sort_by_key(|&(_, unlimited)| Reverse(unlimited));
        let moves = valued.into_iter().map(|(mv, _)| mv).collect();
        let Some(mv) = first_that_keeps(resolver, &state, moves)? else { break };
        line.push(mv);
        state.play(mv);
    }
    Ok(line)
}

/// The first of these moves that is known to keep the outcome.
pub(super) fn first_that_keeps(
    resolver: &Resolver,
    state: &GameState,
    moves: Vec<Move>,
) -> Result<Option<Move>> {
    resolver.go_on()?;
    let Some(outcome) = resolver.outcome(state)? else { return Ok(None) };
    for mv in moves {
        if resolver.move_outcome(state, mv)? == Some(outcome) {
            return Ok(Some(mv));
        }
    }
    Ok(None)
}
