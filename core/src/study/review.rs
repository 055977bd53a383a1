//! A played game beside the tables: what each move was worth, and what was better.

use crate::game::{GameState, History, Move, Outcome, Position, Value};
use crate::notation::Record;
use crate::probe::{Pitfalls, Resolver, Verdict};
use crate::{Result, Tables};

/// The plies shown of a line that holds a draw, which has no end.
const DRAWN_PLIES: usize = 6;

/// One move of a reviewed game. Values are for the side that moved, under the rules in force,
/// and `None` where they are unknown.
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
    /// The same two in the ordinary tables.
    pub unlimited: [Option<Value>; 2],
    /// The same two under the game's move limit, if limit tables give both.
    pub limited: Option<[Value; 2]>,
    /// For a mistake, a best move and the play after it; otherwise empty.
    pub better: Vec<Move>,
}

impl ReviewedPly {
    /// Whether the outcome is known to have got worse. A slower win is no mistake.
    pub fn is_mistake(&self) -> bool {
        self.judged().is_some_and(|[before, after]| after.outcome() < before.outcome())
    }

    /// The values before and after that it is judged by.
    pub(super) fn judged(&self) -> Option<[Value; 2]> {
        Some([self.before?, self.after?])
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
    judge_plies(&Resolver::of_game(tables, history)?, history)
}

pub(crate) fn judge_plies(resolver: &Resolver, history: &History) -> Result<Vec<ReviewedPly>> {
    let first = history.positions()[0];
    let mut state = GameState::new(history.game(), first, history.first_clock().into());
    let mut verdict = resolver.verdict(&state)?;
    let mut plies = Vec::new();
    // The state before each move. To copy it for each would take quadratic time.
    let mut earlier = state.clone();
    for &mv in history.moves() {
        resolver.go_on()?;
        let before = verdict;
        state.play(mv);
        verdict = resolver.verdict(&state)?;
        let mut after = verdict.before(mv);
        if earlier.ending().is_some() {
            // A record may go on after a draw. That move changes nothing.
            after = Verdict { unlimited: after.unlimited, ..before };
        }
        let mut ply = ReviewedPly {
            position: earlier.position(),
            mv,
            before: before.value,
            after: after.value,
            unlimited: [before.unlimited, after.unlimited],
            limited: before.limited.zip(after.limited).map(Into::into),
            better: Vec::new(),
        };
        if ply.is_mistake() {
            ply.better = better_line(resolver, &earlier, before)?;
        }
        plies.push(ply);
        earlier.play(mv);
    }
    Ok(plies)
}

/// A win to its end, a draw for a few plies, and one move where there are no distances to follow.
fn better_line(resolver: &Resolver, state: &GameState, verdict: Verdict) -> Result<Vec<Move>> {
    if verdict.value == Some(Value::DRAW) {
        return drawing_line(resolver, state.clone());
    }
    let line = resolver.line(state, usize::MAX)?.moves;
    if !line.is_empty() {
        return Ok(line);
    }
    Ok(Vec::from_iter(resolver.first_best(state, verdict, &state.moves())?))
}

/// Moves that hold a draw, each the one that leaves the opponent most room to err.
fn drawing_line(resolver: &Resolver, mut state: GameState) -> Result<Vec<Move>> {
    let mut line = Vec::new();
    while line.len() < DRAWN_PLIES {
        let mut best = None;
        let mut best_share = -1.0;
        for mv in state.moves() {
            if resolver.move_outcome(&state, mv)? == Some(Outcome::Draw) {
                let share = resolver.pitfalls(&state.after(mv))?.map_or(0.0, Pitfalls::share);
                if share > best_share {
                    best = Some(mv);
                    best_share = share;
                }
            }
        }
        let Some(mv) = best else { break };
        line.push(mv);
        state.play(mv);
    }
    Ok(line)
}
