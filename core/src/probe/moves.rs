//! Moves ranked by their values.

use std::cmp::Reverse;

use super::derive::Best;
use super::{Detail, Tables};
use crate::Result;
use crate::game::{Move, Outcome, Position, Value};
use crate::notation::Transcript;
use crate::sorting::Arrange;

/// A legal move and what it is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RankedMove {
    /// The move.
    pub mv: Move,
    /// Its value for the side that makes it, counting its ply; `None` if no table covers it.
    pub value: Option<Value>,
}

impl Tables {
    /// Every legal move with its value, best first. Unknown moves stand between draws and losses.
    pub fn moves(&self, position: &Position) -> Result<Vec<RankedMove>> {
        self.ranked(position, self.game().moves(position))
    }

    /// [`Tables::moves`] where a transcript stops. In an unfinished turn, those that complete it.
    pub fn turn_moves(&self, transcript: &Transcript) -> Result<Vec<RankedMove>> {
        self.ranked(&transcript.history().position(), transcript.choices())
    }

    /// [`Tables::value`] where a transcript stops. In an unfinished turn, that of the best capture.
    pub fn turn_value(&self, transcript: &Transcript) -> Result<Option<Value>> {
        let position = transcript.history().position();
        if transcript.unfinished().is_none() {
            return self.value(&position);
        }
        let mut best = Best::default();
        for mv in transcript.choices() {
            best.add(self.value(&position.play(mv))?);
        }
        Ok(best.value(Detail::Distances))
    }

    /// Best play from a position: to the end of the game, for `most` plies, or as far as the
    /// distances go. It is empty for a draw.
    pub fn best_line(&self, position: &Position, most: usize) -> Result<Vec<Move>> {
        follow(position, most, |position| {
            let dated = self.value(position)?.filter(|value| value.plies().is_some());
            let Some(value) = dated else { return Ok(None) };
            let best = self.moves(position)?.into_iter().find(|m| m.value == Some(value));
            Ok(best.map(|ranked| ranked.mv))
        })
    }

    fn ranked(&self, position: &Position, moves: Vec<Move>) -> Result<Vec<RankedMove>> {
        best_first(moves, |mv| Ok(self.value(&position.play(mv))?.map(Value::before)))
    }
}

pub(super) fn best_first(
    moves: Vec<Move>,
    value: impl Fn(Move) -> Result<Option<Value>>,
) -> Result<Vec<RankedMove>> {
    let rank = |mv| Ok(RankedMove { mv, value: value(mv)? });
    let mut ranked = moves.into_iter().map(rank).collect::<Result<Vec<_>>>()?;
    ranked.arrange_by_key(|m| Reverse((m.value.map_or(Outcome::Draw, Value::outcome), m.value)));
    Ok(ranked)
}

/// The moves that `choose` gives, one after another, until it gives none or there are `most`.
pub(crate) fn follow(
    position: &Position,
    most: usize,
    mut choose: impl FnMut(&Position) -> Result<Option<Move>>,
) -> Result<Vec<Move>> {
    let mut position = *position;
    let mut line = Vec::new();
    while line.len() < most
        && let Some(mv) = choose(&position)?
    {
        line.push(mv);
        position = position.play(mv);
    }
    Ok(line)
}
