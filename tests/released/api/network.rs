//! `morris_tb::study::network`.

use std::fmt::Debug;
use std::path::Path;
use std::sync::Arc;

use morris_tb::engine::Player;
use morris_tb::study::dataset::Example;
use morris_tb::study::network::{Network, Trainer};
use morris_tb::{Game, Move, Position, Result};

implements!(Network: Debug, Send, Sync, Unpin);
const _: fn(&Network, &[Position]) -> Result<Vec<Option<Move>>> = Network::predict;
const _: fn(&Network, &Position) -> Result<Option<Move>> = Network::choose;
const _: fn(&Game, usize, usize, u64) -> Result<Network> = Network::new;
const _: fn(&Network) -> u64 = Network::examples_seen;
const _: fn(&Network) -> usize = Network::weights;

fn network_save(network: &Network, path: impl AsRef<Path>) -> Result<()> {
    Network::save(network, path)
}

fn network_load(game: &Game, path: impl AsRef<Path>) -> Result<Network> {
    Network::load(game, path)
}

implements!(Arc<Network>: Player);

implements!(Trainer<'static>: Debug, Send, Sync, Unpin);

fn trainer_new<'a>(
    network: &'a mut Network,
    examples: &[Example],
    epochs: usize,
    seed: u64,
) -> Result<Trainer<'a>> {
    Trainer::new(network, examples, epochs, seed)
}

fn trainer_network<'a>(trainer: &'a Trainer<'_>) -> &'a Network {
    Trainer::network(trainer)
}

fn trainer_examples<'a>(trainer: &Trainer<'a>) -> usize {
    Trainer::examples(trainer)
}

fn trainer_epoch<'a>(
    trainer: &mut Trainer<'a>,
    progress: impl FnMut(usize),
) -> Result<Option<f64>> {
    Trainer::epoch(trainer, progress)
}
