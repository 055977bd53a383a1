//! A played game beside the tables: what each move was worth, and what was better.

use super::reason::{self, Explanation};
use super::{Estimate, Reason, lines};
use crate::game::{GameState, History, Move, Position, Value};
use crate::notation::Record;
use crate::probe::{Resolver, Verdict};
use crate::{Result, Tables};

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
    /// For a mistake, the play after it, as far as its reason takes. Each move keeps the outcome.
    pub refutation: Vec<Move>,
    /// For a mistake, what that play shows.
    pub reason: Option<Reason>,
    /// For a move that no table covers, what an [`Estimator`](super::Estimator) has made of it.
    pub estimate: Option<Estimate>,
}

impl ReviewedPly {
    /// `verdicts` are those of `state` and of the state after the move.
    fn new(state: &GameState, mv: Move, [before, next]: [Verdict; 2]) -> Self {
        let mut after = next.before(mv);
        if state.ending().is_some() {
            // A record may go on after a draw. That move changes nothing.
            after = Verdict { unlimited: after.unlimited, ..before };
        }
        Self {
            position: state.position(),
            mv,
            before: before.value,
            after: after.value,
            unlimited: [before.unlimited, after.unlimited],
            limited: before.limited.zip(after.limited).map(Into::into),
            better: Vec::new(),
            refutation: Vec::new(),
            reason: None,
            estimate: None,
        }
    }

    /// Gives a mistake its lines and its reason. `state` is the one that it was made in.
    fn explain(&mut self, resolver: &Resolver, state: &GameState) -> Result<()> {
        if self.is_mistake() {
            self.better = lines::better(resolver, state)?;
            let better = self.better.first().copied();
            let Explanation { refutation, reason } =
                reason::explain(resolver, state, self.mv, better)?;
            self.refutation = refutation;
            self.reason = Some(reason);
        }
        Ok(())
    }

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
    review_plies(&Resolver::of_game(tables, history)?, history)
}

/// The same without the lines and reasons, which take most of the time.
pub fn review_briefly(tables: &Tables, history: &History) -> Result<Vec<ReviewedPly>> {
    judge_plies(&Resolver::of_game(tables, history)?, history)
}

/// The last ply of [`review`], if the game has one.
pub fn review_last_move(tables: &Tables, history: &History) -> Result<Option<ReviewedPly>> {
    last_ply(&Resolver::of_game(tables, history)?, history)
}

fn first_state(history: &History) -> GameState {
    GameState::new(history.game(), history.positions()[0], history.first_clock().into())
}

pub(crate) fn judge_plies(resolver: &Resolver, history: &History) -> Result<Vec<ReviewedPly>> {
    let mut state = first_state(history);
    let mut verdict = resolver.verdict(&state)?;
    let mut plies = Vec::new();
    // The state before each move. To copy it for each would take quadratic time.
    let mut earlier = state.clone();
    for &mv in history.moves() {
        resolver.go_on()?;
        let before = verdict;
        state.play(mv);
        verdict = resolver.verdict(&state)?;
        plies.push(ReviewedPly::new(&earlier, mv, [before, verdict]));
        earlier.play(mv);
    }
    Ok(plies)
}

pub(crate) fn review_plies(resolver: &Resolver, history: &History) -> Result<Vec<ReviewedPly>> {
    let mut plies = judge_plies(resolver, history)?;
    let mut state = first_state(history);
    for ply in &mut plies {
        ply.explain(resolver, &state)?;
        state.play(ply.mv);
    }
    Ok(plies)
}

pub(crate) fn last_ply(resolver: &Resolver, history: &History) -> Result<Option<ReviewedPly>> {
    let mut earlier = history.clone();
    let Some(mv) = earlier.undo() else { return Ok(None) };
    let state = earlier.state();
    let verdicts = [resolver.verdict(&state)?, resolver.verdict(&history.state())?];
    let mut ply = ReviewedPly::new(&state, mv, verdicts);
    ply.explain(resolver, &state)?;
    Ok(Some(ply))
}
