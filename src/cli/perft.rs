//! `morris perft`

use anyhow::Result;

use crate::answers::Perft;
use crate::cli::common::{self, Common, say, say_json};

/// Count the move sequences of a given length
#[derive(clap::Args)]
pub struct Args {
    /// Plies in each sequence
    #[arg(value_parser = clap::value_parser!(u8).range(..=64))]
    depth: u8,
    /// Where they begin [default: start]
    position: Vec<String>,
}

pub fn run(common: &Common, args: Args) -> Result<()> {
    let game = common.game()?;
    let transcript = common::transcript(&game, &args.position, None)?;
    let perft = Perft::new(&transcript, args.depth);
    if common.json { say_json(&perft) } else { say(perft.count) }
}
