//! Verdicts on moves, and the lines of play that follow from them.

use std::cmp::Reverse;

use super::Resolver;
use crate::Result;
use crate::game::{GameState, Move, Outcome, Value};
use crate::notation::Transcript;
use crate::probe::{JudgedMove, Verdict, try_all};

/// The probes of a search for one of the many replies to one of many moves.
const REPLY_STEPS: usize = 300;

/// Best play from a position.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line {
    /// The moves. A draw has none.
    pub moves: Vec<Move>,
    /// Whether the game goes on after them, and nothing at hand shows how.
    pub is_cut_short: bool,
}

/// How many of a position's moves go wrong.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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

impl Resolver<'_> {
    /// What is known of a legal move, for the side that makes it.
    pub fn move_verdict(&self, state: &GameState, mv: Move) -> Result<Verdict> {
        Ok(self.verdict(&state.after(mv))?.before(mv))
    }

    /// The outcome of [`Resolver::move_verdict`].
    pub fn move_outcome(&self, state: &GameState, mv: Move) -> Result<Option<Outcome>> {
        Ok(self.outcome(&state.after(mv))?.map(|outcome| -outcome))
    }

    /// The same with little search, for one of the many replies to one of many moves.
    pub(crate) fn reply_outcome(&self, state: &GameState, mv: Move) -> Result<Option<Outcome>> {
        self.clone().with_steps(REPLY_STEPS).move_outcome(state, mv)
    }

    /// Some legal moves with their verdicts, best first.
    pub fn rank(&self, state: &GameState, moves: &[Move]) -> Result<Vec<JudgedMove>> {
        let unsearched = self.clone().with_steps(0);
        let judge =
            |&mv: &Move| Ok(JudgedMove { mv, verdict: unsearched.move_verdict(state, mv)? });
        let mut ranked = try_all(moves.iter().map(judge))?;
        if !state.is_free() {
            // The likeliest moves are searched first, and each search that fails halves the next.
            ranked.sort_by_key(|judged| Reverse(judged.verdict.unlimited));
            let mut steps = self.steps;
            for JudgedMove { mv, verdict } in &mut ranked {
                *verdict = self.clone().with_steps(steps).move_verdict(state, *mv)?;
                if verdict.doubted().is_some() {
                    steps = (steps / 2).max(REPLY_STEPS);
                }
            }
        }
        let add_wait = |judged| self.add_move_wait(&state.position(), judged);
        let mut ranked = try_all(ranked.into_iter().map(add_wait))?;
        sort_best_first(&mut ranked);
        Ok(ranked)
    }

    /// The verdict where a transcript stops. In an unfinished turn, that of the best capture.
    pub fn turn_verdict(&self, transcript: &Transcript) -> Result<Verdict> {
        match transcript.unfinished() {
            Some(_) => Ok(self.turn(transcript)?.0),
            None => self.verdict(&transcript.history().state()),
        }
    }

    /// That verdict, and the moves that can be made there, best first.
    pub fn turn(&self, transcript: &Transcript) -> Result<(Verdict, Vec<JudgedMove>)> {
        let state = transcript.history().state();
        let position = state.position();
        if state.ending().is_some() {
            return Ok((self.add_wait(&position, self.verdict(&state)?)?, Vec::new()));
        }
        let mut moves = self.rank(&state, &transcript.choices())?;
        if transcript.unfinished().is_some() {
            return Ok((Verdict::best_of(&moves), moves));
        }
        let mut verdict = self.add_wait(&position, self.verdict(&state)?)?;
        if verdict.doubted().is_some() {
            // Together, the searches of the moves have seen more than that of the position.
            verdict.value = Verdict::best_of(&moves).value;
        }
        self.put_the_wait_first(&position, verdict, &mut moves)?;
        Ok((verdict, moves))
    }

    /// The first of `moves` that is as good as the state's own `verdict`: it keeps the outcome, and
    /// the distance if that is known, and otherwise the wait.
    pub fn first_best(
        &self,
        state: &GameState,
        verdict: Verdict,
        moves: &[Move],
    ) -> Result<Option<Move>> {
        let Some(value) = verdict.value else { return Ok(None) };
        let mut doubted = Vec::new();
        for &mv in moves {
            let after = state.after(mv);
            if value == Value::DRAW {
                if self.outcome(&after)? == Some(Outcome::Draw) {
                    return Ok(Some(mv));
                }
            } else if self.apparent_outcome(&after.position(), after.clock())?
                == Some(-value.outcome())
            {
                let read = self.read(&after.position(), after.clock())?.before(mv);
                // Only a move that the files call best is searched at once.
                let is_likely = match value.plies() {
                    Some(_) => read.unlimited == Some(value),
                    None if verdict.limited.is_none() => read.limited.is_none(),
                    None => {
                        let judged = JudgedMove { mv, verdict: read };
                        let waited = self.add_move_wait(&state.position(), judged)?;
                        waited.verdict.limited == verdict.limited
                    }
                };
                if !is_likely {
                    doubted.push(mv);
                } else if is_as_good(self.move_verdict(state, mv)?, value) {
                    return Ok(Some(mv));
                }
            }
        }
        let best = self.rank(state, &doubted)?;
        Ok(best.iter().find(|judged| is_as_good(judged.verdict, value)).map(|judged| judged.mv))
    }

    /// Play in which the winner hurries and the loser delays: to the end of the game, or for `most`
    /// plies. It follows the distances where they hold, and elsewhere the waits.
    pub fn line(&self, state: &GameState, most: usize) -> Result<Line> {
        let mut state = state.clone();
        let mut line = Line::default();
        while line.moves.len() < most && state.ending().is_none() {
            self.go_on()?;
            let verdict = self.add_wait(&state.position(), self.verdict(&state)?)?;
            if verdict.value == Some(Value::DRAW) {
                break;
            }
            let mut best = self.quickest_win(&state)?;
            if best.is_none() && shows_progress(verdict) {
                best = self.first_best(&state, verdict, &state.moves())?;
            }
            if best.is_none() && verdict.limited.and_then(Value::plies).is_some() {
                // The searches of the moves have not found the distance again.
                let by_wait = Verdict { value: verdict.outcome().map(Value::from), ..verdict };
                best = self.first_best(&state, by_wait, &state.moves())?;
            }
            let Some(mv) = best else {
                line.is_cut_short = true;
                break;
            };
            line.moves.push(mv);
            state.play(mv);
        }
        Ok(line)
    }

    /// [`Resolver::line`] from where a transcript stops, given what [`Resolver::turn`] has found.
    pub fn turn_line(
        &self,
        transcript: &Transcript,
        verdict: Verdict,
        moves: &[JudgedMove],
    ) -> Result<Line> {
        let state = transcript.history().state();
        if verdict.value == Some(Value::DRAW) {
            return Ok(Line::default());
        }
        let Some(best) = moves.first() else { return Ok(Line::default()) };
        if !shows_progress(verdict) || best.verdict.outcome() != verdict.outcome() {
            return Ok(Line { moves: Vec::new(), is_cut_short: true });
        }
        let mut line = self.line(&state.after(best.mv), usize::MAX)?;
        line.moves.insert(0, best.mv);
        Ok(line)
    }

    /// Counts the mover's mistakes, or gives `None` if the outcome of a move is unknown.
    pub fn pitfalls(&self, state: &GameState) -> Result<Option<Pitfalls>> {
        self.go_on()?;
        let Some(before) = self.outcome(state)? else { return Ok(None) };
        let moves = state.moves();
        let mut counts = Pitfalls { moves: moves.len(), mistakes: 0 };
        if before == Outcome::Loss {
            return Ok(Some(counts));
        }
        for after in try_all(moves.into_iter().map(|mv| self.reply_outcome(state, mv)))? {
            let Some(after) = after else { return Ok(None) };
            counts.mistakes += usize::from(after < before);
        }
        Ok(Some(counts))
    }
}

pub(super) fn sort_best_first(moves: &mut [JudgedMove]) {
    moves.sort_by_key(|judged| (judged.verdict.standing(), Reverse(judged.verdict.unlimited)));
}

/// Whether a move has a decided state's value, as far as that goes.
fn is_as_good(verdict: Verdict, value: Value) -> bool {
    match value.plies() {
        Some(_) => verdict.value == Some(value),
        None => verdict.outcome() == Some(value.outcome()),
    }
}

/// Whether a win or loss is known, with a distance or a wait to follow.
fn shows_progress(verdict: Verdict) -> bool {
    let wait = verdict.limited.and_then(Value::plies);
    verdict.value.is_some_and(|value| value.plies().is_some() || wait.is_some())
}
