//! Reading records, one game at a time.

use super::draft::{Draft, Header, MOST_TAGS};
use super::rules::Choice;
use super::{Notes, Record, Wording};
use crate::game::{Game, History};
use crate::notation::numbering::Numbering;
use crate::notation::plies;
use crate::notation::replay::{Fault, Replay};
use crate::notation::scan::{self, Scanner};
use crate::{Error, Result};

impl Game {
    /// Reads every game in a text; `docs/notation.md` lists the forms. There is at least one.
    ///
    /// A `Variant` tag chooses among the built-in variants, unless `self` is from a variant file.
    /// An illegal move ends only its own game, and is that record's [`Record::fault`].
    ///
    /// ```
    /// let records = morris_tb_core::Game::standard().parse_records("1. 5 22 2. 8 22")?;
    /// assert_eq!(records[0].history().moves().len(), 3);
    /// assert!(records[0].fault().unwrap().ends_with("a1 is occupied"));
    /// # Ok::<(), morris_tb_core::Error>(())
    /// ```
    pub fn parse_records(&self, text: &str) -> Result<Vec<Record>> {
        Ok(self.records(text)?.collect())
    }

    /// The games of [`Game::parse_records`], each read when it is asked for.
    pub fn records<'a>(&self, text: &'a str) -> Result<Records<'a>> {
        let scanner = Scanner::of_records(text);
        if Draft::next(&mut scanner.clone()).is_none() {
            return Err(Error::input("there is no game: a record has moves, as in \"1. d6 f4\""));
        }
        Ok(Records { scanner, choice: Choice::new(self) })
    }
}

/// The games of a text. Skipping one, as `nth` and `count` do, does not replay it.
#[derive(Clone, Debug)]
pub struct Records<'a> {
    scanner: Scanner<'a>,
    choice: Choice,
}

impl<'a> Records<'a> {
    /// The game with this number, counting from 1.
    pub fn numbered(&self, number: usize) -> Result<Record> {
        let record = number.checked_sub(1).and_then(|index| self.clone().nth(index));
        record.ok_or_else(|| {
            Error::input(format!("there is no game {number}; the last is {}", self.clone().count()))
        })
    }

    /// Reads a game whose rules are unknown, or cannot be played, under the caller's variant, with a
    /// warning. Otherwise such a game is a [`Record::fault`], and has no moves.
    #[must_use]
    pub fn insisting(mut self) -> Self {
        self.choice.insists = true;
        self
    }

    /// Sets a `KEY=VALUE` rule in every game, whatever its tags say.
    #[must_use]
    pub fn with_rule(mut self, rule: &str) -> Self {
        self.choice.rules.push(rule.to_owned());
        self
    }

    fn next_draft(&mut self) -> Option<Draft<'a>> {
        let mut draft = Draft::next(&mut self.scanner)?;
        draft.census.numbered |= draft.is_from_playok();
        self.choice.after_settings |= !draft.settings.is_empty();
        Some(draft)
    }

    fn read(&self, draft: &Draft) -> Record {
        let given = &self.choice.given;
        let mut record = Record::new(History::new(given, given.start()));
        for tag in &draft.tags {
            let value = match record.tag(tag.name) {
                Some(earlier) => format!("{earlier}; {}", tag.value),
                None => tag.value.clone(),
            };
            record = record.with_tag(tag.name, &value);
        }
        if let Err(Fault { line, error }) = self.replay(draft, &mut record) {
            record.fault = Some(format!("line {line}: {error}"));
        }
        if record.fault.is_some() {
            record.wording = Wording::Whole(draft.text.to_owned());
        }
        record
    }

    /// Fills in the record. A fault of the headers is the error.
    fn replay(&self, draft: &Draft, record: &mut Record) -> Result<(), Fault> {
        if let Some(line) = draft.overflow {
            let error = Error::input(format!("a game has at most {MOST_TAGS} tags"));
            return Err(Fault { line, error });
        }
        let game = self.choice.game(draft, record)?;
        record.transcript = History::new(&game, game.start()).into();
        if let Some(first) = draft.filled_tag("FEN") {
            record.transcript = game.parse_transcript(&first.value).map_err(first.fault())?;
        } else if let Some(setting) = draft.settings.first()
            && !draft.census.has_play()
            && draft.tags.is_empty()
        {
            return Err(setting.fault()(Error::input(
                "no moves follow these options, which must come before their game",
            )));
        }
        let transcript = &mut record.transcript;
        let numbering = Numbering::new(transcript);
        let mut replay = Replay::new(transcript, &draft.census, numbering);
        let played = replay.play(draft.tokens());
        let found = replay.notes;
        record.notes = Notes::read(transcript.history(), found, 0);
        match played {
            Ok(()) => read_result(draft, record),
            Err(Fault { line, error }) => {
                let place = plies::next_move(transcript.history());
                if transcript.unfinished().is_some() {
                    transcript.undo();
                }
                record.fault = Some(format!("line {line}, {place}: {error}"));
            }
        }
        Ok(())
    }
}

/// The result after the moves counts, or else the tag's. A tag that says more becomes a comment.
fn read_result(draft: &Draft, record: &mut Record) {
    record.result = draft.result;
    let Some(tag) = draft.filled_tag("Result") else { return };
    let text = tag.value.trim();
    let (length, tagged) = scan::result_at(text).unwrap_or_default();
    record.result = draft.result.or(tagged);
    if length < text.len() && text != "?" || tagged.is_some() && tagged != record.result {
        let plies = record.history().moves().len();
        record.notes.add_comment(plies, &format!("Result: {text}"));
    }
}

impl Header<'_> {
    /// For `map_err`: places an error on this header's line.
    pub(super) fn fault(&self) -> impl FnOnce(Error) -> Fault + use<> {
        let line = self.line;
        move |error| Fault { line, error }
    }
}

impl Iterator for Records<'_> {
    type Item = Record;

    fn next(&mut self) -> Option<Record> {
        self.next_draft().map(|draft| self.read(&draft))
    }

    fn nth(&mut self, skipped: usize) -> Option<Record> {
        for _ in 0..skipped {
            self.next_draft()?;
        }
        self.next()
    }

    fn count(mut self) -> usize {
        std::iter::from_fn(|| self.next_draft()).count()
    }
}
