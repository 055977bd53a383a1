//! `morris fit`

use anyhow::Result;

use crate::answers::FittedWeights;
use crate::arena;
use crate::cli::common::{Common, say, say_json};
use crate::cli::report::warn_of_partial_tables;

/// Fit the evaluation's weights to the tables. It prints a file for --weights
#[derive(clap::Args)]
pub struct Args {
    /// The number of positions to learn from
    #[arg(long, value_name = "N", default_value_t = 200_000, value_parser = clap::value_parser!(u32).range(1000..=5_000_000))]
    positions: u32,
    /// The seed of the games that they are drawn from
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

pub fn run(common: &Common, Args { positions, seed }: Args) -> Result<()> {
    let tables = common.tables(&common.game()?)?;
    warn_of_partial_tables(common, tables.game())?;
    let fit = arena::fit(&tables, positions as usize, seed)?;
    if common.json {
        return say_json(&fit);
    }
    let FittedWeights { weights, positions, accuracy, baseline, .. } = fit;
    say(format!("# From `morris fit --positions {positions} --seed {seed}`."))?;
    let accuracy = accuracy * 100.0;
    let baseline = baseline * 100.0;
    say(format!("# Held-out outcomes foretold: {accuracy:.1}%; by guessing: {baseline:.1}%."))?;
    say(weights.to_string().trim_end())
}
