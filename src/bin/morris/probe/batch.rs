//! `morris probe --batch`

use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::Result;
use morris_tb::answers::Valuation;
use morris_tb::notation::{Transcript, parse_clock};
use morris_tb::probe::LimitTables;
use morris_tb::{Game, Position, Tables, Value};
use serde_json::json;

use super::arrivals::{self, Arrival, LINE_BYTES};
use crate::common::{bad_input, note};

/// Lines of a batch that are sorted and answered together.
const BATCH_LINES: usize = 1 << 22;

/// A line that waits for its answer.
enum Question {
    /// With its clock.
    Position(Position, u16),
    /// An unfinished turn, which is valued at once.
    Valued(Option<Value>),
    Bad,
}

struct Batch<'a> {
    tables: &'a Tables,
    /// Given these, the answers are limited values.
    limited: Option<LimitTables>,
    json: bool,
    waiting: Vec<Question>,
}

pub fn run(tables: &Tables, path: &Path, limited: bool, json: bool) -> Result<()> {
    let no_limit = || bad_input("--limited needs a move limit, as in --rule no-progress=100");
    let limited =
        limited.then(|| tables.limited(tables.game().rules()).ok_or_else(no_limit)).transpose()?;
    let mut batch = Batch { tables, limited, json, waiting: Vec::new() };
    let mut number = 0u64;
    let mut bad = 0u64;
    let read = arrivals::for_each(path, |arrival| {
        let line = match arrival {
            Arrival::Line(bytes) => String::from_utf8_lossy(bytes),
            Arrival::Pause => return batch.answer(),
            Arrival::TooLong => {
                return Err(bad_input(format!(
                    "line {} is longer than {LINE_BYTES} bytes",
                    number + 1
                )));
            }
        };
        number += 1;
        let text = line.split('#').next().unwrap_or_default().trim_start_matches('\u{feff}');
        if text.chars().all(is_separator) {
            return Ok(());
        }
        let question = match batch.read(text) {
            Err(error @ morris_tb::Error::Input(_)) => {
                note(format_args!("line {number}: {error}"));
                bad += 1;
                Question::Bad
            }
            question => question?,
        };
        batch.waiting.push(question);
        if batch.waiting.len() == BATCH_LINES { batch.answer() } else { Ok(()) }
    });
    batch.answer().and(read)?;
    if bad > 0 { Err(bad_input(format!("lines that are no position: {bad}"))) } else { Ok(()) }
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '"')
}

/// A position and then its clock, or a position that is whole without one, as a FEN is.
fn with_clock(game: &Game, text: &str) -> morris_tb::Result<Transcript> {
    let (position, clock) =
        text.trim_end_matches(is_separator).rsplit_once(is_separator).unwrap_or_default();
    let is_fen = text.contains('*') || text.contains('@');
    match game.parse_transcript(position) {
        Ok(transcript) if !is_fen && !position.contains("moves") => {
            Ok(transcript.with_clock(parse_clock(clock)?))
        }
        _ => game.parse_transcript(text),
    }
}

impl Batch<'_> {
    fn read(&self, text: &str) -> morris_tb::Result<Question> {
        let game = self.tables.game();
        let Some(limited) = &self.limited else {
            return Ok(match game.parse_position(text) {
                Ok(position) => Question::Position(position, 0),
                Err(_) => Question::Valued(self.tables.turn_value(&game.parse_transcript(text)?)?),
            });
        };
        let transcript = with_clock(game, text)?;
        let history = transcript.history();
        Ok(match transcript.unfinished() {
            None => Question::Position(
                history.position(),
                history.clock().try_into().unwrap_or(u16::MAX),
            ),
            Some(_) => Question::Valued(limited.turn_value(&transcript)?),
        })
    }

    /// Writes a line for each question, and forgets it.
    fn answer(&mut self) -> Result<()> {
        let questions = std::mem::take(&mut self.waiting);
        let asked = questions.iter().filter_map(|question| match *question {
            Question::Position(position, clock) => Some((position, usize::from(clock))),
            _ => None,
        });
        let values = match &self.limited {
            Some(limited) => limited.values(&Vec::from_iter(asked))?,
            None => self.tables.values(&Vec::from_iter(asked.map(|(position, _)| position)))?,
        };
        let mut values = values.into_iter();
        let mut out = BufWriter::new(io::stdout().lock());
        for question in questions {
            let value = match question {
                Question::Position(..) => values.next(),
                Question::Valued(value) => Some(value),
                Question::Bad => None,
            };
            match (value.map(Valuation), self.json) {
                (Some(value), false) => writeln!(out, "{value}")?,
                (Some(value), true) => writeln!(out, "{}", serde_json::to_string(&value)?)?,
                (None, false) => writeln!(out, "error -")?,
                (None, true) => writeln!(out, "{}", json!({ "value": "error", "plies": null }))?,
            }
        }
        Ok(out.flush()?)
    }
}
