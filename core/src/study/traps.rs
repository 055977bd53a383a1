//! Putting equal moves in order, by the chance that a fallible opponent answers them with a mistake.
//!
//! The opponent is the one that the perfect player expects. It blocks any plain threat, so such a
//! threat counts for nothing, although nearly every reply to it loses.

use std::cmp::Reverse;

use crate::engine::Fallible;
use crate::game::{GameState, Move, Outcome, Value};
use crate::probe::{JudgedMove, Pitfalls, Resolver, try_all};
use crate::{Game, Result};

pub(crate) struct Traps {
    opponent: Fallible,
}

/// A move, and what the opponent is expected to make of it.
pub(crate) struct Lure {
    pub judged: JudgedMove,
    /// The chance that the reply is a mistake. `None` where the value of a likely reply is unknown.
    pub percent: Option<u8>,
}

impl Traps {
    pub fn new(game: &Game) -> Self {
        Self { opponent: Fallible::new(game) }
    }

    /// Takes moves that are ranked by value, and puts the likeliest trap first among equals. Ties among
    /// the best go to the move that leaves its own side the smallest share of mistakes.
    pub fn order(
        &mut self,
        resolver: &Resolver,
        state: &GameState,
        ranked: &[JudgedMove],
    ) -> Result<Vec<Lure>> {
        let lure = |&judged: &JudgedMove| {
            Ok(Lure { judged, percent: self.chance(resolver, &state.after(judged.mv))? })
        };
        let mut lures = try_all(ranked.iter().map(lure))?;
        let are_equal =
            |a: &Lure, b: &Lure| a.judged.verdict.standing() == b.judged.verdict.standing();
        for (place, equals) in lures.chunk_by_mut(are_equal).enumerate() {
            // Of wins without a distance, the first is the one that makes progress.
            let value = equals[0].judged.verdict.value;
            if value.is_none() || value == Some(Value::from(Outcome::Win)) {
                continue;
            }
            equals.sort_by_key(|lure| Reverse(lure.percent));
            // A ply further on lie other tables, which are not worth fetching for a tie.
            if place == 0 && !resolver.tables().has_slow_source() {
                for tied in equals.chunk_by_mut(|a, b| a.percent == b.percent) {
                    self.put_the_safest_first(resolver, state, tied)?;
                }
            }
        }
        Ok(lures)
    }

    /// The chance in percent that the side to move makes its outcome worse.
    fn chance(&mut self, resolver: &Resolver, state: &GameState) -> Result<Option<u8>> {
        resolver.go_on()?;
        let Some(before) = resolver.outcome(state)? else { return Ok(None) };
        if before == Outcome::Loss || state.ending().is_some() {
            return Ok(Some(0));
        }
        let mut chance = 0.0;
        for (reply, likelihood) in self.opponent.expect(&state.position())?.moves {
            match resolver.reply_outcome(state, reply)? {
                None => return Ok(None),
                Some(after) if after < before => chance += likelihood,
                Some(_) => {}
            }
        }
        Ok(Some((100.0 * chance).round() as u8))
    }

    fn put_the_safest_first(
        &mut self,
        resolver: &Resolver,
        state: &GameState,
        tied: &mut [Lure],
    ) -> Result<()> {
        if tied.len() == 1 {
            return Ok(());
        }
        let mut risks = Vec::new();
        for lure in &*tied {
            let mv = lure.judged.mv;
            risks.push((mv, self.risk(resolver, &state.after(mv))?));
        }
        risks.sort_by(|a, b| a.1.total_cmp(&b.1));
        tied.sort_by_key(|lure| risks.iter().position(|&(mv, _)| mv == lure.judged.mv));
        Ok(())
    }

    /// The share of mistakes among the answers to the mover's likeliest sound move.
    fn risk(&mut self, resolver: &Resolver, state: &GameState) -> Result<f64> {
        let Some(reply) = self.likeliest_sound_move(resolver, state)? else { return Ok(0.0) };
        Ok(resolver.pitfalls(&state.after(reply))?.map_or(0.0, Pitfalls::share))
    }

    fn likeliest_sound_move(
        &mut self,
        resolver: &Resolver,
        state: &GameState,
    ) -> Result<Option<Move>> {
        if state.ending().is_some() {
            return Ok(None);
        }
        let outcome = resolver.outcome(state)?;
        for (mv, _) in self.opponent.expect(&state.position())?.moves {
            if resolver.reply_outcome(state, mv)? == outcome {
                return Ok(Some(mv));
            }
        }
        Ok(None)
    }
}
