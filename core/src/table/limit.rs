//! How limit tables are named, and how they store their distances.
//!
//! Their distance is the *wait*: the plies to the next placement, capture or end. A file holds it
//! in the byte where others hold half their plies. So a wait *w* is read and counted as a win in
//! 2*w* + 1 or a loss in 2*w*, and all the code for blocks serves both kinds.

use crate::game::{Game, Outcome, Rules, Subspace, Value, graph};

/// The name of the limit tables' folder within their rule set's: `limit-100`, or `limit-100-10`
/// where the endgame has a limit of its own.
pub fn limit_name([usual, endgame]: [u16; 2]) -> String {
    if usual == endgame { format!("limit-{usual}") } else { format!("limit-{usual}-{endgame}") }
}

/// The reverse of [`limit_name`].
pub fn limits_named(name: &str) -> Option<[u16; 2]> {
    let numbers = name.strip_prefix("limit-")?;
    let (usual, endgame) = numbers.split_once('-').unwrap_or((numbers, numbers));
    let limits = [usual.parse().ok()?, endgame.parse().ok()?];
    let is_exact = limit_name(limits) == name;
    (is_exact && rules_with(Rules::default(), limits).move_limits() == Some(limits))
        .then_some(limits)
}

/// The same game with these move limits.
pub fn with_limits(game: &Game, limits: [u16; 2]) -> crate::Result<Game> {
    game.with_rules(rules_with(*game.rules(), limits))
}

fn rules_with(mut rules: Rules, [usual, endgame]: [u16; 2]) -> Rules {
    rules.no_progress = usual;
    rules.endgame_no_progress = if endgame == usual { 0 } else { endgame };
    rules
}

/// The wait of every position of a subspace whose mover can only place. No file stores it.
#[inline]
pub fn fixed_wait(game: &Game, subspace: Subspace) -> Option<u16> {
    graph::must_place(game, subspace).then(|| graph::after_placing(game, subspace).is_some().into())
}

/// An outcome with its wait, as the files' code takes it.
#[inline]
pub fn stored_wait(outcome: Outcome, wait: u16) -> Value {
    outcome.in_plies(2 * wait + u16::from(outcome == Outcome::Win))
}

/// The reverse of [`stored_wait`].
#[inline]
pub fn read_wait(stored: Value) -> Value {
    stored.plies().map_or(stored, |plies| stored.outcome().in_plies(plies / 2))
}
