//! What makes a position a puzzle.

use std::collections::HashSet;

use crate::game::{Game, Outcome, PlacingCapture, Point, PointSet, Position, Value};
use crate::probe::Resolver;
use crate::{Error, Result, Subspace, Tables};

/// Whether a position is won, and at each of the winner's turns but the last one move is fastest,
/// whichever of the longest defences the loser takes. Its distance must hold under the move limit.
pub(super) fn has_unique_win(tables: &Tables, position: &Position) -> Result<bool> {
    let value = value_with_distance(tables, position)?;
    if value.outcome() != Outcome::Win {
        return Ok(false);
    }
    let Some(mut plies) = value.plies() else { return Ok(false) };
    let mut turns = HashSet::from([*position]);
    while plies > 1 {
        let mut next = HashSet::new();
        for position in &turns {
            let [after] = successors(tables, position, Value::loss(plies - 1))?[..] else {
                return Ok(false);
            };
            next.extend(successors(tables, &after, Value::win(plies - 2))?);
        }
        turns = next;
        plies -= 2;
    }
    Ok(true)
}

fn value_with_distance(tables: &Tables, position: &Position) -> Result<Value> {
    let value = tables
        .read_value(position)?
        .filter(|&value| value == Value::DRAW || value.plies().is_some());
    value.ok_or_else(|| {
        Error::Missing(format!("a puzzle needs the distances of {}", Subspace::of(position)))
    })
}

/// The positions of this value that the moves lead to.
fn successors(tables: &Tables, position: &Position, wanted: Value) -> Result<Vec<Position>> {
    let mut found = Vec::new();
    for after in tables.game().moves(position).into_iter().map(|mv| position.play(mv)) {
        if tables.read_outcome(&after)?.is_none_or(|outcome| outcome == wanted.outcome())
            && value_with_distance(tables, &after)? == wanted
        {
            found.push(after);
        }
    }
    Ok(found)
}

/// Whether one move of several holds a drawn position.
pub(super) fn has_one_saving_move(resolver: &Resolver, position: &Position) -> Result<bool> {
    let pitfalls = resolver.pitfalls(&resolver.tables().fresh_state(position))?;
    Ok(pitfalls.is_some_and(|found| found.mistakes > 0 && found.mistakes + 1 == found.moves))
}

/// Whether a legal move leads here from a position of one of the game's `subspaces`.
pub(super) fn has_previous_move(
    game: &Game,
    subspaces: &HashSet<Subspace>,
    position: &Position,
) -> bool {
    let empty = game.empty(position);
    let most_taken = game.rules().captures(usize::MAX, usize::MAX).min(3);
    let mut paths = vec![(None, None)];
    for to in position.other() {
        paths.extend(empty.map(Some).chain([None]).map(|from| (from, Some(to))));
    }
    let comes_from =
        |taken: PointSet, from_hand: u8, (from, to): (Option<Point>, Option<Point>)| {
            let men = [(position.other() - to) | from, position.mover() | taken];
            let placed = u8::from(from.is_none() && to.is_some());
            let hands = [position.other_hand() + placed, position.mover_hand() + from_hand];
            let before = Position::from_parts(men, hands, !position.side());
            (taken & from).is_empty()
                && subspaces.contains(&Subspace::of(&before))
                && game.moves(&before).into_iter().any(|mv| before.play(mv) == *position)
        };
    let takes_from_hand = game.rules().placing_capture == PlacingCapture::Hand;
    let hand_captures = 0..=if takes_from_hand { most_taken as u8 } else { 0 };
    let mut captures = vec![PointSet::EMPTY];
    for _ in 0..=most_taken {
        for &taken in &captures {
            for from_hand in hand_captures.clone() {
                if paths.iter().any(|&path| comes_from(taken, from_hand, path)) {
                    return true;
                }
            }
        }
        captures = captures
            .iter()
            .flat_map(|&taken| (empty - taken).map(move |man| taken | man))
            .collect();
    }
    false
}
