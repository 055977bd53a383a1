//! `morris_tb::study::theory`.

use std::collections::BTreeMap;
use std::fmt::Debug;

use morris_tb::game::Side;
use morris_tb::study::Tally;
use morris_tb::study::theory::{
    Deepest, EarliestMistakes, Fairness, Kept, Opening, Reachable, Survey, earliest_mistakes,
    fairness, longest, openings, reachable, survey,
};
use morris_tb::{Game, Move, Position, Result, Tables, Value};
use serde::Serialize;

use super::AutoTraits;

const _: fn(&Tables, usize) -> Result<Vec<EarliestMistakes>> = earliest_mistakes;
const _: fn(&Tables, usize) -> Result<Vec<Deepest>> = longest;
const _: fn(&Tables, &Position) -> Result<Vec<Opening>> = openings;
const _: fn(&Game) -> Result<Reachable> = reachable;
const _: fn(&Tables, usize) -> Result<Survey> = survey;

fn call_fairness(
    tables: &Tables,
    error_rate: f64,
    games: u64,
    seed: u64,
    progress: impl Fn() + Sync,
) -> Result<Fairness> {
    fairness(tables, error_rate, games, seed, progress)
}

implements!(Deepest: Clone, Debug, Eq, PartialEq, AutoTraits);
fields!(Deepest { position: Position, value: Value, line: Vec<Move> });

implements!(EarliestMistakes: Clone, Debug, Eq, PartialEq, AutoTraits);
fields!(EarliestMistakes { side: Side, ply: usize, lines: Vec<(Vec<Move>, Value)> });

implements!(Fairness: Clone, Debug, Default, Eq, PartialEq, AutoTraits);
fields!(Fairness { results: Tally, after_placing: Tally, by_first_move: Vec<(Move, Tally)> });

implements!(Kept: Clone, Copy, Debug, Default, Eq, PartialEq, Serialize, AutoTraits);
fields!(Kept { moves: u64, keep: u64 });

implements!(Opening: Clone, Debug, Eq, PartialEq, AutoTraits);
fields!(Opening { mv: Move, twins: usize, value: Value, replies: usize, mistakes: usize });

implements!(Reachable: Clone, Copy, Debug, Default, Eq, PartialEq, Serialize, AutoTraits);
fields!(Reachable { positions: u64, finished: u64, up_to_symmetry: u64 });

implements!(Survey: Clone, Debug, Default, Eq, PartialEq, Serialize, AutoTraits);
fields!(Survey {
    plies: Vec<Tally>,
    critical: u64,
    by_neighbours: BTreeMap<usize, Kept>,
    threats: Kept,
    quiet: Kept,
    mills: Kept,
    after_mill: Tally,
});
