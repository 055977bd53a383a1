//! `morris search`

use std::path::PathBuf;

use anyhow::Result;

use crate::answers::{Evidence, Search};
use crate::cli::common::{Common, PositionArgs, note, say, say_json};
use crate::cli::interrupt::interruptible_job;
use crate::cli::players::{EngineArgs, LimitArgs};
use crate::cli::report::advise_limit_tables;
use crate::engine::{Experience, Report, Score};

/// Give the engine's move; with no limit it thinks for a second
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    start: PositionArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    pub engine: EngineArgs,
    /// Turn selective pruning off, so that the score is that of plain minimax
    #[arg(long)]
    no_pruning: bool,
    /// Heed the experience that is kept in this folder
    #[arg(long, value_name = "DIR")]
    experience: Option<PathBuf>,
}

pub fn run(common: &Common, args: Args) -> Result<()> {
    let game = common.game()?;
    let transcript = args.start.transcript(&game)?;
    let history = transcript.history();
    let mut engine = args.engine.engine(common, &game)?.with_pruning(!args.no_pruning);
    if let Some(folder) = &args.experience {
        engine = engine.with_experience(Experience::open(&game, folder)?.into());
    }
    let position = history.position();
    let mut limits = args.limits.or_ms(1000).job(interruptible_job()?);
    if transcript.unfinished().is_some() {
        limits = limits.among(transcript.choices());
    }
    let report = engine.search_with(history, &limits, |report| {
        if !common.json {
            let Report { depth, score, nodes, .. } = report;
            let pv = game.format_line(&position, &report.pv);
            note(format_args!("depth {depth:>3} {score:>8} {nodes:>12} nodes  {}", pv.join(" ")));
        }
    })?;
    let answer = Search::new(history, &report);
    if answer.source == Evidence::Unlimited {
        let tables = common.tables(&game)?;
        if let Some(limited) = tables.limited(game.rules())
            && limited.outcome(&position, 0)?.is_none()
        {
            advise_limit_tables(&tables, &game);
        }
    }
    if common.json {
        return say_json(&answer);
    }
    let remark = remark(report.score);
    let Search { depth, nodes, table_hits, time_ms, pv, .. } = answer;
    say(format!("move   {}", pv.first().map_or("none: the game is over", String::as_str)))?;
    say(format!("score  {} for {} ({remark})", report.score, position.side()))?;
    say(format!("depth  {depth}"))?;
    say(format!("nodes  {nodes} in {time_ms} ms, {table_hits} from tables"))?;
    say(format!("line   {}", pv.join(" ")).trim_end())
}

/// How a score is known.
pub fn remark(score: Score) -> String {
    match score {
        Score::Exact(_) => "exact".to_owned(),
        Score::Forced(_) => "proved by search".to_owned(),
        Score::Unlimited(value) => format!("a {}, unless a draw rule draws it", value.outcome()),
        _ => "an estimate, in men".to_owned(),
    }
}
