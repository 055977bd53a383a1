//! `morris probe`

mod arrivals;

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use morris_tb::answers::{Probe, Valuation};
use morris_tb::game::Side;
use morris_tb::{Position, Subspace, Tables, Value};
use serde_json::json;

use self::arrivals::{Arrival, LINE_BYTES};
use crate::common::{self, Common, bad_input, note, say, say_json};

/// Lines of a batch that are sorted and answered together.
const BATCH_LINES: usize = 1 << 22;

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
    #[arg(long, allow_hyphen_values = true)]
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
    let transcript = common::transcript(&game, &args.position, args.moves.as_deref())?;
    let answer = Probe::new(&tables, &transcript)?;
    if common.json {
        return say_json(&answer);
    }
    let position = transcript.history().position();
    say(game.diagram(&position))?;
    say(&answer.position)?;
    let hands = [Side::White, Side::Black].map(|side| position.hand(side));
    say(format!("In hand: White {}, Black {}", hands[0], hands[1]))?;
    let turn =
        transcript.unfinished().map_or("move".to_owned(), |begun| format!("capture after {begun}"));
    say(format!("{} to {turn}: {}", position.side(), answer.value))?;
    move_rows(&answer).try_for_each(say)?;
    if answer.value.0.is_none() {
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

/// A line for each move that can be made, with its value.
pub fn move_rows(probe: &Probe) -> impl Iterator<Item = String> {
    probe.moves.iter().map(|valued| format!("  {:<12} {}", valued.mv, valued.value))
}

/// A line of a batch that waits for its answer.
enum Question {
    Position(Position),
    /// An unfinished turn, which is valued at once.
    Valued(Option<Value>),
    Bad,
}

fn batch(tables: &Tables, path: &Path, json: bool) -> Result<()> {
    let mut waiting = Vec::new();
    let mut number = 0u64;
    let mut bad = 0u64;
    let read = arrivals::for_each(path, |arrival| {
        let line = match arrival {
            Arrival::Line(bytes) => String::from_utf8_lossy(bytes),
            Arrival::Pause => return answer(tables, &mut waiting, json),
            Arrival::TooLong => {
                return Err(bad_input(format!(
                    "line {} is longer than {LINE_BYTES} bytes",
                    number + 1
                )));
            }
        };
        number += 1;
        let text = line.split('#').next().unwrap_or_default().trim_start_matches('\u{feff}');
        if text.chars().all(|c| c.is_whitespace() || matches!(c, ',' | ';' | '"')) {
            return Ok(());
        }
        let game = tables.game();
        waiting.push(match game.parse_position(text).map_err(|_| game.parse_transcript(text)) {
            Ok(position) => Question::Position(position),
            Err(Ok(unfinished)) => Question::Valued(tables.turn_value(&unfinished)?),
            Err(Err(error)) => {
                note(format_args!("line {number}: {error}"));
                bad += 1;
                Question::Bad
            }
        });
        if waiting.len() == BATCH_LINES { answer(tables, &mut waiting, json) } else { Ok(()) }
    });
    answer(tables, &mut waiting, json).and(read)?;
    if bad > 0 { Err(bad_input(format!("lines that are no position: {bad}"))) } else { Ok(()) }
}

/// Writes a line for each question, and forgets it.
fn answer(tables: &Tables, waiting: &mut Vec<Question>, json: bool) -> Result<()> {
    let questions = std::mem::take(waiting);
    let position = |question: &Question| match *question {
        Question::Position(position) => Some(position),
        _ => None,
    };
    let mut values =
        tables.values(&Vec::from_iter(questions.iter().filter_map(position)))?.into_iter();
    let mut out = BufWriter::new(io::stdout().lock());
    for question in questions {
        let value = match question {
            Question::Position(_) => values.next(),
            Question::Valued(value) => Some(value),
            Question::Bad => None,
        };
        match (value, json) {
            (Some(value), false) => writeln!(out, "{}", Valuation(value))?,
            (Some(value), true) => writeln!(out, "{}", serde_json::to_string(&Valuation(value))?)?,
            (None, false) => writeln!(out, "error -")?,
            (None, true) => writeln!(out, "{}", json!({ "value": "error", "plies": null }))?,
        }
    }
    Ok(out.flush()?)
}
