//! Cutting the text of records and move lists into tokens.

mod brackets;
mod lines;
mod notes;
mod prefixes;
mod prose;
mod token;

pub(super) use brackets::unquoted;
use brackets::{Bracket, opens_line};
use prefixes::{evaluation_at, is_connective, is_move_word, is_space, leads_to_point};
pub(super) use prefixes::{is_closing_word, is_name_part, result_at};
use prefixes::{point_at, ring_at};
pub(super) use prose::{names_numbered_move, names_point};
pub(super) use token::{Flaw, Token};

use crate::words::{is_blank, is_line_end, line_ends_before};

const DASHES: [char; 8] = ['-', '‐', '‑', '–', '—', '−', '－', '→'];
/// Characters that only separate one token from the next.
const SEPARATORS: &str = ",/|:.…>\"'_，、。．：；";

/// How far the text of a game has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    /// No point has come since the last tag or result.
    BeforeMoves,
    AmongMoves,
}

/// Gives the tokens, each with its line number. A clone goes on from the same place.
#[derive(Clone, Debug)]
pub(super) struct Scanner<'a> {
    text: &'a str,
    rest: &'a str,
    line: usize,
    /// Whether lines may be titles, positions and settings, as well as moves.
    whole_records: bool,
    /// A line begins here, or a result has just ended a game, which counts as the same.
    at_line_start: bool,
    stage: Stage,
    /// The dash that `d6d5` leaves out comes next.
    owes_dash: bool,
    /// For each [`Bracket`], a place before which none is closed. Knowing so keeps the time linear.
    open_until: [usize; 2],
}

impl<'a> Iterator for Scanner<'a> {
    type Item = (usize, Token<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if self.at_line_start {
                self.advance_while(is_blank);
            }
            let line = self.line;
            let c = self.rest.chars().next()?;
            let token = if std::mem::take(&mut self.at_line_start) && self.whole_records {
                self.whole_line()
            } else {
                self.token(c)
            };
            if let Some(token) = token {
                if token.is_play() {
                    self.stage = Stage::AmongMoves;
                } else if matches!(token, Token::Tag(..) | Token::End(_)) {
                    self.stage = Stage::BeforeMoves;
                }
                return Some((line, token));
            }
        }
    }
}

impl<'a> Scanner<'a> {
    pub fn of_records(text: &'a str) -> Self {
        Self { whole_records: true, ..Self::of_moves(text) }
    }

    /// For a text of moves alone, in which a line of words is a fault.
    pub fn of_moves(text: &'a str) -> Self {
        Self {
            text,
            rest: text,
            line: 1,
            whole_records: false,
            at_line_start: true,
            stage: Stage::BeforeMoves,
            owes_dash: false,
            open_until: [0; 2],
        }
    }

    /// The text between the place of an earlier clone and this one's.
    pub fn text_since(&self, earlier: &Self) -> &'a str {
        &self.before()[earlier.before().len()..]
    }

    fn before(&self) -> &'a str {
        &self.text[..self.text.len() - self.rest.len()]
    }

    fn advance(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.line += line_ends_before(self.rest, bytes);
        self.rest = rest;
        taken
    }

    fn advance_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        self.advance(self.rest.find(|c| !keep(c)).unwrap_or(self.rest.len()))
    }

    fn advance_line(&mut self) -> &'a str {
        self.advance_while(|c| !is_line_end(c))
    }

    fn token(&mut self, c: char) -> Option<Token<'a>> {
        if std::mem::take(&mut self.owes_dash) {
            return Some(Token::Dash);
        }
        if !self.is_at_bullet()
            && let Some(written) = result_at(self.rest)
        {
            self.advance(written.length);
            self.at_line_start = true;
            return Some(Token::End(written.result));
        }
        match c {
            _ if is_line_end(c) => {
                self.at_line_start = true;
                None
            }
            '[' => Some(self.square_bracket()),
            '{' => Some(self.bracket(Bracket::Comment)),
            '(' | '（' => Some(self.round_bracket()),
            '【' | '［' | '｛' | '「' => Some(self.wide_bracket()),
            '!' | '?' => Some(Token::Mark(self.advance_while(|c| matches!(c, '!' | '?')))),
            '$' => Some(self.glyph()),
            '0'..='9' => Some(self.digits()),
            ';' => self.semicolon(),
            '#' | '/' if self.is_at_line_comment() => Some(self.line_comment()),
            '←' | '<' if c == '←' || self.rest.starts_with("<-") => Some(self.arrow_note()),
            _ if c.is_alphabetic() => self.word(),
            _ => self.sign(c),
        }
    }

    /// Whether the `*` of a list comes next, which is no result.
    fn is_at_bullet(&self) -> bool {
        self.rest.strip_prefix("* ").is_some_and(is_move_word) && opens_line(self.before())
    }

    fn sign(&mut self, c: char) -> Option<Token<'a>> {
        if self.rest.starts_with("=>") {
            self.advance(2);
            return Some(Token::Dash);
        }
        if let Some(length) = evaluation_at(self.rest) {
            return Some(Token::Comment(self.advance(length)));
        }
        let sign = self.advance(c.len_utf8());
        match c {
            '-' if ring_at(self.rest).is_some() => Some(Token::Take),
            '×' => Some(Token::Take),
            '+' | '#' | '！' | '？' => Some(Token::Comment(sign)),
            // Of all stars, only a list's bullet comes here.
            '*' | '•' => None,
            _ if DASHES.contains(&c) => Some(Token::Dash),
            _ if is_blank(c) || SEPARATORS.contains(c) => None,
            _ => Some(Token::Wrong(Flaw::Character(c))),
        }
    }

    /// A bare number, or a move number: `2.`, `2)`, `2...`, `2 ...` or `2. ...`.
    fn digits(&mut self) -> Token<'a> {
        let is_dot = |c| matches!(c, '.' | '…');
        let digits = self.advance_while(|c| c.is_ascii_digit());
        let start = self.rest;
        self.advance_while(|c| is_dot(c) || matches!(c, ')' | ':' | '．'));
        // Dots that stand apart count only before a move: PlayOK's `22 ...` is a point.
        let apart = self.rest.trim_start_matches(is_space);
        let next = apart.trim_start_matches(|c| is_dot(c) || is_space(c));
        if apart.starts_with(is_dot) && next.starts_with(|c: char| c.is_alphanumeric() || c == '(')
        {
            self.advance(self.rest.len() - next.len());
        }
        match &start[..start.len() - self.rest.len()] {
            "" => Token::Digits(digits),
            dots => Token::Number { digits, resumed: dots.contains("..") || dots.contains('…') },
        }
    }

    fn word(&mut self) -> Option<Token<'a>> {
        if let Some(rest) = self.rest.strip_prefix(['x', 'X'])
            && (point_at(rest).is_some() || !rest.starts_with(char::is_alphabetic))
        {
            self.advance(1);
            return Some(Token::Take);
        }
        if let Some(length) = point_at(self.rest) {
            let name = self.advance(length);
            self.owes_dash = point_at(self.rest).is_some();
            return Some(Token::Point(name));
        }
        let after = self.rest.trim_start_matches(char::is_alphanumeric);
        let word = &self.rest[..self.rest.len() - after.len()];
        if !(is_connective(word) && leads_to_point(after)) {
            return Some(self.other_word(word));
        }
        match self.advance(word.len()).to_ascii_lowercase().as_str() {
            "take" | "takes" => Some(Token::Take),
            "to" => Some(Token::Dash),
            "place" => {
                self.advance_while(is_space);
                if self.rest.get(..2).is_some_and(|next| next.eq_ignore_ascii_case("to")) {
                    self.advance(2);
                }
                None
            }
            _ => None,
        }
    }
}
