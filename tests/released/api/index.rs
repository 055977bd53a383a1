//! `morris_tb::index`.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::str::FromStr;

use morris_tb::index::{Index, Subspace};
use morris_tb::{Error, Game, Position};

use super::AutoTraits;

implements!(Index: Debug, AutoTraits);
const _: fn(&Game) -> Index = Index::new;
const _: fn(&Index) -> &Game = Index::game;
const _: fn(&Index) -> usize = Index::symmetries;
const _: fn(&Index, Subspace) -> u64 = Index::len;
const _: fn(&Index, &Position) -> Option<u64> = Index::rank;
const _: fn(&Index, Subspace, u64) -> Option<Position> = Index::unrank;

implements!(
    Subspace: Clone, Copy, Debug, Display, Eq, FromStr<Err = Error>, Hash, Ord, PartialEq,
    PartialOrd, AutoTraits
);
all_fields!(Subspace { mover: u8, other: u8, mover_hand: u8, other_hand: u8 });
const_fn!(Subspace::new, fn(u8, u8, u8, u8) -> Subspace);
const _: fn(&Position) -> Subspace = Subspace::of;
const _: fn(&Game) -> Vec<Subspace> = Subspace::all;
const_fn!(Subspace::turned, fn(Subspace) -> Subspace);
const_fn!(Subspace::mover_total, fn(Subspace) -> usize);
const_fn!(Subspace::in_hand, fn(Subspace) -> usize);
const_fn!(Subspace::on_board, fn(Subspace) -> usize);
const_fn!(Subspace::total, fn(Subspace) -> usize);
const _: fn(Subspace, &Game) -> u64 = Subspace::arrangements;
