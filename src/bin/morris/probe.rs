//! `morris probe`

use std::io::{self, BufRead, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use morris_tb::game::Side;
use morris_tb::{Position, Subspace, Tables, Value};
use serde_json::json;

use crate::common::{self, Common, bad_input, note, say};

/// Lines of a batch that are sorted and answered together.
const BATCH_LINES: usize = 1 << 22;
/// The most bytes in a line of a batch.
const LINE_BYTES: usize = 1 << 16;

/// One position reads few blocks twice, and fresh memory is slow to touch.
const CACHE_BYTES: usize = 1 << 20;

const EXAMPLES: &str = "\
BOARD has W, B or . for each point, top row first; a / between rows is optional.
SIDE, w or b, is to move. The hands are the men yet to be placed.

Examples:
  morris probe \"WW./.../.../B.B.B./.../.../..W w 0 0\"
  morris probe start --moves \"d6 f4\"";

/// Give a position's value, and that of every legal move
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// BOARD SIDE WHITE_HAND BLACK_HAND, or start [default: start]
    position: Vec<String>,
    /// Play these moves from the position first, as in "d6 f4"
    #[arg(long)]
    moves: Option<String>,
    /// Read one position a line, and write one value a line; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["position", "moves"])]
    batch: Option<PathBuf>,
}

pub fn run(common: &Common, args: Args) -> Result<()> {
    let game = common.game()?;
    let tables = common.tables(&game)?;
    if let Some(path) = &args.batch {
        return batch(&tables, path, common.json);
    }
    let tables = tables.with_cache_bytes(CACHE_BYTES);
    let mut position = common::position(&game, &args.position)?;
    let moves = args.moves.unwrap_or_default();
    for text in moves.split(|c: char| c.is_whitespace() || c == ',').filter(|text| !text.is_empty())
    {
        position = position.play(game.parse_move(&position, text)?);
    }
    if common.json {
        return say(report(&tables, &position)?);
    }
    let (value, moves) = (tables.value(&position)?, tables.moves(&position)?);
    say(game.diagram(&position))?;
    say(game.format_position(&position))?;
    let hands = [Side::White, Side::Black].map(|side| position.hand(side));
    say(format!("In hand: White {}, Black {}", hands[0], hands[1]))?;
    say(format!("{} to move: {}", position.side(), value_text(value)))?;
    for ranked in moves {
        say(format!(
            "  {:<12} {}",
            game.format_move(&position, ranked.mv),
            value_text(ranked.value)
        ))?;
    }
    if value.is_none() {
        let subspace = tables.missing_table(&position)?.unwrap_or(Subspace::of(&position));
        let folder = common.folder()?;
        note(match Subspace::all(&game).contains(&subspace) {
            true => format!(
                "{} has no table for {subspace} under these rules; `morris build` makes it.",
                folder.display()
            ),
            false => format!("Play never reaches {subspace}, so no table covers it."),
        });
    }
    Ok(())
}

/// A value in the notation, where `None` is unknown.
pub fn value_text(value: Option<Value>) -> String {
    value.map_or_else(|| "unknown -".to_owned(), |value| value.to_string())
}

/// An object with `value` and `plies`.
pub fn value_json(value: Option<Value>) -> serde_json::Value {
    let outcome = value.map_or_else(|| json!("unknown"), |value| json!(value.outcome()));
    json!({ "value": outcome, "plies": value.and_then(Value::plies) })
}

/// The JSON answer for a position.
pub fn report(tables: &Tables, position: &Position) -> morris_tb::Result<serde_json::Value> {
    let mut report = value_json(tables.value(position)?);
    report["position"] = tables.game().format_position(position).into();
    let moves = tables.moves(position)?.into_iter().map(|ranked| {
        let mut entry = value_json(ranked.value);
        entry["move"] = tables.game().format_move(position, ranked.mv).into();
        entry
    });
    report["moves"] = moves.collect();
    Ok(report)
}

fn batch(tables: &Tables, path: &Path, json: bool) -> Result<()> {
    let mut input = common::open(path)?;
    let (mut lines, mut bytes, mut bad) = (Vec::new(), Vec::new(), 0);
    for number in 1u64.. {
        bytes.clear();
        match input.by_ref().take(LINE_BYTES as u64).read_until(b'\n', &mut bytes)? {
            0 => break,
            LINE_BYTES => {
                answer(tables, &lines, json)?;
                return Err(bad_input(format!("line {number} is longer than {LINE_BYTES} bytes")));
            }
            _ => {}
        }
        let line = String::from_utf8_lossy(&bytes);
        let text = line.split('#').next().unwrap_or_default().trim_start_matches('\u{feff}').trim();
        if text.trim_matches([',', ';']).is_empty() {
            continue;
        }
        let position = tables.game().parse_position(text);
        if let Err(error) = &position {
            note(format_args!("line {number}: {error}"));
            bad += 1;
        }
        lines.push(position.ok());
        if lines.len() == BATCH_LINES {
            answer(tables, &std::mem::take(&mut lines), json)?;
        }
    }
    answer(tables, &lines, json)?;
    if bad > 0 { Err(bad_input(format!("lines that are no position: {bad}"))) } else { Ok(()) }
}

/// Writes a line for each of `lines`, where `None` is a bad one.
fn answer(tables: &Tables, lines: &[Option<Position>], json: bool) -> Result<()> {
    let positions: Vec<Position> = lines.iter().flatten().copied().collect();
    let mut values = tables.values(&positions)?.into_iter();
    let mut out = BufWriter::new(io::stdout().lock());
    for line in lines {
        match (line.and_then(|_| values.next()), json) {
            (Some(value), false) => writeln!(out, "{}", value_text(value))?,
            (Some(value), true) => writeln!(out, "{}", value_json(value))?,
            (None, false) => writeln!(out, "error -")?,
            (None, true) => writeln!(out, "{}", json!({ "value": "error", "plies": null }))?,
        }
    }
    Ok(out.flush()?)
}
