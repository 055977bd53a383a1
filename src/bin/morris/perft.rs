//! `morris perft`

use anyhow::Result;
use rayon::prelude::*;
use serde_json::json;

use crate::common::{self, Common, say};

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
    let position = transcript.history().position();
    let count = args.depth.checked_sub(1).map_or(1, |rest| {
        transcript.choices().into_par_iter().map(|mv| game.perft(&position.play(mv), rest)).sum()
    });
    if common.json { say(json!({ "depth": args.depth, "count": count })) } else { say(count) }
}
