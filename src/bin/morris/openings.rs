//! `morris openings`

use anyhow::Result;
use morris_tb::study::Tally;
use morris_tb::study::theory::{self, EarliestMistakes, Kept, Opening};
use morris_tb::words::counted;
use morris_tb::{Position, Tables};
use serde_json::{Value as Json, json};

use crate::common::{Common, say};
use crate::probe::{value_json, value_text};
use crate::progress::Progress;
use crate::report::{percent, table};

/// How far the search for the earliest mistakes goes, in plies.
const MISTAKE_PLIES: usize = 12;
/// The earliest mistakes that are shown to people.
const MISTAKES_SHOWN: usize = 12;

/// Give the first moves, their replies and the earliest mistakes
#[derive(clap::Args)]
pub struct Args {
    /// Instead, test the rules of thumb on every position of the first PLIES
    #[arg(long, value_name = "PLIES", num_args = 0..=1, default_missing_value = "7")]
    survey: Option<u8>,
    /// Instead, play games between equally fallible players
    #[arg(long, conflicts_with = "survey")]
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
        None => book(&tables, common.json),
    }
}

fn book(tables: &Tables, json: bool) -> Result<()> {
    let (game, start) = (tables.game(), tables.game().start());
    let (mut rows, mut firsts) = (Vec::new(), Vec::new());
    let mut describe = |indent: &str, position: &Position, opening: &Opening| {
        let &Opening { mv, twins, value, replies, mistakes, .. } = opening;
        let text = game.format_move(position, mv);
        let wrong = format!("{mistakes} of {replies}");
        rows.push([format!("{indent}{text}"), twins.to_string(), value.to_string(), wrong]);
        let mut entry = value_json(Some(value));
        (entry["move"], entry["twins"]) = (text.into(), twins.into());
        (entry["legal_replies"], entry["mistakes"]) = (replies.into(), mistakes.into());
        entry
    };
    for first in theory::openings(tables, &start)? {
        let (mut entry, after) = (describe("", &start, &first), start.play(first.mv));
        let replies = theory::openings(tables, &after)?;
        entry["replies"] = replies.iter().map(|reply| describe("  ", &after, reply)).collect();
        firsts.push(entry);
    }
    let (value, earliest) =
        (tables.value(&start)?, theory::earliest_mistakes(tables, MISTAKE_PLIES)?);
    if json {
        let mut report = value_json(value);
        report["moves"] = firsts.into();
        report["earliest_mistakes"] =
            earliest.iter().map(|found| mistakes_json(tables, found)).collect();
        return say(report);
    }
    say(format!("The start: {}\n", value_text(value)))?;
    table(["Move, then replies", "twins", "value for its maker", "answers that go wrong"], rows)?;
    for EarliestMistakes { side, ply, lines, .. } in earliest {
        say(format!("\n{side}'s earliest mistakes, at ply {ply}: {} up to symmetry", lines.len()))?;
        for (line, value) in lines.iter().take(MISTAKES_SHOWN) {
            say(format!("  {}: {value}", game.format_line(&start, line).join(" ")))?;
        }
        if lines.len() > MISTAKES_SHOWN {
            say("  (--json lists all)")?;
        }
    }
    Ok(())
}

fn mistakes_json(tables: &Tables, found: &EarliestMistakes) -> Json {
    let lines = found.lines.iter().map(|(line, value)| {
        let mut entry = value_json(Some(*value));
        entry["line"] = tables.game().format_line(&tables.game().start(), line).into();
        entry
    });
    let side = found.side.to_string().to_lowercase();
    json!({ "side": side, "ply": found.ply, "lines": lines.collect::<Json>() })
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
        return say(serde_json::to_string(&survey)?);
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
    let (game, games) = (tables.game(), u64::from(args.games));
    let progress = Progress::new(games * args.error_rate.len() as u64, "games");
    let (mut rows, mut entries) = (Vec::new(), Vec::new());
    let mut row = |name: String, tally: &Tally| {
        let [name, games, won, drawn, lost] = shares(name, tally);
        rows.push([name, games, won, drawn, lost, white_score(tally)]);
    };
    for &rate in &args.error_rate {
        let found = theory::fairness(tables, rate, games, args.seed, || progress.advance(1))?;
        row(format!("{rate}: results"), &found.results);
        row("  after placing".to_owned(), &found.after_placing);
        let mut firsts = serde_json::Map::new();
        for (mv, tally) in &found.by_first_move {
            let text = game.format_move(&game.start(), *mv);
            row(format!("  results of {text}"), tally);
            firsts.insert(text, json!(tally));
        }
        entries.push(json!({
            "error_rate": rate,
            "results": found.results,
            "after_placing": found.after_placing,
            "by_first_move": firsts,
        }));
    }
    drop(progress);
    if json {
        return say(json!({ "fairness": entries }));
    }
    table(["Error rate", "games", "White wins", "drawn", "Black wins", "White's score, 95%"], rows)
}

/// The mean of 1 for a win and a half for a draw, with its normal confidence interval.
fn white_score(tally: &Tally) -> String {
    if tally.total() < 2 {
        return "-".to_owned();
    }
    let [wins, draws, games] = [tally.wins, tally.draws, tally.total()].map(|count| count as f64);
    let mean = (wins + draws / 2.0) / games;
    let variance = ((wins + draws / 4.0) / games - mean * mean).max(0.0);
    format!("{:.1}% +- {:.1}", mean * 100.0, 196.0 * (variance / (games - 1.0)).sqrt())
}
