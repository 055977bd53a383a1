//! `morris_tb::study::matchbox`.

use std::fmt::Debug;
use std::path::Path;
use std::sync::Arc;

use morris_tb::engine::Player;
use morris_tb::study::Tally;
use morris_tb::study::matchbox::{Goal, Matchbox};
use morris_tb::{Game, Move, Position, Result, Tables};

use super::AutoTraits;

implements!(Goal: Clone, Copy, Debug, Eq, PartialEq, AutoTraits);
variants!(Goal: Game, OpeningMen, OpeningValue);

implements!(Matchbox: Clone, Debug, AutoTraits);
const _: fn(&mut Matchbox, &Tables, u64, u64) -> Result<Tally> = Matchbox::train;
const _: fn(&Game, Goal) -> Matchbox = Matchbox::new;
const _: fn(&Matchbox) -> Goal = Matchbox::goal;
const _: fn(&Matchbox) -> u64 = Matchbox::games;
const _: fn(&Matchbox) -> usize = Matchbox::boxes;
const _: fn(&Matchbox, &Position, u64) -> Option<Move> = Matchbox::choose;

fn matchbox_save(matchbox: &Matchbox, path: impl AsRef<Path>) -> Result<()> {
    Matchbox::save(matchbox, path)
}

fn matchbox_load(game: &Game, path: impl AsRef<Path>) -> Result<Matchbox> {
    Matchbox::load(game, path)
}

fn matchbox_player(matchbox: Arc<Matchbox>, seed: u64) -> impl Player + Sync {
    Matchbox::player(matchbox, seed)
}
