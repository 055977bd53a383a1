//! What the tables and the draw rules say of the moves at the root.

use std::sync::Arc;

use super::advice::{Advice, best, is_safe};
use super::convert::Converter;
use super::limited;
use super::past::Past;
use super::task::Task;
use super::{Oracle, ProgressSolver, TableUse};
use crate::engine::limits::Budget;
use crate::game::History;
use crate::probe::Detail;
use crate::{Error, Game, Move, Outcome, Position, Result, Tables, Value};

#[derive(Debug)]
pub struct Adviser {
    game: Game,
    tables: Option<Arc<Tables>>,
    usage: TableUse,
    oracle: Option<Oracle>,
    converter: Converter,
}

impl Adviser {
    pub fn new(game: &Game) -> Self {
        let (usage, converter) = (TableUse::All, Converter::default());
        Self { game: game.clone(), tables: None, usage, oracle: None, converter }
    }

    pub fn set_tables(&mut self, tables: Arc<Tables>) {
        self.tables = Some(tables);
        self.set_use(self.usage);
    }

    pub fn set_use(&mut self, usage: TableUse) {
        let tables = self.tables.clone().filter(|_| usage != TableUse::None);
        (self.usage, self.oracle) = (usage, tables.map(|tables| Oracle::new(tables, usage)));
        self.forget();
    }

    pub fn forget(&mut self) {
        self.converter.forget();
    }

    pub fn set_solver(&mut self, solver: Arc<dyn ProgressSolver>) {
        self.converter.solver = Some(solver);
    }

    /// Takes in tables that have appeared since the last advice.
    fn follow_refresh(&mut self) {
        if let Some(oracle) = self.oracle.as_mut().filter(|oracle| oracle.is_stale()) {
            *oracle = Oracle::new(oracle.tables().clone(), self.usage);
            self.converter.retry();
        }
    }

    pub fn oracle(&self) -> Option<&Oracle> {
        self.oracle.as_ref()
    }

    /// Whether this adviser and its tables are for positions of `game`.
    pub fn suits(&self, game: &Game) -> bool {
        let identity = game.identity();
        identity == self.game.identity()
            && self.tables.as_ref().is_none_or(|tables| tables.game().identity() == identity)
    }

    /// Narrows the legal moves that the limits allow.
    pub fn advise(&mut self, history: &History, budget: Budget<'_>) -> Result<Advice> {
        self.follow_refresh();
        let game = history.game();
        let position = history.position();
        let past = Past::new(history);
        let mut moves = game.moves(&position);
        moves.retain(|mv| budget.limits.among.as_ref().is_none_or(|among| among.contains(mv)));
        if moves.is_empty() {
            return Err(Error::input("there is no legal move to choose"));
        }
        let mut draws: Vec<_> =
            moves.iter().copied().filter(|&mv| past.ends(game, &position, mv)).collect();
        let Some(oracle) = &mut self.oracle else {
            return Ok(Advice {
                moves,
                value: None,
                bound: false,
                settled: false,
                draws,
                ignores_limit: false,
                hits: 0,
            });
        };
        oracle.observe(game.rules());
        if let Some(advice) = limited::advise(oracle, history, &past, &moves)? {
            return Ok(advice);
        }
        let (mut wins, mut losses, mut escapes, mut hits) = (Vec::new(), Vec::new(), Vec::new(), 0);
        let ending = std::mem::take(&mut draws);
        for &mv in &moves {
            let outcome = oracle.outcome(&position.play(mv))?.map(|outcome| -outcome);
            hits += u64::from(outcome.is_some());
            match (outcome, ending.contains(&mv)) {
                (Some(Outcome::Loss), true) => escapes.push(mv),
                (Some(Outcome::Draw), _) | (_, true) => draws.push(mv),
                (Some(Outcome::Win), _) => wins.push(mv),
                (Some(Outcome::Loss), _) => losses.push(mv),
                (None, _) => {}
            }
        }
        let (all_known, mut bound) =
            (wins.len() + draws.len() + escapes.len() + losses.len() == moves.len(), false);
        if draws.is_empty() {
            draws = escapes;
        }
        let (moves, value, settled) = if !wins.is_empty() {
            let (quickest, value) = best(oracle, &position, &wins)?;
            let undated = |mv: &Move| {
                !matches!(oracle.detail(&position.play(*mv)), Ok(Some(Detail::Distances)))
            };
            bound = value.plies() > Some(1) && (!all_known || wins.iter().any(undated));
            if is_safe(oracle, &past, value)? {
                (quickest, Some(value), true)
            } else {
                let task = Task { oracle, position, wins: &wins, past: &past, budget };
                match self.converter.convert(&task, &mut hits)? {
                    Some(mv) => {
                        let (only, own_value) = best(oracle, &position, &[mv])?;
                        bound |= own_value != value;
                        (only, Some(own_value), true)
                    }
                    None if value.plies().is_some() => (quickest, Some(value), true),
                    None => (freshest(game, &position, wins, &past), Some(value), false),
                }
            }
        } else if !all_known {
            (moves, None, false)
        } else if !draws.is_empty() {
            (draws.clone(), Some(Value::DRAW), false)
        } else {
            let (longest, value) = best(oracle, &position, &losses)?;
            (longest, Some(value), value.plies().is_some())
        };
        let is_certain = |value| value == Value::DRAW || past.outruns_limit(value);
        let ignores_limit = game.rules().move_limits().is_some() && !value.is_some_and(is_certain);
        Ok(Advice { moves, value, bound, settled, draws, ignores_limit, hits })
    }

    /// `first`, and the best play after it as far as distances go, up to `most` plies.
    pub fn line(&self, position: &Position, first: Move, most: usize) -> Result<Vec<Move>> {
        let mut line = vec![first];
        if let Some(oracle) = &self.oracle {
            line.extend(oracle.tables().best_line(&position.play(first), most - 1)?);
        }
        Ok(line)
    }
}

/// Those of `moves` that come least near a repetition, counting the opponent's reply.
fn freshest(game: &Game, position: &Position, mut moves: Vec<Move>, past: &Past) -> Vec<Move> {
    let staleness = |mv: &Move| {
        let after = position.play(*mv);
        let replies = game.moves(&after).into_iter().map(|reply| past.count(&after.play(reply)));
        replies.fold(past.count(&after), u16::max)
    };
    let least = moves.iter().map(staleness).min();
    moves.retain(|mv| Some(staleness(mv)) == least);
    moves
}
