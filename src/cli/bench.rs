//! `morris bench`

use anyhow::Result;

use crate::answers::Benchmark;
use crate::cli::common::{Common, say, say_json};
use crate::cli::report::table;
use crate::words::counted;

/// Time fixed work: a build, probes and a search
#[derive(clap::Args)]
pub struct Args {
    /// Skip the build, and probe the tables of --tables and --variant
    #[arg(long)]
    built: bool,
    /// Chooses the positions that are probed
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

pub fn run(common: &Common, args: Args) -> Result<()> {
    let found = if args.built {
        Benchmark::of_folder(&common.game()?, &common.folder()?, args.seed)?
    } else {
        Benchmark::with_build(args.seed)?
    };
    if common.json {
        return say_json(&found);
    }
    let threads = counted(found.threads, "thread");
    say(format!("{} kernels; the build and the batch use {threads}, the rest one", found.cpu))?;
    let decimals = |value: f64| if value < 1000.0 { 2 } else { 0 };
    let row = |(name, value): &(String, f64)| {
        [name.replace('_', " "), format!("{value:.0$}", decimals(*value))]
    };
    table(["measure", "value"], found.figures.iter().map(row))?;
    say(format!("search signature {}, {} nodes", found.search_signature, found.search_nodes))
}
