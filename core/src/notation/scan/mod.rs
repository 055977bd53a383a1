//! Cutting the text of records and move lists into tokens.

mod brackets;
mod token;
mod words;

pub(super) use brackets::unquoted;
use brackets::{Closing, comment_end, opens_line, tag_end, variation_end};
pub(super) use token::{Flaw, Token};
use words::{FILLERS, is_first_move, is_line_end, is_move_word, is_numbered, is_quoted_tag};
pub(super) use words::{is_name_part, result_at};
use words::{is_title, point_at, ring_at, setting};

use super::forms::{is_position, split_moves};
use super::position::fields;

/// The bytes that a title, a position or a note may have.
const LONGEST_LINE: usize = 1000;
/// The bytes in a FEN's board, whose `*` is no result.
const FEN_BOARD: usize = 26;

/// Tags that change how the moves are read, and so are never taken for notes.
const BINDING_TAGS: [&str; 3] = ["Variant", "Rules", "FEN"];

/// Gives the tokens, each with its line number. A clone goes on from the same place.
#[derive(Clone, Debug)]
pub(super) struct Scanner<'a> {
    text: &'a str,
    rest: &'a str,
    line: usize,
    /// Whether lines may be titles, positions and settings, as well as moves.
    whole_records: bool,
    /// Such a line may begin here.
    fresh: bool,
    /// A point has come since the last tag or result.
    played: bool,
    /// The dash that `d6d5` leaves out comes next.
    owes_dash: bool,
    /// No `{`, and no `(`, before this place is closed. Knowing so keeps the time linear.
    open_until: [usize; 2],
}

impl<'a> Iterator for Scanner<'a> {
    type Item = (usize, Token<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if self.fresh {
                self.advance_while(|c| c.is_whitespace() || c == '\u{feff}');
            }
            let line = self.line;
            let c = self.rest.chars().next()?;
            let token = match std::mem::take(&mut self.fresh) {
                true if self.whole_records => self.whole_line(),
                _ => self.token(c),
            };
            if let Some(token) = token {
                let parts_games = matches!(token, Token::Tag(..) | Token::End(_));
                self.played = token.is_play() || self.played && !parts_games;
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
            fresh: true,
            played: false,
            owes_dash: false,
            open_until: [0; 2],
        }
    }

    fn before(&self) -> &'a str {
        &self.text[..self.text.len() - self.rest.len()]
    }

    fn advance(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        let ends = taken.bytes().enumerate().filter(|&(at, byte)| {
            byte == b'\n' || byte == b'\r' && !self.rest[at..].starts_with("\r\n")
        });
        self.line += ends.count();
        self.rest = rest;
        taken
    }

    fn advance_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        self.advance(self.rest.find(|c| !keep(c)).unwrap_or(self.rest.len()))
    }

    fn advance_line(&mut self) -> &'a str {
        self.advance_while(|c| !is_line_end(c))
    }

    /// The text up to a comment or the line's end, and no further than a title could reach.
    fn peek_line(&self) -> &'a str {
        self.peek_until(|_| false)
    }

    /// The same after a result. It stops at the next one, so that games that share a line are not
    /// read again and again.
    fn peek_remark(&self) -> &'a str {
        self.peek_until(|at| at > FEN_BOARD && result_at(&self.rest[at..]).is_some())
    }

    fn peek_until(&self, also_stops: impl Fn(usize) -> bool) -> &'a str {
        let stops = |&(at, c): &(usize, char)| {
            at > LONGEST_LINE || is_line_end(c) || c == '{' || also_stops(at)
        };
        &self.rest[..self.rest.char_indices().find(stops).map_or(self.rest.len(), |(at, _)| at)]
    }

    /// Deals with a line that holds no moves: a position, a setting, a remark, or a title.
    fn whole_line(&mut self) -> Option<Token<'a>> {
        let rest = self.rest;
        let numbered = rest.starts_with(|c: char| c.is_ascii_digit()) && is_numbered(rest);
        if numbered || is_move_word(rest) || rest.starts_with(['[', '(', ';']) {
            return None;
        }
        let line = if opens_line(self.before()) { self.peek_line() } else { self.peek_remark() };
        let words = line.split(['(', '[']).next().unwrap_or_default();
        if rest.starts_with(['#', '%']) {
            self.advance_line();
        } else if line.starts_with("Quick Jump") {
            self.skip_menu();
        } else if is_position(line) {
            let (position, moves) = split_moves(line);
            self.advance(line.len() - moves.map_or(0, str::len));
            return Some(Token::Tag("FEN", position));
        } else if let Some((name, value)) = setting(line) {
            self.advance(line.len());
            return Some(Token::Setting(name, value));
        } else if is_title(words) {
            self.advance(words.len());
            let (_, result) = words.split_whitespace().last().and_then(result_at)?;
            return result.map(|_| Token::End(result));
        }
        None
    }

    /// GoldToken's page ends with a menu, which lasts until another game begins.
    fn skip_menu(&mut self) {
        while !(self.rest.is_empty() || is_first_move(self.rest) || is_quoted_tag(self.rest)) {
            self.advance_line();
            self.advance_while(char::is_whitespace);
        }
    }

    fn token(&mut self, c: char) -> Option<Token<'a>> {
        if std::mem::take(&mut self.owes_dash) {
            return Some(Token::Dash);
        }
        if let Some((length, result)) = result_at(self.rest) {
            self.advance(length);
            self.fresh = true;
            return Some(Token::End(result));
        }
        match c {
            '\r' | '\n' => self.fresh = true,
            '[' => return self.square_bracket(),
            '{' => {
                return Some(
                    self.bracket(0, comment_end).map_or_else(Token::Wrong, Token::Comment),
                );
            }
            '(' => return self.round_bracket(),
            '!' | '?' => return Some(Token::Mark(self.advance_while(|c| matches!(c, '!' | '?')))),
            '$' => _ = self.advance_while(|c| c == '$' || c.is_ascii_digit()),
            '0'..='9' => return Some(self.digits()),
            ';' => return self.semicolon(),
            '←' | '<' if c == '←' || self.rest.starts_with("<-") => {
                return Some(self.arrow_note());
            }
            _ if c.is_alphabetic() => return self.word(),
            _ => return self.sign(c),
        }
        None
    }

    fn sign(&mut self, c: char) -> Option<Token<'a>> {
        self.advance(c.len_utf8());
        match c {
            '-' if ring_at(self.rest).is_some() => Some(Token::Take),
            '-' | '–' | '—' | '−' | '→' => Some(Token::Dash),
            '×' => Some(Token::Take),
            _ if c.is_whitespace() || ",/|:.…+#>\"'_\u{feff}".contains(c) => None,
            _ => Some(Token::Wrong(Flaw::Character(c))),
        }
    }

    fn digits(&mut self) -> Token<'a> {
        let digits = self.advance_while(|c| c.is_ascii_digit());
        match self.advance_while(|c| matches!(c, '.' | ')' | ':' | '…')) {
            "" => Token::Digits(digits),
            dots => Token::Number { digits, resumed: dots.len() > 1 },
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
        let word = self.advance_while(char::is_alphanumeric);
        match word.to_ascii_lowercase().as_str() {
            "take" | "takes" => Some(Token::Take),
            "to" => Some(Token::Dash),
            "place" => {
                self.advance_while(|c| c == ' ');
                if self.rest.get(..2).is_some_and(|next| next.eq_ignore_ascii_case("to")) {
                    self.advance(2);
                }
                None
            }
            lower if FILLERS.contains(&lower) => None,
            _ => Some(Token::Wrong(Flaw::Word(word))),
        }
    }

    /// A semicolon begins a comment, unless it only parts moves, as in a spreadsheet's rows.
    fn semicolon(&mut self) -> Option<Token<'a>> {
        let attached = self.before().ends_with(|c: char| !c.is_whitespace());
        self.advance_while(|c| c == ';');
        let mut words = fields(self.peek_line()).take(2);
        let is_move = |word: &str| {
            word.starts_with(|c: char| c.is_ascii_digit() || c == '*') || is_move_word(word)
        };
        let parts_moves = (attached || !self.whole_records) && words.all(is_move);
        (!parts_moves).then(|| Token::Comment(self.advance_line()))
    }

    /// A note that points at a move runs to the line's end, or to the `/` before the next number.
    fn arrow_note(&mut self) -> Token<'a> {
        self.advance_while(|c| matches!(c, '←' | '<' | '-'));
        let rest = self.rest;
        let mut marks = rest.match_indices(['\r', '\n', '/']);
        let end = marks.find(|&(at, mark)| mark != "/" || is_numbered(rest[at + 1..].trim_start()));
        Token::Comment(self.advance(end.map_or(rest.len(), |(at, _)| at)))
    }

    /// A tag, or a note such as `[Black plays next]`.
    fn square_bracket(&mut self) -> Option<Token<'a>> {
        let Some(end) = tag_end(self.rest) else {
            let flaw = match is_quoted_tag(self.advance_line()) {
                true => Flaw::UnclosedTag,
                false => Flaw::Said("a [ is not closed on its line"),
            };
            return Some(Token::Wrong(flaw));
        };
        let in_header = opens_line(self.before()) || self.before().trim_end().ends_with(']');
        let inside = self.advance(end + 1)[1..end].trim();
        let (name, value) =
            inside.split_at(inside.find(|c| !is_name_part(c)).unwrap_or(inside.len()));
        let value = value.trim();
        let is_tag = name.starts_with(char::is_alphabetic)
            && !value.is_empty()
            && (value.starts_with(['"', '“', '\''])
                || BINDING_TAGS.iter().any(|tag| tag.eq_ignore_ascii_case(name))
                || in_header && self.header_goes_on());
        match is_tag {
            true => Some(Token::Tag(name, value)),
            false => (!inside.starts_with('%')).then_some(Token::Comment(inside)),
        }
    }

    /// Whether what comes next could follow a tag: another tag, or a game's first move.
    fn header_goes_on(&self) -> bool {
        let mut ahead = self.clone();
        ahead.advance_while(char::is_whitespace);
        match ahead.rest.chars().next() {
            None => false,
            Some('[') => ahead.line <= self.line + 1,
            Some(_) => !self.played || is_first_move(ahead.rest),
        }
    }

    /// A point as `(ring,seat)`, or a line of play that was not played, which is skipped.
    fn round_bracket(&mut self) -> Option<Token<'a>> {
        let Some((length, name)) = ring_at(self.rest) else {
            return Some(
                self.bracket(1, variation_end).map_or_else(Token::Wrong, Token::Variation),
            );
        };
        let text = self.advance(length);
        Some(name.map_or(Token::Wrong(Flaw::Word(text)), Token::Ring))
    }

    /// Takes a comment or a variation, and gives its inside. If it is left open, only the bracket
    /// is taken, so that the game's end is found as usual.
    fn bracket(&mut self, kind: usize, end: fn(&str) -> Closing) -> Result<&'a str, Flaw<'a>> {
        let at = self.before().len();
        if at >= self.open_until[kind] {
            match end(self.rest) {
                Ok(end) => return Ok(&self.advance(end + 1)[1..end]),
                Err(searched) => self.open_until[kind] = at + searched,
            }
        }
        self.advance(1);
        Err(Flaw::Said(["a { is never closed", "a ( is never closed"][kind]))
    }
}
