//! Positions to practise on, drawn from the tables.

use rand::seq::{IndexedRandom, SliceRandom};

use super::review::pitfalls;
use crate::engine::random::{Generator, generator};
use crate::game::{Outcome, Point, PointSet, Position, Value};
use crate::{Error, Result, Subspace, Tables};

/// Random arrangements that are tried before a kind of position counts as rare.
const TRIES: usize = 20_000;
/// How many rare positions a scan of the table collects to choose from.
const CHOICE: usize = 64;

/// What the side to move must do in a drill.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// Win, at any distance.
    Win,
    /// Win in exactly so many plies against the longest defence.
    WinIn(u16),
    /// Find the only move that holds the draw.
    Hold,
}

/// A position of a subspace that fits a goal, chosen by `seed`. `None` if none is found; for
/// [`Goal::WinIn`] that means that there is none.
pub fn drill(
    tables: &Tables,
    subspace: Subspace,
    goal: Goal,
    seed: u64,
) -> Result<Option<Position>> {
    let missing =
        |what| Error::Missing(format!("{subspace} has no {what}; `morris build` makes them"));
    let stats = tables.stats(subspace)?.ok_or_else(|| missing("tables"))?;
    let count = match goal {
        Goal::Win => stats.wins,
        Goal::Hold => stats.draws,
        Goal::WinIn(plies) => {
            let counts = tables.histogram(subspace)?.ok_or_else(|| missing("distances"))?;
            counts.get(usize::from(plies)).copied().filter(|_| plies % 2 == 1).unwrap_or(0)
        }
    };
    if count == 0 {
        return Ok(None);
    }
    let (game, mut rng) = (tables.game(), generator(seed, 0));
    let common = subspace.arrangements(game) / count < TRIES as u64;
    for _ in (0..TRIES).filter(|_| common) {
        let position = any_position(tables, subspace, &mut rng);
        if fits(tables, &position, goal)? {
            return Ok(Some(position));
        }
    }
    let value = match goal {
        Goal::Win => Outcome::Win.into(),
        Goal::WinIn(plies) => Value::win(plies),
        Goal::Hold => Value::DRAW,
    };
    // Asking for a quarter of them at most ends the scan early.
    let distinct = count as usize / game.board().symmetries().len();
    let mut found = tables.find(subspace, value, (distinct / 4).clamp(1, CHOICE))?;
    found.shuffle(&mut rng);
    for position in found {
        if fits(tables, &position, goal)? {
            return Ok(game.board().symmetries().choose(&mut rng).map(|turn| position.image(turn)));
        }
    }
    Ok(None)
}

fn any_position(tables: &Tables, subspace: Subspace, rng: &mut Generator) -> Position {
    let mut points: Vec<Point> = tables.game().board().points().collect();
    points.shuffle(rng);
    let mut points = points.into_iter();
    let men = [subspace.mover, subspace.other]
        .map(|men| points.by_ref().take(men.into()).collect::<PointSet>());
    subspace.position(tables.game(), men)
}

fn fits(tables: &Tables, position: &Position, goal: Goal) -> Result<bool> {
    Ok(match goal {
        Goal::Win => tables.outcome(position)? == Some(Outcome::Win),
        Goal::WinIn(plies) => tables.value(position)? == Some(Value::win(plies)),
        Goal::Hold => {
            tables.outcome(position)? == Some(Outcome::Draw)
                && pitfalls(tables, position)?
                    .is_some_and(|p| p.mistakes > 0 && p.mistakes + 1 == p.moves)
        }
    })
}
