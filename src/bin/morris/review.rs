//! `morris review`

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use morris_tb::game::Side;
use morris_tb::notation::{Record, Records};
use morris_tb::study::{self, ReviewedPly};
use morris_tb::{Error, Game, Tables};
use serde_json::{Value as Json, json};

use crate::common::{self, Common, bad_input, note, say};
use crate::probe::{self, value_json, value_text};

/// The most bytes in a file of games.
const FILE_BYTES: u64 = 16 << 20;
/// The most rule sets whose tables stay open.
const OPEN_RULE_SETS: usize = 8;

/// Find the moves of recorded games that changed the outcome
#[derive(clap::Args)]
pub struct Args {
    /// The games; - is standard input
    file: PathBuf,
    /// Review only the Nth game of the file
    #[arg(long, value_name = "N")]
    game: Option<NonZeroUsize>,
}

pub fn run(common: &Common, args: Args) -> Result<()> {
    let text = common::read_text(&args.file, FILE_BYTES)?;
    let records = common.records(&text)?;
    let chosen: Box<dyn Iterator<Item = (usize, Record)>> = match args.game {
        Some(number) => Box::new([(number.get(), nth(&records, number.get())?)].into_iter()),
        None => Box::new((1..).zip(records)),
    };
    let mut opened = HashMap::new();
    let mut faults = 0;
    let mut unjudged = 0;
    for (number, record) in chosen {
        let game = record.history().game();
        if opened.len() > OPEN_RULE_SETS {
            opened.clear();
        }
        let tables = match opened.entry((game.identity(), game.rules().men)) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(common.tables(game)?),
        };
        let plies = study::review(tables, record.history())?;
        match common.json {
            true => say(report(tables, number, &record, &plies)?)?,
            false => say(rows(tables, number, &record, &plies)?.join("\n"))?,
        }
        unjudged += plies.iter().filter(|ply| ply.before.and(ply.after).is_none()).count();
        for warning in record.warnings() {
            note(format!("warning: game {number}, {warning}"));
        }
        if let Some(fault) = record.fault() {
            let advice =
                if record.lacks_rules() { "; --variant judges it all the same" } else { "" };
            note(format!("game {number}, {fault}{advice}"));
            faults += 1;
        }
    }
    if unjudged > 0 {
        note(format_args!(
            "Moves that no table judges: {unjudged}. `morris build` makes the tables."
        ));
    }
    if faults > 0 { Err(bad_input(format!("games read only in part: {faults}"))) } else { Ok(()) }
}

/// The game with this number, counting from 1.
pub fn nth(records: &Records, number: usize) -> morris_tb::Result<Record> {
    let missing = || {
        Error::Input(format!("there is no game {number}; the last is {}", records.clone().count()))
    };
    number.checked_sub(1).and_then(|index| records.clone().nth(index)).ok_or_else(missing)
}

/// The players and the result.
pub fn title(record: &Record) -> String {
    let name = |side| record.tag(side).filter(|name| !name.trim().is_empty()).unwrap_or(side);
    let result = Some(record.result()).filter(|&result| result != "*").unwrap_or("no result");
    format!("{} against {}, {result}", name("White"), name("Black"))
}

/// A side as JSON names it.
pub fn side_name(side: Side) -> &'static str {
    if side == Side::White { "white" } else { "black" }
}

/// The JSON answer for one game.
pub fn report(
    tables: &Tables,
    number: usize,
    record: &Record,
    plies: &[ReviewedPly],
) -> morris_tb::Result<Json> {
    let (history, game) = (record.history(), record.history().game());
    let entry = |(index, ply): (usize, &ReviewedPly)| {
        let (before, after) = (value_json(ply.before), value_json(ply.after));
        json!({
            "number": history.move_number(index),
            "side": side_name(ply.position.side()),
            "move": game.format_move(&ply.position, ply.mv),
            "before": before["value"],
            "before_plies": before["plies"],
            "after": after["value"],
            "after_plies": after["plies"],
            "mistake": ply.is_mistake(),
            "better": better(game, ply),
            "comment": record.comment(index + 1),
        })
    };
    let transcript = record.transcript();
    let unfinished = transcript.unfinished().map(|_| probe::report(tables, transcript));
    Ok(json!({
        "game": number,
        "variant": game.name(),
        "tags": Json::from_iter(record.tags()),
        "position": game.format_position(&history.positions()[0]),
        "comment": record.comment(0),
        "plies": Json::from_iter(plies.iter().enumerate().map(entry)),
        "result": record.result(),
        "error": record.fault(),
        "warnings": record.warnings(),
        "unfinished": unfinished.transpose()?,
    }))
}

fn better(game: &Game, ply: &ReviewedPly) -> Vec<String> {
    game.format_line(&ply.position, &ply.better)
}

/// The lines of text for one game.
fn rows(
    tables: &Tables,
    number: usize,
    record: &Record,
    plies: &[ReviewedPly],
) -> Result<Vec<String>> {
    let history = record.history();
    let game = history.game();
    let mut rows = vec![format!("Game {number} ({}): {}", game.name(), title(record))];
    for (index, ply) in plies.iter().enumerate() {
        let side = ply.position.side();
        let mv = game.format_move(&ply.position, ply.mv);
        let after = value_text(ply.after);
        let verdict = match ply.is_mistake() {
            true => format!("mistake: it was {}", value_text(ply.before)),
            false => String::new(),
        };
        let row =
            format!("{:>4}. {side} {mv:<10} {after:<10} {verdict}", history.move_number(index));
        rows.push(row.trim_end().to_owned());
        if !ply.better.is_empty() {
            rows.push(format!("            better: {}", better(game, ply).join(" ")));
        }
    }
    if let Some(begun) = record.transcript().unfinished() {
        rows.push(format!("{} has yet to capture after {begun}:", history.position().side()));
        rows.extend(probe::move_rows(tables, record.transcript())?);
    }
    rows.extend(history.ending().map(|ending| ending.to_string()));
    let count = |side| plies.iter().filter(|p| p.is_mistake() && p.position.side() == side).count();
    rows.push(match plies.is_empty() && record.fault().is_some() {
        true => "No move was read.\n".to_owned(),
        false => format!("Mistakes: White {}, Black {}\n", count(Side::White), count(Side::Black)),
    });
    Ok(rows)
}
