//! `morris match`

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};

use crate::answers::{MatchPlayer, MatchResult};
use crate::cli::common::{Common, note, say, say_json};
use crate::cli::files;
use crate::cli::players::{PlayerArgs, PlayerMaker};
use crate::cli::progress::Display;
use crate::engine::{Match, Termination};
use crate::words::counted;

/// Play a match between two players
///
/// A player is random, scorer, engine[:OPTIONS], perfect[:traps=false], matchbox:FILE, network:FILE
/// or uci:COMMAND. The engine's options, as in engine:depth=4,tables=false, are depth, nodes,
/// time-ms, level, tables (true, false, moving or outcomes), pruning, weights, experience (a
/// folder), and any one weight. With no limit, an engine or program has 100 ms a move.
#[derive(clap::Args)]
pub struct Args {
    /// The player whose score is given; White in the first game
    a: String,
    /// Its opponent
    b: String,
    /// The number of games; each opening is played twice, with the colours exchanged
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    games: u64,
    /// The seed of the openings and the players
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The position that the openings begin in
    #[arg(long, value_name = "POSITION", default_value = "start")]
    from: String,
    /// Random plies that open each pair of games; with tables, they keep the value
    #[arg(long, value_name = "N", default_value_t = 4)]
    opening_plies: u8,
    /// Call a draw after so many plies without a placement or capture; 0 is never
    #[arg(long, value_name = "PLIES", default_value_t = 100)]
    adjudicate: u16,
    /// Write the games to this file
    #[arg(long, value_name = "FILE")]
    records: Option<PathBuf>,
    #[command(flatten)]
    players: PlayerArgs,
}

pub fn run(common: &Common, args: Args) -> Result<()> {
    let game = common.game()?;
    let tables = Arc::new(common.tables(&game)?);
    let mut maker = PlayerMaker::new(&args.players, tables.clone());
    let a = maker.factory(&args.a)?;
    let b = maker.factory(&args.b)?;
    let start = game.parse_position(&args.from)?;
    let titles = [maker.title(&args.a, start)?, maker.title(&args.b, start)?];
    let names = titles.each_ref().map(String::as_str);
    let display = Display::interruptible()?;
    let contest = Match::new(&game)
        .games(args.games)
        .seed(args.seed)
        .start(start)
        .opening_plies(args.opening_plies.into())
        .adjudicate(args.adjudicate.into())
        .tables(tables)
        .names(names)
        .job(display.job.clone());
    let output = args.records.as_ref().map(files::output).transpose()?;
    let mut records = output.map(|output| output.begin()).transpose()?;
    let result = contest.run([&*a, &*b], |played| {
        if let Termination::Forfeit(side, reason) = &played.termination {
            let name = names[usize::from(*side != played.first)];
            note(format_args!("game {}: {name} forfeits: {reason}", played.number));
        }
        let Some(records) = &mut records else { return Ok(()) };
        records.append(format!("{}\n", played.record(names)))
    });
    display.clear();
    // A match that fails, or ends before its first game, leaves an old file as it was.
    let has_games = result.as_ref().is_ok_and(|result| result.games > 0);
    let written = match records {
        Some(records) if has_games => records.finish(),
        _ => Ok(()),
    };
    let saved = maker.save_experience();
    let result = result?;
    if common.json { say_json(&result) } else { show(&result) }?;
    written?;
    saved?;
    if result.games < args.games {
        bail!("stopped after {} of {}", result.games, counted(args.games, "game"));
    }
    Ok(())
}

fn show(result: &MatchResult) -> Result<()> {
    let MatchResult { wins, draws, losses, adjudicated, players: [a, b], .. } = result;
    say(format!("{} against {}: {wins} won, {draws} drawn, {losses} lost", a.name, b.name))?;
    let (low, high) = result.interval;
    let score = result.score * 100.0;
    let low = low * 100.0;
    let high = high * 100.0;
    say(format!("Score {score:.1}%, 95% interval {low:.1}% to {high:.1}%"))?;
    if *adjudicated > 0 {
        say(format!("Draws called for lack of progress: {adjudicated}"))?;
    }
    for MatchPlayer { name, forfeits, judged_moves, mistakes, .. } in [a, b] {
        if *forfeits > 0 {
            say(format!("{name}: forfeited {forfeits} of the games"))?;
        }
        if let Some(mistakes) = mistakes {
            let judged = counted(*judged_moves, "move");
            say(format!("{name}: lost value in {mistakes} of {judged} that tables cover"))?;
        }
    }
    Ok(())
}
