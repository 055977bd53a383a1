//! `morris openings`

use std::path::PathBuf;

use anyhow::Result;

use crate::Tables;
use crate::answers::{BookMove, FairnessStudy, FirstMistakes, OpeningBook};
use crate::cli::common::{Common, PositionArgs, say, say_json};
use crate::cli::files;
use crate::cli::progress::Display;
use crate::cli::report::{percent, table};
use crate::game::Side;
use crate::internal::openings::{self, Shape};
use crate::lab::Tally;
use crate::lab::theory::{self, Kept};
use crate::words::counted;
use morris_tb_core::internal::Resolver;

/// The earliest mistakes that are shown to people.
const MISTAKES_SHOWN: usize = 12;

const TREE_OPTIONS: [&str; 6] = ["position", "moves", "clock", "depth", "repertoire", "out"];

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Chooser {
    White,
    Black,
}

/// Give a tree of openings or a repertoire, and the earliest mistakes
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    start: PositionArgs,
    /// The plies of the tree [default: 2, or 4 for a repertoire]
    #[arg(long, value_name = "PLIES", value_parser = clap::value_parser!(u8).range(1..=60))]
    depth: Option<u8>,
    /// Give this side only its best trap-setting move, against every reply
    #[arg(long, value_enum, value_name = "SIDE", ignore_case = true)]
    repertoire: Option<Chooser>,
    /// Also save the tree, as a game record with variations
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Instead, test the rules of thumb on every position of the first PLIES
    #[arg(long, value_name = "PLIES", num_args = 0..=1, default_missing_value = "7", conflicts_with_all = TREE_OPTIONS)]
    survey: Option<u8>,
    /// Instead, play games between equally fallible players
    #[arg(long, conflicts_with = "survey", conflicts_with_all = TREE_OPTIONS)]
    fairness: bool,
    /// The chance that a fallible player moves at random; several are separated by commas
    #[arg(long, requires = "fairness", value_delimiter = ',', default_value = "0.1")]
    error_rate: Vec<f64>,
    /// Games at each error rate
    #[arg(long, requires = "fairness", default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,
    /// Decides those games
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

pub fn run(common: &Common, args: Args) -> Result<()> {
    let tables = common.tables(&common.game()?)?;
    match args.survey {
        Some(plies) => survey(&tables, plies, common.json),
        None if args.fairness => fairness(&tables, &args, common.json),
        None => book(&tables, &args, common.json),
    }
}

fn add_rows(moves: &[BookMove], indent: usize, rows: &mut Vec<[String; 5]>) {
    for BookMove {
        mv,
        value,
        twins,
        legal_replies,
        mistakes,
        trap_percent,
        replies,
        same_as,
        ..
    } in moves
    {
        let same =
            same_as.as_ref().map(|line| format!(" = {}", line.join(" "))).unwrap_or_default();
        rows.push([
            format!("{:indent$}{mv}{same}", ""),
            twins.to_string(),
            value.to_string(),
            format!("{} of {legal_replies}", mistakes.map_or("?".to_owned(), |n| n.to_string())),
            trap_percent.map_or("?".to_owned(), |percent| format!("{percent}%")),
        ]);
        add_rows(replies, indent + 2, rows);
    }
}

fn book(tables: &Tables, args: &Args, json: bool) -> Result<()> {
    let output = args.out.as_ref().map(files::output).transpose()?;
    let history = args.start.transcript(tables.game())?.into_history()?;
    let root = history.position();
    let chooser =
        args.repertoire.map(|side| if side == Chooser::White { Side::White } else { Side::Black });
    let depth = args.depth.unwrap_or(if chooser.is_some() { 4 } else { 2 });
    let resolver = Resolver::new(tables);
    let tree = openings::tree(&resolver, &history, Shape::new(depth.into(), chooser))?;
    if let Some(output) = output {
        let event = chooser
            .map_or_else(|| "Openings".to_owned(), |side| format!("A repertoire for {side}"));
        output.write(openings::record(&history, &tree)?.with_tag("Event", &event).to_string())?;
        if output.is_standard_output() {
            return Ok(());
        }
    }
    let book = OpeningBook::new(&resolver, &history, &tree)?;
    if json {
        return say_json(&book);
    }
    let mut rows = Vec::new();
    add_rows(&book.moves, 0, &mut rows);
    let name = if root == tables.game().start() { "The start" } else { &book.position };
    say(format!("{name}: {}\n", book.value))?;
    table(
        ["Move, then replies", "twins", "value for its maker", "answers that go wrong", "trap"],
        rows,
    )?;
    for FirstMistakes { side, ply, lines, .. } in book.earliest_mistakes {
        say(format!("\n{side}'s earliest mistakes, at ply {ply}: {} up to symmetry", lines.len()))?;
        for shown in lines.iter().take(MISTAKES_SHOWN) {
            say(format!("  {}: {}", shown.line.join(" "), shown.value))?;
        }
        if lines.len() > MISTAKES_SHOWN {
            say("  (--json lists all)")?;
        }
    }
    Ok(())
}

/// A name, a total, and the shares won, drawn and lost.
fn shares(name: impl ToString, tally: &Tally) -> [String; 5] {
    let [won, drawn, lost] =
        [tally.wins, tally.draws, tally.losses].map(|n| percent(n, tally.total()));
    [name.to_string(), tally.total().to_string(), won, drawn, lost]
}

fn survey(tables: &Tables, plies: u8, json: bool) -> Result<()> {
    let survey = theory::survey(tables, plies.into())?;
    if json {
        return say_json(&survey);
    }
    let before =
        (1..).zip(&survey.plies).map(|(ply, tally)| shares(format!("before ply {ply}"), tally));
    let after_mill = shares("closing a mill", &survey.after_mill);
    table(["For the mover", "cases", "won", "drawn", "lost"], before.chain([after_mill]))?;
    say(format!("\nIn the {} where the choice matters:", counted(survey.critical, "position")))?;
    let row = |name: &str, kept: &Kept| {
        [name.to_owned(), kept.moves.to_string(), percent(kept.keep, kept.moves)]
    };
    let points = survey
        .by_neighbours
        .iter()
        .map(|(n, kept)| row(&format!("to a point of {}", counted(*n, "neighbour")), kept));
    let kinds = [
        row("that close a mill", &survey.mills),
        row("that threaten one", &survey.threats),
        row("that do neither", &survey.quiet),
    ];
    table(["Moves", "count", "keep the value"], points.chain(kinds))
}

fn fairness(tables: &Tables, args: &Args, json: bool) -> Result<()> {
    let games = u64::from(args.games);
    let study =
        FairnessStudy::new(tables, &args.error_rate, games, args.seed, &Display::new().job)?;
    if json {
        return say_json(&study);
    }
    let mut rows = Vec::new();
    let mut row = |name: String, tally: &Tally| {
        let [name, games, won, drawn, lost] = shares(name, tally);
        rows.push([name, games, won, drawn, lost, white_score(tally)]);
    };
    for found in &study.fairness {
        row(format!("{}: results", found.error_rate), &found.results);
        row("  after placing".to_owned(), &found.after_placing);
        for (mv, tally) in &found.by_first_move {
            row(format!("  results of {mv}"), tally);
        }
    }
    table(["Error rate", "games", "White wins", "drawn", "Black wins", "White's score, 95%"], rows)
}

/// The score with its confidence interval.
fn white_score(tally: &Tally) -> String {
    match (tally.score(), tally.margin()) {
        (Some(score), Some(margin)) => format!("{:.1}% +- {:.1}", score * 100.0, margin * 100.0),
        _ => "-".to_owned(),
    }
}
