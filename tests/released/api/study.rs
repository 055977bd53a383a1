//! `morris_tb::study`.

use std::fmt::Debug;
use std::ops::AddAssign;

use morris_tb::game::History;
use morris_tb::study::dataset::Example;
use morris_tb::study::{
    Answers, Goal, HeldOut, Pitfalls, ReviewedPly, Tally, drill, pitfalls, review,
};
use morris_tb::{Move, Position, Result, Subspace, Tables, Value};
use serde::Serialize;

use super::AutoTraits;

const _: fn(&Tables, Subspace, Goal, u64) -> Result<Option<Position>> = drill;
const _: fn(&Tables, &Position) -> Result<Option<Pitfalls>> = pitfalls;
const _: fn(&Tables, &History) -> Result<Vec<ReviewedPly>> = review;

implements!(Answers: Clone, Copy, Debug, Default, Eq, PartialEq, Serialize, AutoTraits);
fields!(Answers { positions: u64, legal: u64, same_move: u64, critical: u64, keeps_value: u64 });

implements!(Goal: Clone, Copy, Debug, Eq, PartialEq, AutoTraits);
variants!(Goal: Win, Hold);
const _: fn(u16) -> Goal = Goal::WinIn;

implements!(HeldOut: Clone, Debug, AutoTraits);
const _: fn(&Tables, Vec<Example>) -> Result<HeldOut> = HeldOut::new;
const _: fn(&HeldOut) -> &[Example] = HeldOut::examples;
const _: fn(&HeldOut) -> Option<f64> = HeldOut::chance;

fn held_out_score(held_out: &HeldOut, answers: impl IntoIterator<Item = Option<Move>>) -> Answers {
    HeldOut::score(held_out, answers)
}

implements!(Pitfalls: Clone, Copy, Debug, Default, Eq, PartialEq, AutoTraits);
fields!(Pitfalls { moves: usize, mistakes: usize });
const _: fn(Pitfalls) -> f64 = Pitfalls::share;

implements!(ReviewedPly: Clone, Debug, Eq, PartialEq, AutoTraits);
fields!(ReviewedPly {
    position: Position,
    mv: Move,
    before: Option<Value>,
    after: Option<Value>,
    better: Vec<Move>,
});
const _: fn(&ReviewedPly) -> bool = ReviewedPly::is_mistake;

implements!(Tally: AddAssign, Clone, Copy, Debug, Default, Eq, PartialEq, Serialize, AutoTraits);
fields!(Tally { wins: u64, draws: u64, losses: u64 });
const _: fn(&Tally) -> u64 = Tally::total;
