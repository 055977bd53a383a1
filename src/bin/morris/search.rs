//! `morris search`

use std::path::PathBuf;

use anyhow::Result;
use morris_tb::engine::{Experience, Report, Score};
use serde_json::json;

use crate::common::{self, Common, note, say};
use crate::interrupt::interrupt_flag;
use crate::players::{EngineArgs, LimitArgs};
use crate::probe::value_json;

/// Give the engine's move; with no limit it thinks for a second
#[derive(clap::Args)]
pub struct Args {
    /// BOARD SIDE WHITE_HAND BLACK_HAND, or start [default: start]
    position: Vec<String>,
    /// Play these moves from the position first, as in "d6 f4"
    #[arg(long, allow_hyphen_values = true)]
    moves: Option<String>,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    engine: EngineArgs,
    /// Turn selective pruning off, so that the score is that of plain minimax
    #[arg(long)]
    no_pruning: bool,
    /// Heed the experience that is kept in this folder
    #[arg(long, value_name = "DIR")]
    experience: Option<PathBuf>,
}

pub fn run(common: &Common, args: Args) -> Result<()> {
    let game = common.game()?;
    let transcript = common::transcript(&game, &args.position, args.moves.as_deref())?;
    let history = transcript.history();
    let mut engine = args.engine.engine(common, &game)?.with_pruning(!args.no_pruning);
    if let Some(folder) = &args.experience {
        engine = engine.with_experience(Experience::open(&game, folder)?.into());
    }
    let position = history.position();
    let mut limits = args.limits.or_ms(1000).stop(interrupt_flag()?);
    if transcript.unfinished().is_some() {
        limits = limits.among(transcript.choices());
    }
    let report = engine.search_with(history, &limits, |report| {
        if !common.json {
            let (Report { depth, score, nodes, .. }, pv) =
                (report, game.format_line(&position, &report.pv));
            note(format_args!("depth {depth:>3} {score:>8} {nodes:>12} nodes  {}", pv.join(" ")));
        }
    })?;
    let pv = game.format_line(&position, &report.pv);
    let (source, remark) = match report.score {
        Score::Exact(_) => ("exact", "exact"),
        Score::Forced(_) => ("forced", "proved by search"),
        _ => ("estimate", "an estimate, in men"),
    };
    let Report { score, depth, nodes, table_hits, elapsed, .. } = report;
    if common.json {
        let value = value_json(score.value());
        return say(json!({
            "move": pv.first(), "score": score.number(), "value": value["value"],
            "plies": value["plies"], "source": source, "depth": depth, "nodes": nodes,
            "table_hits": table_hits, "time_ms": elapsed.as_millis() as u64, "pv": pv,
        }));
    }
    say(format!("move   {}", pv.first().map_or("none: the game is over", String::as_str)))?;
    say(format!("score  {score} for {} ({remark})", position.side()))?;
    say(format!("depth  {depth}"))?;
    say(format!("nodes  {nodes} in {} ms, {table_hits} from tables", elapsed.as_millis()))?;
    say(format!("line   {}", pv.join(" ")).trim_end())
}
