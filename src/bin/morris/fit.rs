//! `morris fit`

use anyhow::Result;
use morris_tb::engine::{self, Fit};
use serde_json::json;

use crate::common::{Common, say};
use crate::report::warn_of_partial_tables;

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
    let Fit { weights, positions, accuracy, baseline, .. } =
        engine::fit(&tables, positions as usize, seed)?;
    if common.json {
        let weights: serde_json::Map<_, _> = weights.pairs().map(|(k, w)| (k, w.into())).collect();
        return say(json!({
            "weights": weights, "positions": positions, "accuracy": accuracy, "baseline": baseline,
        }));
    }
    say(format!("# From `morris fit --positions {positions} --seed {seed}`."))?;
    let [accuracy, baseline] = [accuracy, baseline].map(|share| share * 100.0);
    say(format!("# Held-out outcomes foretold: {accuracy:.1}%; by guessing: {baseline:.1}%."))?;
    say(weights.to_string().trim_end())
}
