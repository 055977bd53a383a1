//! Chooses among equal moves by the chance that a fallible opponent errs.
//!
//! The opponent plays as [`Fallible`] does, but now and then
//! moves at random. The tables say which of its likely moves give up value. An expectimax over
//! the most promising lines adds up the chances of its next few moves.

use std::collections::HashMap;
use std::sync::Arc;

use rand::RngExt;

use super::fallible::{Expected, Fallible};
use crate::engine::limits::Budget;
use crate::engine::random::Generator;
use crate::game::History;
use crate::probe::{LimitTables, Resolver, try_all};
use crate::{Move, Outcome, Position, Result, Tables};

/// The share of the opponent's moves that are made at random.
const CARELESS: f64 = 0.1;
/// For each of our moves in a line, how many candidates are followed to our next.
const FOLLOWED: [usize; 2] = [3, 1];
/// The most candidates weighed at the root, and further on.
const WIDTHS: [usize; 2] = [16, 5];
/// From a slow source only so many are weighed, each by the likely replies to it and no further.
const SLOW_WIDTH: usize = 3;
/// Replies less likely than this are not followed.
const UNLIKELY: f64 = 0.25;
/// An error counts for less with each move that it takes, as the model may be wrong.
const PATIENCE: f64 = 0.9;
/// The chance of a later error that is granted to an opponent who looks hopelessly placed.
const PRESSURE: f64 = 0.3;
/// Chances at the root are varied by up to this share of themselves.
const VARIETY: f64 = 0.05;
const MOST_FORECASTS: usize = 100_000;

/// What the opponent is expected to do in a position.
#[derive(Clone, Debug)]
struct Forecast {
    /// The chance that its move gives up value.
    errs: f64,
    /// The positions after its likely sound moves, with their chances.
    sound: Vec<(Position, f64)>,
    /// The chance that it errs later, guessed from how bad the position looks to it.
    later: f64,
}

#[derive(Debug)]
pub struct Trapper {
    tables: Arc<Tables>,
    /// Those for the move limit of the game in hand.
    limited: Option<LimitTables>,
    model: Fallible,
    forecasts: HashMap<Position, Forecast>,
    /// The tables' epoch when the forecasts were made.
    epoch: u32,
}

impl Trapper {
    pub fn new(tables: Arc<Tables>) -> Self {
        Self {
            model: Fallible::new(tables.game()),
            tables,
            limited: None,
            forecasts: HashMap::new(),
            epoch: 0,
        }
    }

    pub fn forget(&mut self) -> Result<()> {
        self.forecasts.clear();
        self.model.forget()
    }

    /// The most promising of `moves`, which all have this outcome. There must be one.
    pub fn choose(
        &mut self,
        history: &History,
        moves: &[Move],
        outcome: Outcome,
        budget: Budget<'_>,
        rng: &mut Generator,
    ) -> Result<Move> {
        if self.forecasts.len() > MOST_FORECASTS || self.epoch != self.tables.epoch() {
            self.forecasts.clear();
            self.epoch = self.tables.epoch();
        }
        self.limited = self.tables.limited(history.game().rules());
        let position = history.position();
        let is_slow = self.tables.has_slow_source();
        if is_slow && !self.can_afford(history, moves[0])? {
            let by_looks = moves.iter().min_by_key(|&&mv| self.model.evaluate(&position.play(mv)));
            return Ok(*by_looks.unwrap_or(&moves[0]));
        }
        let mut best = moves[0];
        let mut best_chance = -1.0;
        let mut line =
            history.positions()[history.moves().len() - history.quiet_plies()..].to_vec();
        for (mv, chance) in self.weigh(&position, moves.to_vec(), outcome, 0, &mut line, budget)? {
            let careless =
                if is_slow { 0.0 } else { self.share_of_errors(&position.play(mv), outcome)? };
            let chance = (1.0 - CARELESS) * chance + CARELESS * careless;
            let varied = chance * (1.0 + VARIETY * rng.random::<f64>());
            if varied > best_chance {
                best = mv;
                best_chance = varied;
            }
        }
        Ok(best)
    }

    /// Whether the replies to a move can be judged without much fetching.
    fn can_afford(&self, history: &History, mv: Move) -> Result<bool> {
        let after = history.position().play(mv);
        let reply = history.game().moves(&after).first().map(|&reply| after.play(reply));
        Ok(!Resolver::of_game(&self.tables, history)?.is_dear(&reply.unwrap_or(after))?)
    }

    /// The best few of `moves` that keep our outcome, each with the chance that an error follows.
    /// `line` holds the positions so far: a trap that was passed once is not worth setting again.
    fn weigh(
        &mut self,
        position: &Position,
        mut moves: Vec<Move>,
        outcome: Outcome,
        level: usize,
        line: &mut Vec<Position>,
        budget: Budget<'_>,
    ) -> Result<Vec<(Move, f64)>> {
        moves.sort_by_key(|&mv| self.model.evaluate(&position.play(mv)));
        let is_slow = self.tables.has_slow_source();
        if is_slow {
            moves.truncate(SLOW_WIDTH);
            try_all(moves.iter().map(|&mv| self.forecast(&position.play(mv), outcome).map(drop)))?;
        }
        let mut weighed = Vec::new();
        for mv in moves {
            let after = position.play(mv);
            if weighed.len() == WIDTHS[level.min(1)] || budget.expired() {
                break;
            } else if level > 0 && !self.keeps(&after, outcome)? {
                continue;
            }
            let Forecast { errs, later, .. } = *self.forecast(&after, outcome)?;
            weighed
                .push((mv, if line.contains(&after) { 0.0 } else { errs + (1.0 - errs) * later }));
        }
        weighed.sort_by(|a, b| b.1.total_cmp(&a.1));
        let Some(&followed) = FOLLOWED.get(level).filter(|_| !is_slow) else { return Ok(weighed) };
        weighed.truncate(followed);
        for (mv, chance) in weighed.iter_mut().filter(|(_, chance)| *chance > 0.0) {
            let after = position.play(*mv);
            let Forecast { errs, sound, later } = self.forecast(&after, outcome)?.clone();
            line.push(after);
            *chance = errs;
            for (next, likelihood) in sound {
                let mut then = later;
                if likelihood >= UNLIKELY {
                    let moves = self.tables.game().moves(&next);
                    let chances = self.weigh(&next, moves, outcome, level + 1, line, budget)?;
                    then = chances.iter().fold(0.0, |best, &(_, chance)| chance.max(best));
                }
                *chance += likelihood * PATIENCE * then;
            }
            line.pop();
        }
        Ok(weighed)
    }

    /// Whether the side to move gets at least `goal`. The model is a guess, so it takes every clock
    /// to be 0.
    fn reaches(&self, position: &Position, goal: Outcome) -> Result<Option<bool>> {
        if let Some(limited) = &self.limited
            && let Some(reaches) = limited.files().reaches(position, goal)?
        {
            return Ok(Some(reaches));
        }
        self.tables.reaches(position, goal)
    }

    /// Whether a position, with the opponent to move, still gives us `outcome`.
    fn keeps(&self, position: &Position, outcome: Outcome) -> Result<bool> {
        Ok(outcome == Outcome::Loss || self.reaches(position, Outcome::Win)? == Some(false))
    }

    /// Whether a position, with us to move, is better for us than `outcome`.
    fn is_gift(&self, position: &Position, outcome: Outcome) -> Result<bool> {
        let better = if outcome == Outcome::Loss { Outcome::Draw } else { Outcome::Win };
        Ok(self.reaches(position, better)? == Some(true))
    }

    fn share_of_errors(&self, position: &Position, outcome: Outcome) -> Result<f64> {
        let moves = self.tables.game().moves(position);
        let mut errors = 0;
        for &mv in &moves {
            errors += u32::from(self.is_gift(&position.play(mv), outcome)?);
        }
        Ok(f64::from(errors) / moves.len().max(1) as f64)
    }

    fn forecast(&mut self, position: &Position, outcome: Outcome) -> Result<&Forecast> {
        if !self.forecasts.contains_key(position) {
            let Expected { moves: likely, score: top } = self.model.expect(position)?;
            let later = PRESSURE / (1.0 + (f64::from(top.clamp(-1000, 1000)) / 100.0).exp());
            let mut forecast = Forecast { errs: 0.0, sound: Vec::new(), later };
            let gifts =
                try_all(likely.iter().map(|&(mv, _)| self.is_gift(&position.play(mv), outcome)))?;
            for ((mv, likelihood), is_gift) in likely.into_iter().zip(gifts) {
                let next = position.play(mv);
                if is_gift {
                    forecast.errs += likelihood;
                } else {
                    forecast.sound.push((next, likelihood));
                }
            }
            self.forecasts.insert(*position, forecast);
        }
        Ok(&self.forecasts[position])
    }
}
