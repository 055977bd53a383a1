//! Reading records: tokens are parted into games, joined into plies, and played.

use std::collections::HashMap;

use super::scan::{self, Token};
use super::{Record, variant};
use crate::game::{Game, History, Point};
use crate::words::quoted;
use crate::{Error, Result};

/// More than any real record has, and few enough to search one by one.
const MOST_TAGS: usize = 100;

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
        let drafts = drafts(scan::scan(text))?;
        if drafts.is_empty() {
            return Err(Error::input("there is no game: a record has moves, as in \"1. d6 f4\""));
        }
        // Loading a variant costs far more than a game, so equal tags share the answer.
        let mut games = HashMap::new();
        let read = |draft: &'_ Draft| {
            let key = ["Variant", "Rules"].map(|name| draft.tag(name).map(str::to_owned));
            let game = games.entry(key).or_insert_with_key(|[title, rules]| {
                variant::resolve(self, title.as_deref(), rules.as_deref())
            });
            match game {
                Ok(game) => draft.record(game),
                Err(error) => draft.refused(self, "Rules", error),
            }
        };
        Ok(drafts.iter().map(read).collect())
    }
}

/// One game's tokens.
#[derive(Default)]
struct Draft<'a> {
    /// Line, name and value.
    tags: Vec<(usize, &'a str, String)>,
    tokens: Vec<(usize, Token<'a>)>,
    /// How many tokens are named points, and how many bare numbers.
    points: usize,
    digits: usize,
    result: Option<&'static str>,
}

fn drafts(tokens: Vec<(usize, Token<'_>)>) -> Result<Vec<Draft<'_>>> {
    let (mut drafts, mut draft) = (Vec::new(), Draft::default());
    for (line, token) in tokens {
        let begins_another = match token {
            Token::Tag(name, _) => draft.has_play() || draft.tag(name).is_some(),
            Token::Number { digits: "1", resumed: false } => draft.points + draft.digits >= 2,
            Token::Digits(digits) => digits == "1" && draft.points >= 2,
            _ => false,
        };
        if begins_another {
            drafts.push(std::mem::take(&mut draft));
        }
        match token {
            Token::Tag(..) if draft.tags.len() == MOST_TAGS => {
                return Err(Error::input(format!(
                    "line {line}: a game has at most {MOST_TAGS} tags"
                )));
            }
            Token::Tag(name, value) => draft.tags.push((line, name, value)),
            Token::End(result) => drafts.push(Draft { result, ..std::mem::take(&mut draft) }),
            token => {
                draft.points += usize::from(matches!(token, Token::Point(_)));
                draft.digits += usize::from(matches!(token, Token::Digits(_)));
                draft.tokens.push((line, token));
            }
        }
    }
    drafts.push(draft);
    let is_wrong = |draft: &Draft| draft.tokens.iter().any(|t| matches!(t.1, Token::Wrong(_)));
    drafts.retain(|draft| draft.has_play() || !draft.tags.is_empty() || is_wrong(draft));
    Ok(drafts)
}

/// A move in this crate's notation, not yet checked, or the reason why there is none.
struct Ply {
    line: usize,
    text: Result<String, String>,
}

/// Follows the move numbers. A dropped ply would otherwise swap the colours of all later ones.
#[derive(Default)]
struct Turns<'a> {
    /// The last number, and the plies before it.
    last: Option<(&'a str, usize)>,
    /// Whether a number has had two plies. Some records number each ply.
    paired: bool,
}

impl<'a> Turns<'a> {
    /// Whether this number can come after so many plies.
    fn begin(&mut self, number: &'a str, plies: usize) -> bool {
        let (last, before) = *self.last.get_or_insert((number, plies));
        if last == number {
            return true;
        }
        self.last = Some((number, plies));
        self.paired |= plies - before == 2;
        !self.paired || plies - before == 2 || plies == before
    }
}

impl Draft<'_> {
    fn has_play(&self) -> bool {
        self.points + self.digits > 0
    }

    fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|tag| tag.1.eq_ignore_ascii_case(name)).map(|tag| tag.2.as_str())
    }

    fn tagged(&self, history: History) -> Record {
        self.tags.iter().fold(Record::new(history), |record, tag| record.with_tag(tag.1, &tag.2))
    }

    /// A record with no moves, because a tag is wrong.
    fn refused(&self, game: &Game, name: &str, error: &Error) -> Record {
        let line =
            self.tags.iter().find(|tag| tag.1.eq_ignore_ascii_case(name)).map_or(1, |tag| tag.0);
        let fault = Some(format!("line {line}: {error}"));
        Record { fault, ..self.tagged(History::new(game, game.start())) }
    }

    fn record(&self, game: &Game) -> Record {
        let first = self.tag("FEN").filter(|text| !text.trim().is_empty());
        let first = match first.map_or_else(|| Ok(game.start()), |text| game.parse_position(text)) {
            Ok(position) => position,
            Err(error) => return self.refused(game, "FEN", &error),
        };
        let mut record = self.tagged(History::new(game, first));
        let plies = self.plies(game, &mut record);
        for (index, Ply { line, text }) in plies.into_iter().enumerate() {
            let position = record.history.position();
            let mv = text.map_err(Error::Input).and_then(|text| game.parse_move(&position, &text));
            if let Err(error) = mv.and_then(|mv| record.history.play(mv)) {
                let (number, side) = (record.history.move_number(index), position.side());
                record.fault = Some(format!("line {line}, {side}'s move {number}: {error}"));
                return record;
            }
        }
        record.result = self.result.or_else(|| scan::result_at(self.tag("Result")?)?.1);
        record
    }

    /// Joins the tokens into plies, up to the first that is wrong, and gives `record` the comments.
    fn plies(&self, game: &Game, record: &mut Record) -> Vec<Ply> {
        let numbered = self.tokens.iter().any(|token| matches!(token.1, Token::Number { .. }))
            || self.tag("Site").is_some_and(|site| site.to_lowercase().contains("playok"));
        // PlayOK's first move is a bare number after `1.`, which no other form has.
        let mut play = self.tokens.iter().filter(|token| !matches!(token.1, Token::Comment(_)));
        let playok = self.points == 0
            || matches!(
                (play.next(), play.next()),
                (Some((_, Token::Number { .. })), Some((_, Token::Digits(_))))
            );
        let (mut plies, mut joint) = (Vec::<Ply>::new(), None);
        let mut turns = Turns::default();
        for &(line, ref token) in &self.tokens {
            let name = match *token {
                Token::Number { digits, .. } if !turns.begin(digits, plies.len()) => Err(format!(
                    "a ply is missing, or one too many, before the number {}",
                    quoted(digits)
                )),
                Token::Point(name) => Ok(name),
                Token::Digits(digits) if playok && numbered => playok_point(game, digits),
                // Where move numbers have dots, a bare number is a mistyped move.
                Token::Digits(digits) if numbered || joint == Some('x') => {
                    Err(format!("{} is no move", quoted(digits)))
                }
                Token::Digits(digits) if playok => Err(format!(
                    "{} is no move; PlayOK's numbers for points need move numbers, as in \"1. 5 22\"",
                    quoted(digits)
                )),
                Token::Wrong(ref reason) => Err(reason.clone()),
                Token::Comment(text) => {
                    record.add_comment(plies.len(), text);
                    continue;
                }
                ref other => {
                    joint = match other {
                        Token::Take => Some('x'),
                        Token::Dash => joint.or(Some('-')),
                        _ => None,
                    };
                    continue;
                }
            };
            let failed = name.is_err();
            match (joint.take(), plies.last_mut(), name) {
                // A dash at the start of a line is a list's bullet.
                (Some(joint), Some(Ply { text: Ok(text), line: begun }), Ok(name))
                    if joint == 'x' || *begun == line =>
                {
                    text.push(joint);
                    text.push_str(name);
                }
                (Some('x'), None, Ok(name)) => {
                    plies.push(Ply { line, text: Err(format!("no move comes before x{name}")) });
                }
                (_, _, name) => plies.push(Ply { line, text: name.map(str::to_owned) }),
            }
            if failed {
                break;
            }
        }
        plies
    }
}

/// PlayOK numbers the points from 1 in reading order.
fn playok_point<'a>(game: &'a Game, digits: &str) -> Result<&'a str, String> {
    let index = digits.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
    let point = index.and_then(Point::new).filter(|&point| game.board().points().contains(point));
    let name = point.map(|point| game.board().name(point));
    name.ok_or_else(|| format!("there is no point number {}", quoted(digits)))
}

impl Record {
    fn add_comment(&mut self, plies: usize, text: &str) {
        for word in
            text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|w| !w.is_empty())
        {
            let comment = self.comments.entry(plies).or_default();
            if !comment.is_empty() {
                comment.push(' ');
            }
            comment.push_str(word);
        }
    }
}
