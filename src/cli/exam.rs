//! `morris exam`

use std::sync::Arc;

use anyhow::Result;

use crate::arena::{Exam, Marks};
use crate::cli::common::{Common, note, say, say_json};
use crate::cli::players::{PlayerArgs, PlayerMaker};
use crate::cli::progress::Display;
use crate::cli::report::warn_of_partial_tables;
use crate::words::{counted, grouped};

/// Count how often a player keeps the value where it can be lost
#[derive(clap::Args)]
pub struct Args {
    /// A player, as in `morris match`
    player: String,
    /// The number of positions
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    positions: u32,
    /// The seed of the games that they are drawn from
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    players: PlayerArgs,
}

pub fn run(common: &Common, args: Args) -> Result<()> {
    let tables = Arc::new(common.tables(&common.game()?)?);
    let mut player = PlayerMaker::new(&args.players, tables.clone()).factory(&args.player)?()?;
    warn_of_partial_tables(common, tables.game())?;
    let exam = Exam::new(&tables, args.positions as usize, args.seed)?;
    let positions = exam.positions().len();
    if positions < args.positions as usize {
        let found = counted(positions, "such position");
        note(format_args!("The games gave only {found} that the tables cover."));
    }
    let result = exam.sit(&mut *player, &Display::new().job)?;
    if common.json {
        return say_json(&result);
    }
    let rows = [("placing", result.placing), ("moving", result.moving), ("in all", result.all)];
    for (name, marks) in rows {
        if marks.positions == 0 {
            continue;
        }
        let Marks { kept, positions: of, .. } = marks;
        let percent = kept as f64 * 100.0 / of as f64;
        say(format!(
            "{name:<8} kept the value in {} of {}, {percent:.1}%",
            grouped(kept as u64),
            counted(of, "position")
        ))?;
    }
    Ok(())
}
