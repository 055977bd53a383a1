//! `morris prove`

use anyhow::Result;

use crate::cli::build::{explain_in, parse_size};
use crate::cli::common::{self, Common, say, say_json};
use crate::cli::progress::Display;
use crate::verify::prove;
use crate::words::counted;
use crate::{Error, Outcome};

/// Find an outcome by search down to the moving-phase tables
#[derive(clap::Args)]
pub struct Args {
    /// BOARD SIDE WHITE_HAND BLACK_HAND, or start [default: start]
    position: Vec<String>,
    /// The most memory for decompressed blocks
    #[arg(long, value_name = "SIZE", value_parser = parse_size, default_value = "1GiB")]
    cache: u64,
}

pub fn run(common: &Common, args: Args) -> Result<()> {
    let game = common.game()?;
    let history = common::transcript(&game, &args.position, None)?.into_history()?;
    let position = history.position();
    // Half of the cache is for distances, which the search never reads.
    let cache = usize::try_from(args.cache.saturating_mul(2)).unwrap_or(usize::MAX);
    let tables = common.tables(&game)?.with_cache_bytes(cache);
    let display = Display::new();
    let proof = prove(&tables, &history, &display.job).map_err(|error| match error {
        // The tables with men in hand are not needed.
        Error::Missing(lack) => {
            Error::Missing(lack.replacen("`morris build", "`morris build --phase moving", 1)).into()
        }
        error => explain_in(common, error),
    })?;
    display.clear();
    if common.json {
        return say_json(&proof);
    }
    let mover = position.side();
    let other = !position.side();
    say(match proof.value {
        Outcome::Win => format!("win: {mover}, to move, can force a win."),
        Outcome::Draw => format!("draw: {mover} can avoid a loss, and so can {other}."),
        Outcome::Loss => format!("loss: {other} can force a win, whatever {mover} plays."),
    })?;
    let nodes = counted(proof.nodes, "node");
    let probes = counted(proof.probes, "probe");
    say(format!("{nodes} and {probes} of the moving phase, in {:.1} s.", proof.seconds))
}
