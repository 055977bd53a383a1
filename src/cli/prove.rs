//! `morris prove`

use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::answers::Proved;
use crate::verify::prove_observed;
use crate::words::counted;
use crate::{Error, Outcome};
use anyhow::Result;

use crate::cli::build::{explain_in, parse_size};
use crate::cli::common::{self, Common, note, say, say_json};

const NOTE_EVERY: Duration = Duration::from_secs(5);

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
    let started = Instant::now();
    let last_note = Mutex::new(started);
    let observe = |nodes| {
        if let Ok(mut last) = last_note.try_lock()
            && last.elapsed() >= NOTE_EVERY
        {
            *last = Instant::now();
            note(format_args!("{} so far", counted(nodes, "node")));
        }
    };
    let proof = prove_observed(&tables, &history, observe).map_err(|error| match error {
        // The tables with men in hand are not needed.
        Error::Missing(lack) => {
            Error::Missing(lack.replacen("`morris build", "`morris build --phase moving", 1)).into()
        }
        error => explain_in(common, error),
    })?;
    let answer = Proved::new(&game, &position, &proof, started.elapsed());
    if common.json {
        return say_json(&answer);
    }
    let mover = position.side();
    let other = !position.side();
    say(match proof.outcome {
        Outcome::Win => format!("win: {mover}, to move, can force a win."),
        Outcome::Draw => format!("draw: {mover} can avoid a loss, and so can {other}."),
        Outcome::Loss => format!("loss: {other} can force a win, whatever {mover} plays."),
    })?;
    let nodes = counted(proof.nodes, "node");
    let probes = counted(proof.probes, "probe");
    say(format!("{nodes} and {probes} of the moving phase, in {:.1} s.", answer.seconds))
}
