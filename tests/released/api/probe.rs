//! `morris_tb::probe`.

use std::fmt::Debug;
use std::hash::Hash;
use std::path::Path;

use morris_tb::index::Index;
use morris_tb::probe::{Detail, RankedMove, Stats, Tables};
use morris_tb::{Game, Move, Outcome, Position, Result, Subspace, Value};

use super::AutoTraits;

implements!(Detail: Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd, AutoTraits);
all_variants!(Detail: Outcomes, Distances);

implements!(RankedMove: Clone, Copy, Debug, Eq, PartialEq, AutoTraits);
fields!(RankedMove { mv: Move, value: Option<Value> });

implements!(Stats: Clone, Debug, Default, Eq, PartialEq, AutoTraits);
fields!(Stats {
    wins: u64,
    losses: u64,
    draws: u64,
    longest_win: Option<u16>,
    longest_loss: Option<u16>,
});

implements!(Tables: Debug, Send, Sync, Unpin);
const _: fn(&Tables, &[Position]) -> Result<Vec<Option<Outcome>>> = Tables::outcomes;
const _: fn(&Tables, &[Position]) -> Result<Vec<Option<Value>>> = Tables::values;
const _: fn(&Tables, &Position) -> Result<Vec<RankedMove>> = Tables::moves;
const _: fn(&Tables, Subspace) -> Result<Option<Stats>> = Tables::stats;
const _: fn(&Tables, Subspace) -> Result<Option<Vec<u64>>> = Tables::histogram;
const _: fn(&Tables, Subspace, Value, usize) -> Result<Vec<Position>> = Tables::find;
const _: fn(&Game) -> Tables = Tables::embedded;
const _: fn(Tables) -> Tables = Tables::without_embedded;
const _: fn(Tables, usize) -> Tables = Tables::with_cache_bytes;
const _: fn(&Tables) = Tables::refresh;
const _: fn(&Tables) -> &Game = Tables::game;
const _: fn(&Tables) -> &Index = Tables::index;
const _: fn(&Tables) -> Option<&Path> = Tables::folder;
const _: fn(&Tables, Subspace) -> Result<Option<Detail>> = Tables::detail;
const _: fn(&Tables, &Position) -> Result<Option<Outcome>> = Tables::outcome;
const _: fn(&Tables, &Position) -> Result<Option<Value>> = Tables::value;

fn tables_open(game: &Game, folder: impl AsRef<Path>) -> Result<Tables> {
    Tables::open(game, folder)
}
