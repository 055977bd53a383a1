//! Reading records, one game at a time.

use super::Notes;
use super::Record;
use super::draft::{Draft, Header, MOST_TAGS};
use super::variant::{self, Title};
use crate::game::{Game, History};
use crate::notation::plies::{self, Fault};
use crate::notation::sanmill::SanmillOptions;
use crate::notation::scan::{self, Scanner};
use crate::words::quoted;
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
        Ok(Records {
            scanner,
            given: self.clone(),
            chosen_rules: if variant::is_built_in(self) {
                self.changed_rules()
            } else {
                Vec::new()
            },
            insists: !variant::is_built_in(self),
            after_settings: false,
        })
    }
}

/// The games of a text. Skipping one, as `nth` and `count` do, does not replay it.
#[derive(Clone, Debug)]
pub struct Records<'a> {
    scanner: Scanner<'a>,
    given: Game,
    /// The caller's `KEY=VALUE` rules, which override a record's.
    chosen_rules: Vec<String>,
    insists: bool,
    /// An earlier game had settings that are rules.
    after_settings: bool,
}

impl<'a> Records<'a> {
    /// The game with this number, counting from 1.
    pub fn numbered(&self, number: usize) -> Result<Record> {
        let record = number.checked_sub(1).and_then(|index| self.clone().nth(index));
        record.ok_or_else(|| {
            Error::input(format!("there is no game {number}; the last is {}", self.clone().count()))
        })
    }

    /// Reads a game whose title or options we cannot play under the caller's variant, with a
    /// warning. Otherwise such a game is a [`Record::fault`], and has no moves.
    #[must_use]
    pub fn insisting(self) -> Self {
        Self { insists: true, ..self }
    }

    /// Sets a `KEY=VALUE` rule in every game, whatever its tags say.
    #[must_use]
    pub fn with_rule(mut self, rule: &str) -> Self {
        self.chosen_rules.push(rule.to_owned());
        self
    }

    fn next_draft(&mut self) -> Option<Draft<'a>> {
        let mut draft = Draft::next(&mut self.scanner)?;
        let site = draft.tag("Site").map(|site| site.value.to_lowercase());
        draft.census.numbered |= site.is_some_and(|site| site.contains("playok"));
        self.after_settings |= draft.rule_settings().next().is_some();
        Some(draft)
    }

    fn read(&self, draft: &Draft) -> Record {
        let mut record = Record::new(History::new(&self.given, self.given.start()));
        for tag in &draft.tags {
            record = record.with_tag(tag.name, &tag.value);
        }
        if let Err(Fault { line, error }) = self.replay(draft, &mut record) {
            record.fault = Some(format!("line {line}: {error}"));
        }
        record
    }

    /// Fills in the record. A fault of the headers is the error.
    fn replay(&self, draft: &Draft, record: &mut Record) -> Result<(), Fault> {
        if let Some(line) = draft.overflow {
            let error = Error::input(format!("a game has at most {MOST_TAGS} tags"));
            return Err(Fault { line, error });
        }
        let game = self.game(draft, record)?;
        record.transcript = History::new(&game, game.start()).into();
        if let Some(first) = draft.tag("FEN").filter(|tag| !tag.value.trim().is_empty()) {
            record.transcript = game.parse_transcript(&first.value).map_err(first.fault())?;
        } else if let Some(setting) =
            draft.rule_settings().next().filter(|_| !draft.census.has_play())
        {
            return Err(setting.fault()(Error::input(
                "no moves follow these options, which must come before their game",
            )));
        }
        let transcript = &mut record.transcript;
        let mut found = Vec::new();
        let played = plies::play(transcript, draft.tokens(), &draft.census, |plies, token| {
            found.push((plies, token))
        });
        record.notes = Notes::read(transcript.history(), found, 0);
        match played {
            Ok(()) => {
                let tagged = || scan::result_at(&draft.tag("Result")?.value)?.1;
                record.result = draft.result.or_else(tagged);
            }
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

    /// The game that the headers name: its title, then its options, its `Rules` and the caller's.
    fn game(&self, draft: &Draft, record: &mut Record) -> Result<Game, Fault> {
        let warnings = &mut record.warnings;
        let titled = self.titled(draft, warnings);
        let mut game = match titled.and_then(|game| with_settings(game, draft, warnings)) {
            Ok(game) => game,
            Err(Fault { line, error }) if self.insists => {
                warnings.push(format!("line {line}: {error}; it is read as {}", self.given.name()));
                self.given.clone()
            }
            Err(fault) => {
                record.lacks_rules = true;
                return Err(fault);
            }
        };
        let says_rules = draft.rule_settings().chain(draft.tag("Variant")).next().is_some();
        if self.after_settings && !says_rules {
            warnings.push(format!(
                "an earlier game's options hold for it alone; this one is read as {}",
                game.name()
            ));
        }
        if let Some(tag) = draft.tag("Rules") {
            let mut rules = tag.value.split_whitespace();
            game = rules.try_fold(game, |game, rule| game.with_rule(rule)).map_err(tag.fault())?;
        }
        let line = draft.tag("Variant").map_or(1, |tag| tag.line);
        let mut chosen = self.chosen_rules.iter();
        chosen
            .try_fold(game, |game, rule| game.with_rule(rule))
            .map_err(|error| Fault { line, error })
    }

    fn titled(&self, draft: &Draft, warnings: &mut Vec<String>) -> Result<Game, Fault> {
        let given = self.given.clone();
        let Some(tag) = draft.tag("Variant").filter(|tag| !tag.value.trim().is_empty()) else {
            return Ok(given);
        };
        let title = quoted(&tag.value);
        let spelled_out = draft.rule_settings().chain(draft.tag("Rules")).next().is_some();
        let doubt = match Title::read(&tag.value, draft.tag("PlyCount").is_some()) {
            Title::Custom if spelled_out => return Ok(given),
            Title::Custom => Err("does not say what its rules are"),
            Title::Foreign => Err("is Sanmill's, and has rules that are not supported"),
            Title::Known(game) if variant::is_built_in(&given) => return Ok(game),
            _ if tag.value == given.name() => return Ok(given),
            Title::Known(_) => Ok("gives way to the variant file"),
            Title::Unknown => Ok("is unknown"),
        };
        let doubt =
            doubt.map_err(|why| tag.fault()(Error::input(format!("the variant {title} {why}"))))?;
        let line = tag.line;
        let name = given.name();
        warnings.push(format!("line {line}: the variant {title} {doubt}; it is read as {name}"));
        Ok(given)
    }
}

fn with_settings(game: Game, draft: &Draft, warnings: &mut Vec<String>) -> Result<Game, Fault> {
    let mut options = SanmillOptions::new(&game);
    let mut ignored = Vec::new();
    for setting in &draft.settings {
        if !options.set(setting.name, &setting.value).map_err(setting.fault())? {
            ignored.push(quoted(setting.name));
        }
    }
    if !ignored.is_empty() {
        warnings
            .push(format!("options that are no known rule are ignored: {}", ignored.join(", ")));
    }
    Ok(options.game())
}

impl Header<'_> {
    /// For `map_err`: places an error on this header's line.
    fn fault(&self) -> impl FnOnce(Error) -> Fault + use<> {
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
