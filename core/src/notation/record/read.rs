//! Reading records, one game at a time.

use super::raw::{HeaderLine, MOST_TAGS, RawGame};
use super::rules::GameChooser;
use super::variant::Meaning;
use super::{Notes, Record, Wording, result_text};
use crate::game::{Ending, Game, History};
use crate::notation::numbering::Numbering;
use crate::notation::plies;
use crate::notation::replay::{Fault, Replay};
use crate::notation::scan::{self, Scanner};
use crate::{Error, Result};

impl Game {
    /// Reads every game in a text; `docs/reference/notation.md` lists the forms. There is at least one.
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
        if RawGame::next(&mut scanner.clone()).is_none() {
            return Err(Error::input("there is no game: a record has moves, as in \"1. d6 f4\""));
        }
        Ok(Records { scanner, chooser: GameChooser::new(self) })
    }
}

/// The games of a text. Skipping one, as `nth` and `count` do, does not replay it.
///
/// ```
/// let game = morris_tb_core::Game::standard();
/// let records = game.records("1. d6 f4 1-0\n\n1. a1 d2 2. g1 0-1")?;
/// assert_eq!(records.numbered(2)?.history().moves().len(), 3);
/// let results: Vec<&str> = records.map(|record| record.result()).collect();
/// assert_eq!(results, ["1-0", "0-1"]);
/// # Ok::<(), morris_tb_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Records<'a> {
    scanner: Scanner<'a>,
    chooser: GameChooser,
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
        self.chooser.insists = true;
        self
    }

    /// Sets a `KEY=VALUE` rule in every game, whatever its tags say.
    #[must_use]
    pub fn with_rule(mut self, rule: &str) -> Self {
        self.chooser.rules.push(rule.to_owned());
        self
    }

    fn next_raw(&mut self) -> Option<RawGame<'a>> {
        let mut raw = RawGame::next(&mut self.scanner)?;
        raw.census.numbered |= raw.is_from_playok();
        self.chooser.after_settings |= !raw.settings.is_empty();
        Some(raw)
    }

    /// The title Morabaraba has two meanings. It is the tournament game, unless the record can only be
    /// of the game without the ban.
    fn read(&self, raw: &RawGame) -> Record {
        let record = self.read_as(raw, Meaning::Tournament);
        if !self.chooser.leaves_the_ban_open(raw) || raw.census.signs.are_ambiguous() {
            return record;
        }
        let mut free = self.read_as(raw, Meaning::Twelve);
        let plies =
            |record: &Record| record.history().moves().len() + record.notes.variation_plies();
        let has_full_board_drawn = free.history().ending() == Some(Ending::FullBoard)
            && record.history().ending() != Some(Ending::FullBoard)
            && free.result == Some(result_text(None));
        let reason = if plies(&free) > plies(&record) {
            "breaks the swing ban"
        } else if has_full_board_drawn {
            "is drawn on a full board"
        } else if raw.states("full-board=loss") {
            "adds the rule full-board=loss, which the tournament game has anyway"
        } else {
            return record;
        };
        free.warnings.push(format!(
            "line {}: this game of Morabaraba {reason}, so it is read as twelve, which has no ban",
            raw.line
        ));
        free
    }

    fn read_as(&self, raw: &RawGame, meaning: Meaning) -> Record {
        let given = &self.chooser.given;
        let mut record = Record::new(History::new(given, given.start()));
        for tag in &raw.tags {
            let value = match record.tag(tag.name) {
                Some(earlier) => format!("{earlier}; {}", tag.value),
                None => tag.value.clone(),
            };
            record = record.with_tag(tag.name, &value);
        }
        if let Err(Fault { line, error }) = self.replay(raw, meaning, &mut record) {
            record.fault = Some(format!("line {line}: {error}"));
        }
        if record.fault.is_some() {
            record.wording = Wording::Whole(raw.text.to_owned());
        }
        record
    }

    /// Fills in the record. A fault of the headers is the error.
    fn replay(&self, raw: &RawGame, meaning: Meaning, record: &mut Record) -> Result<(), Fault> {
        if let Some(line) = raw.overflow {
            let error = Error::input(format!("a game has at most {MOST_TAGS} tags"));
            return Err(Fault { line, error });
        }
        let game = self.chooser.game(raw, meaning, record)?;
        record.transcript = History::new(&game, game.start()).into();
        if let Some(first) = raw.filled_tag("FEN") {
            record.transcript =
                game.parse_transcript(&first.value).map_err(|error| first.fault(error))?;
        } else if let Some(setting) = raw.settings.first()
            && !raw.census.has_play()
            && raw.tags.is_empty()
        {
            let reason = "no moves follow these options, which must come before their game";
            return Err(setting.fault(Error::input(reason)));
        }
        let naming =
            raw.census.signs.naming(&game).map_err(|error| Fault { line: raw.line, error })?;
        let transcript = &mut record.transcript;
        let numbering = Numbering::new(transcript);
        let mut replay = Replay::new(transcript, &raw.census, naming, numbering);
        let played = replay.play(raw.tokens());
        let found = replay.notes;
        record.notes = Notes::read(transcript.history(), found, naming, 0);
        match played {
            Ok(()) => read_result(raw, record),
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
fn read_result(raw: &RawGame, record: &mut Record) {
    record.result = raw.result;
    let Some(tag) = raw.filled_tag("Result") else { return };
    let text = tag.value.trim();
    let written = scan::result_at(text).unwrap_or_default();
    record.result = raw.result.or(written.result);
    let says_more = written.length < text.len() && text != "?";
    let disagrees = written.result.is_some() && written.result != record.result;
    if says_more || disagrees {
        let plies = record.history().moves().len();
        record.notes.add_comment(plies, &format!("Result: {text}"));
    }
}

impl HeaderLine<'_> {
    /// An error on this line.
    pub(super) fn fault(&self, error: Error) -> Fault {
        Fault { line: self.line, error }
    }
}

impl Iterator for Records<'_> {
    type Item = Record;

    fn next(&mut self) -> Option<Record> {
        self.next_raw().map(|raw| self.read(&raw))
    }

    fn nth(&mut self, skipped: usize) -> Option<Record> {
        for _ in 0..skipped {
            self.next_raw()?;
        }
        self.next()
    }

    fn count(mut self) -> usize {
        std::iter::from_fn(|| self.next_raw()).count()
    }
}
