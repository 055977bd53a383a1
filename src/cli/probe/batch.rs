//! `morris probe --batch`

use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::Result;
use serde::Serialize;
use serde_json::json;

use super::arrivals::{self, Arrival, LINE_BYTES};
use crate::answers::Valuation;
use crate::cli::common::{bad_input, note};
use crate::notation::{Transcript, parse_clock};
use crate::probe::{Detail, Verdict};
use crate::words::is_blank;
use crate::{Game, Position, Tables};
use morris_tb_core::internal::Resolver;

/// Lines of a batch that are sorted and answered together.
const BATCH_LINES: usize = 1 << 22;

/// A line that waits for its answer.
enum Question {
    /// With its clock.
    Position(Position, u16),
    /// A position with moves before it, which is judged at once.
    Judged(Verdict),
    Bad,
}

struct Batch<'a> {
    resolver: Resolver<'a>,
    /// Whether the lines have clocks, and get the values of the limit tables.
    limited: bool,
    json: bool,
    waiting: Vec<Question>,
}

#[derive(Serialize)]
struct Answer {
    #[serde(flatten)]
    value: Valuation,
    #[serde(skip_serializing_if = "Option::is_none")]
    unlimited: Option<Valuation>,
}

pub fn run(tables: &Tables, path: &Path, limited: bool, json: bool) -> Result<()> {
    if limited && tables.game().rules().move_limits().is_none() {
        return Err(bad_input("--limited needs a move limit, as in --rule no-progress=100"));
    }
    let mut batch = Batch { resolver: Resolver::new(tables), limited, json, waiting: Vec::new() };
    let mut number = 0u64;
    let mut bad = 0u64;
    let read = arrivals::for_each(path, |arrival| {
        let line = match arrival {
            Arrival::Line(line) => line,
            Arrival::Pause => return batch.answer(),
            Arrival::TooLong => {
                return Err(bad_input(format!(
                    "line {} is longer than {LINE_BYTES} bytes",
                    number + 1
                )));
            }
        };
        number += 1;
        let text = line.split('#').next().unwrap_or_default();
        if text.chars().all(is_separator) {
            return Ok(());
        }
        let question = match batch.read(text) {
            Err(error @ crate::Error::Input(_)) => {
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
    is_blank(c) || matches!(c, ',' | ';' | '"')
}

/// A position and then its clock, or a position that is whole without one, as a FEN is.
fn with_clock(game: &Game, text: &str) -> crate::Result<Transcript> {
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
    fn read(&self, text: &str) -> crate::Result<Question> {
        let game = self.resolver.tables().game();
        let transcript =
            if self.limited { with_clock(game, text)? } else { game.parse_transcript(text)? };
        let history = transcript.history();
        if history.quiet_plies() == 0 && transcript.unfinished().is_none() {
            return Ok(Question::Position(history.position(), history.clock() as u16));
        }
        Ok(Question::Judged(self.resolver.turn_verdict(&transcript)?))
    }

    fn answer_for(&self, verdict: Verdict) -> Answer {
        if self.limited {
            return Answer { value: Valuation(verdict.with_wait()), unlimited: None };
        }
        let unlimited = Valuation::under_limit(self.resolver.tables().game(), verdict.unlimited);
        Answer { value: Valuation(verdict.value), unlimited }
    }

    /// Writes a line for each question, and forgets it.
    fn answer(&mut self) -> Result<()> {
        let questions = std::mem::take(&mut self.waiting);
        let asked = questions.iter().filter_map(|question| match *question {
            Question::Position(position, clock) => Some((position, usize::from(clock))),
            _ => None,
        });
        let most = if self.limited { Detail::Outcomes } else { Detail::Distances };
        let mut verdicts = self.resolver.verdicts(&Vec::from_iter(asked), most)?.into_iter();
        let mut out = BufWriter::new(io::stdout().lock());
        for question in questions {
            let verdict = match question {
                Question::Position(..) => verdicts.next(),
                Question::Judged(verdict) => Some(verdict),
                Question::Bad => None,
            };
            match (verdict.map(|verdict| self.answer_for(verdict)), self.json) {
                (Some(answer), false) => writeln!(out, "{}", answer.value)?,
                (Some(answer), true) => writeln!(out, "{}", serde_json::to_string(&answer)?)?,
                (None, false) => writeln!(out, "error -")?,
                (None, true) => writeln!(out, "{}", json!({ "value": "error", "plies": null }))?,
            }
        }
        Ok(out.flush()?)
    }
}
