//! Chooses among equal moves by the chance that a fallible opponent errs.
//!
//! The opponent is modelled as a shallow search whose scores are blurred, and which now and then
//! moves at random. The tables say which of its likely moves give up value. An expectimax over
//! the most promising lines adds up the chances of its next few moves.

use std::collections::HashMap;
use std::sync::Arc;

use rand::RngExt;

use super::Player;
use crate::engine::Engine;
use crate::engine::limits::Budget;
use crate::engine::random::Generator;
use crate::game::History;
use crate::probe::LimitTables;
use crate::{Move, Outcome, Position, Result, Tables};

/// The plies that the opponent sees.
const SIGHT: u8 = 4;
/// A move that looks worse by this many hundredths of a man is e times less likely.
const BLUR: f64 = 8.0;
/// Moves that look worse than the best by this much are never played on purpose.
const MARGIN: i32 = 20;
/// The share of the opponent's moves that are made at random.
const CARELESS: f64 = 0.1;
/// For each of our moves in a line, how many candidates are followed to our next.
const FOLLOWED: [usize; 2] = [3, 1];
/// The most candidates weighed at the root, and further on.
const WIDTHS: [usize; 2] = [16, 5];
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
    model: Engine,
    forecasts: HashMap<Position, Forecast>,
    /// The tables' epoch when the forecasts were made.
    epoch: u32,
}

impl Trapper {
    pub fn new(tables: Arc<Tables>) -> Self {
        Self {
            model: Engine::new(tables.game()),
            tables,
            limited: None,
            forecasts: HashMap::new(),
            epoch: 0,
        }
    }

    pub fn forget(&mut self) -> Result<()> {
        self.forecasts.clear();
        self.model.start_game(0)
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
        let mut best = moves[0];
        let mut best_chance = -1.0;
        let mut line =
            history.positions()[history.moves().len() - history.quiet_plies()..].to_vec();
        for (mv, chance) in self.weigh(&position, moves.to_vec(), outcome, 0, &mut line, budget)? {
            let careless = self.share_of_errors(&position.play(mv), outcome)?;
            let chance = (1.0 - CARELESS) * chance + CARELESS * careless;
            let varied = chance * (1.0 + VARIETY * rng.random::<f64>());
            if varied > best_chance {
                best = mv;
                best_chance = varied;
            }
        }
        Ok(best)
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
        let mut weighed = Vec::new();
        for mv in moves {
            let after = position.play(mv);
            if weighed.len() == WIDTHS[level.min(1)] || budget.expired() {
                break;
            } else if level > 0 && self.likely_outcome(&after)? != Some(-outcome) {
                continue;
            }
            let Forecast { errs, later, .. } = *self.forecast(&after, outcome)?;
            weighed
                .push((mv, if line.contains(&after) { 0.0 } else { errs + (1.0 - errs) * later }));
        }
        weighed.sort_by(|a, b| b.1.total_cmp(&a.1));
        let Some(&followed) = FOLLOWED.get(level) else { return Ok(weighed) };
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

    /// The outcome in the limit tables. The model is a guess, so it takes every clock to be 0.
    fn limited_outcome(&self, position: &Position) -> Result<Option<Outcome>> {
        self.limited.as_ref().map_or(Ok(None), |limited| limited.outcome(position, 0))
    }

    fn likely_outcome(&self, position: &Position) -> Result<Option<Outcome>> {
        match self.limited_outcome(position)? {
            None => self.tables.read_outcome(position),
            limited => Ok(limited),
        }
    }

    /// Whether a position, with us to move, is better for us than `outcome`.
    fn is_gift(&self, position: &Position, outcome: Outcome) -> Result<bool> {
        let better = if outcome == Outcome::Loss { Outcome::Draw } else { Outcome::Win };
        match self.limited_outcome(position)? {
            Some(limited) => Ok(limited >= better),
            None => Ok(self.tables.reaches(position, better)? == Some(true)),
        }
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
            let likely = self.model.contenders(position, SIGHT, MARGIN)?;
            let top = likely.first().map_or(0, |&(_, score)| score);
            let weight = |score: i32| (f64::from(score - top) / BLUR).exp();
            let total: f64 = likely.iter().map(|&(_, score)| weight(score)).sum();
            let later = PRESSURE / (1.0 + (f64::from(top.clamp(-1000, 1000)) / 100.0).exp());
            let mut forecast = Forecast { errs: 0.0, sound: Vec::new(), later };
            for (mv, score) in likely {
                let next = position.play(mv);
                let likelihood = weight(score) / total;
                if self.is_gift(&next, outcome)? {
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
