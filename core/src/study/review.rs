//! A played game beside the tables: what each move was worth, and what was better.

use crate::game::{History, Move, Outcome, Position, Value};
use crate::notation::Record;
use crate::probe::{LimitTables, follow};
use crate::{Error, Result, Tables};

/// The plies shown of a line that holds a draw, which has no end.
const DRAWN_PLIES: usize = 6;

/// One move of a reviewed game. Values are for the side that moved, and `None` without a table.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReviewedPly {
    /// Where it was played.
    pub position: Position,
    /// The move.
    pub mv: Move,
    /// The value of the position.
    pub before: Option<Value>,
    /// The value of the move, counting its ply. After a best move it equals `before`.
    pub after: Option<Value>,
    /// The same two under the game's move limit, if limit tables give both.
    pub limited: Option<[Value; 2]>,
    /// For a mistake, a best move and the play after it; otherwise empty.
    pub better: Vec<Move>,
}

impl ReviewedPly {
    /// Whether the outcome got worse, under the move limit if that is known. A slower win is no
    /// mistake.
    pub fn is_mistake(&self) -> bool {
        self.judged().is_some_and(|[before, after]| after.outcome() < before.outcome())
    }

    /// The values before and after that it is judged by.
    pub(super) fn judged(&self) -> Option<[Value; 2]> {
        self.limited.or(self.before.zip(self.after).map(Into::into))
    }
}

/// The place of the mistake that decided a record's game: the last one, unless the game ended
/// otherwise than it should have from there.
pub fn decisive_ply(plies: &[ReviewedPly], record: &Record) -> Option<usize> {
    let place = plies.iter().rposition(ReviewedPly::is_mistake)?;
    let [_, after] = plies[place].judged()?;
    let result = record.outcome_for(plies[place].position.side());
    result.is_none_or(|result| result == after.outcome()).then_some(place)
}

/// Judges every move of a game.
///
/// ```
/// use morris_tb_core::{Game, Tables, Value, study};
///
/// let game = Game::standard();
/// let records = game.parse_records("WW./B../.B./.....W/.../..B/... w 0 0\n g4-g7xb6")?;
/// let plies = study::review(&Tables::embedded(&game), records[0].history())?;
/// assert_eq!(plies[0].after, Some(Value::win(1)));
/// # Ok::<(), morris_tb_core::Error>(())
/// ```
pub fn review(tables: &Tables, history: &History) -> Result<Vec<ReviewedPly>> {
    if history.game().identity() != tables.game().identity() {
        return Err(Error::input("the game and the tables differ in their rules"));
    }
    let limit_tables = tables.limited(history.game().rules());
    let judge = |((&position, &mv), clock): ((&Position, &Move), usize)| {
        let before = tables.value(&position)?;
        let after = tables.value(&position.play(mv))?.map(Value::before);
        let mut ply =
            ReviewedPly { position, mv, before, after, limited: None, better: Vec::new() };
        if let Some(limited) = &limit_tables {
            let values =
                limited.value(&position, clock)?.zip(limited.move_value(&position, clock, mv)?);
            ply.limited = values.map(Into::into);
        }
        if ply.is_mistake() {
            ply.better = match limit_tables.as_ref().filter(|_| ply.limited.is_some()) {
                Some(limited) => better_limited_line(limited, &position, clock)?,
                None => better_line(tables, &position)?,
            };
        }
        Ok(ply)
    };
    history.positions().iter().zip(history.moves()).zip(history.clocks()).map(judge).collect()
}

/// A win to its end, or the move that holds a draw.
fn better_limited_line(
    tables: &LimitTables,
    position: &Position,
    clock: usize,
) -> Result<Vec<Move>> {
    let line = tables.best_line(position, clock, usize::MAX)?;
    if !line.is_empty() {
        return Ok(line);
    }
    let best = tables.moves(position, clock)?.into_iter().take(1);
    Ok(best.filter(|ranked| ranked.value.is_some()).map(|ranked| ranked.mv).collect())
}

/// A win to its end, a draw for a few plies, and one move where there are no distances to follow.
fn better_line(tables: &Tables, position: &Position) -> Result<Vec<Move>> {
    let most = match tables.value(position)? {
        Some(value) if value.plies().is_some() => return tables.best_line(position, usize::MAX),
        Some(Value::DRAW) => DRAWN_PLIES,
        _ => 1,
    };
    follow(position, most, |position| best_move(tables, position))
}

/// Of the moves that hold a draw, the one that leaves the opponent most room to err.
fn best_move(tables: &Tables, position: &Position) -> Result<Option<Move>> {
    let (outcome, mut moves) = (tables.outcome(position)?, tables.moves(position)?);
    moves.retain(|ranked| outcome.is_some() && ranked.value.map(Value::outcome) == outcome);
    if outcome != Some(Outcome::Draw) {
        return Ok(moves.first().map(|ranked| ranked.mv));
    }
    let mut best = (None, -1.0);
    for ranked in moves {
        let share = pitfalls(tables, &position.play(ranked.mv))?.map_or(0.0, Pitfalls::share);
        if share > best.1 {
            best = (Some(ranked.mv), share);
        }
    }
    Ok(best.0)
}

/// How many of a position's moves go wrong.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pitfalls {
    /// The legal moves.
    pub moves: usize,
    /// Those that make the mover's outcome worse.
    pub mistakes: usize,
}

impl Pitfalls {
    /// The share of mistakes, from 0 to 1.
    pub fn share(self) -> f64 {
        self.mistakes as f64 / self.moves.max(1) as f64
    }
}

/// Counts the mover's mistakes, or gives `None` if a table that would tell is missing.
pub fn pitfalls(tables: &Tables, position: &Position) -> Result<Option<Pitfalls>> {
    let Some(before) = tables.outcome(position)? else { return Ok(None) };
    let moves = tables.game().moves(position);
    let mut counts = Pitfalls { moves: moves.len(), mistakes: 0 };
    for mv in moves.into_iter().filter(|_| before != Outcome::Loss) {
        let Some(reply) = tables.outcome(&position.play(mv))? else { return Ok(None) };
        counts.mistakes += usize::from(-reply < before);
    }
    Ok(Some(counts))
}
