//! Cutting the text of records into tokens.

use crate::notation::position::{fields, read_side};
use crate::notation::{fen, nnmm, quoted};

#[derive(Debug, PartialEq)]
pub(super) enum Token<'a> {
    Tag(&'a str, String),
    /// A move number with its dot. `resumed` is for `1...`, which comes before Black's ply.
    Number {
        digits: &'a str,
        resumed: bool,
    },
    /// A move number without a dot, or a point as PlayOK numbers them.
    Digits(&'a str),
    Point(&'a str),
    /// Between a move's from and to.
    Dash,
    /// Before a captured man.
    Take,
    Comment(&'a str),
    /// The end of a game, with its result unless that is `*`.
    End(Option<&'static str>),
    /// Something that cannot be read, and why.
    Wrong(String),
}

const RESULTS: [(&str, Option<&str>); 10] = [
    ("1-0", Some("1-0")),
    ("1–0", Some("1-0")),
    ("1:0", Some("1-0")),
    ("0-1", Some("0-1")),
    ("0–1", Some("0-1")),
    ("0:1", Some("0-1")),
    ("1/2-1/2", Some("1/2-1/2")),
    ("½-½", Some("1/2-1/2")),
    ("½–½", Some("1/2-1/2")),
    ("*", None),
];

/// Words that may stand among the moves, and say nothing that the moves do not.
const FILLERS: [&str; 12] = [
    "white", "black", "win", "wins", "lose", "loses", "draw", "resign", "resigns", "place", "move",
    "from",
];

pub(super) fn is_name_part(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// The tokens, each with its line number.
pub(super) fn scan(text: &str) -> Vec<(usize, Token<'_>)> {
    let mut scanner = Scanner { text, rest: text, line: 1, tokens: Vec::new() };
    scanner.begin_line();
    while let Some(c) = scanner.rest.chars().next() {
        scanner.token(c);
    }
    scanner.tokens
}

struct Scanner<'a> {
    text: &'a str,
    rest: &'a str,
    line: usize,
    tokens: Vec<(usize, Token<'a>)>,
}

impl<'a> Scanner<'a> {
    fn push(&mut self, token: Token<'a>) {
        self.tokens.push((self.line, token));
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        let ends = taken.match_indices(['\r', '\n']);
        self.line += ends.filter(|&(at, _)| !self.rest[at..].starts_with("\r\n")).count();
        self.rest = rest;
        taken
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|c| !keep(c)).unwrap_or(self.rest.len()))
    }

    /// The text up to the first of `ends` or the line's end. Looking no further than a title
    /// could reach keeps the time linear on a file of one long line.
    fn peek_until(&self, ends: &[char]) -> &'a str {
        let stops = |&(at, c): &(usize, char)| at > 1000 || is_line_end(c) || ends.contains(&c);
        &self.rest[..self.rest.char_indices().find(stops).map_or(self.rest.len(), |(at, _)| at)]
    }

    /// Deals with a line that holds no moves: a position, a remark, or a title.
    fn begin_line(&mut self) {
        self.take_while(|c| c.is_whitespace() || c == '\u{feff}');
        let (line, words) = (self.peek_until(&['{']), self.peek_until(&['{', '(', '[']));
        if self.rest.starts_with(['#', '%']) {
            self.take_while(|c| !is_line_end(c));
        } else if line.starts_with("Quick Jump") {
            // What follows in GoldToken's page is its menu.
            self.rest = "";
        } else if is_position(line) {
            self.push(Token::Tag("FEN", line.to_owned()));
            self.take(line.len());
        } else if !words.starts_with(';') && is_title(words) {
            if let Some((_, result @ Some(_))) = words.split_whitespace().last().and_then(result_at)
            {
                self.push(Token::End(result));
            }
            self.take(words.len());
        }
    }

    fn token(&mut self, c: char) {
        if let Some((length, result)) = result_at(self.rest) {
            self.push(Token::End(result));
            self.take(length);
            return self.begin_line();
        }
        match c {
            '\r' | '\n' => self.begin_line(),
            '[' => self.tag(),
            '{' => self.comment(),
            '(' => self.variation(),
            '$' => _ = self.take_while(|c| c == '$' || c.is_ascii_digit()),
            '0'..='9' => self.digits(),
            _ if c.is_alphabetic() => self.word(),
            ';' => self.semicolon(),
            _ => {
                match c {
                    '-' | '–' | '—' | '−' | '→' => self.push(Token::Dash),
                    '×' => self.push(Token::Take),
                    _ if c.is_whitespace() || ",/|:.…!?+#>\"'\u{feff}".contains(c) => {}
                    _ => self.push(Token::Wrong(format!("{c:?} has no meaning in a record"))),
                }
                self.take(c.len_utf8());
            }
        }
    }

    fn digits(&mut self) {
        let digits = self.take_while(|c| c.is_ascii_digit());
        let token = match self.take_while(|c| matches!(c, '.' | ')' | ':' | '…')) {
            "" => Token::Digits(digits),
            dots => Token::Number { digits, resumed: dots.len() > 1 },
        };
        self.push(token);
    }

    fn word(&mut self) {
        if let Some(rest) = self.rest.strip_prefix(['x', 'X'])
            && (point_at(rest).is_some() || !rest.starts_with(char::is_alphabetic))
        {
            self.take(1);
            return self.push(Token::Take);
        }
        if let Some(length) = point_at(self.rest) {
            let name = self.take(length);
            self.push(Token::Point(name));
            if point_at(self.rest).is_some() {
                self.push(Token::Dash);
            }
            return;
        }
        let word = self.take_while(char::is_alphanumeric);
        match word.to_ascii_lowercase().as_str() {
            "take" | "takes" => self.push(Token::Take),
            "to" => self.push(Token::Dash),
            "place" => {
                self.take_while(|c| c == ' ');
                if self.rest.get(..2).is_some_and(|next| next.eq_ignore_ascii_case("to")) {
                    self.take(2);
                }
            }
            lower if FILLERS.contains(&lower) => {}
            _ => self.push(Token::Wrong(format!("{} is no move", quoted(word)))),
        }
    }

    /// A semicolon begins a comment, unless it only parts moves, as in a spreadsheet's rows.
    fn semicolon(&mut self) {
        let before = &self.text[..self.text.len() - self.rest.len()];
        let attached = before.ends_with(|c: char| !c.is_whitespace());
        self.take(1);
        let mut words = fields(self.peek_until(&['{'])).take(2);
        let is_move = |word: &str| {
            word.starts_with(|c: char| c.is_ascii_digit() || c == '*') || is_move_word(word)
        };
        let parts_moves = attached && words.all(is_move);
        if !parts_moves {
            let comment = self.take_while(|c| !is_line_end(c));
            self.push(Token::Comment(comment));
        }
    }

    fn tag(&mut self) {
        let Some(end) = tag_end(self.rest) else {
            self.push(Token::Wrong("a [ is not closed on its line".into()));
            self.take_while(|c| !is_line_end(c));
            return;
        };
        let inside = self.rest[1..end].trim();
        let (name, value) =
            inside.split_at(inside.find(|c| !is_name_part(c)).unwrap_or(inside.len()));
        if name.starts_with(char::is_alphabetic) && !value.is_empty() {
            self.push(Token::Tag(name, unquoted(value.trim())));
        }
        self.take(end + 1);
    }

    fn comment(&mut self) {
        match self.rest.find('}') {
            Some(end) => self.push(Token::Comment(&self.rest[1..end])),
            None => self.push(Token::Wrong("a { is never closed".into())),
        }
        self.take(self.rest.find('}').map_or(self.rest.len(), |end| end + 1));
    }

    /// Skips a line of play that was not played.
    fn variation(&mut self) {
        let (mut depth, mut in_comment) = (0usize, false);
        let end = self.rest.find(|c| {
            match c {
                '{' | '}' => in_comment = c == '{',
                '(' if !in_comment => depth += 1,
                ')' if !in_comment => depth -= 1,
                _ => {}
            }
            depth == 0
        });
        if end.is_none() {
            self.push(Token::Wrong("a ( is never closed".into()));
        }
        self.take(end.map_or(self.rest.len(), |end| end + 1));
    }
}

fn is_line_end(c: char) -> bool {
    matches!(c, '\r' | '\n')
}

/// The length and meaning of the result that `text` begins with.
pub(super) fn result_at(text: &str) -> Option<(usize, Option<&'static str>)> {
    let begins = |form| text.strip_prefix(form).is_some_and(|r| !r.starts_with(char::is_numeric));
    RESULTS.iter().find(|entry| begins(entry.0)).map(|&(form, result)| (form.len(), result))
}

/// The length of the name, like `d6`, that `text` begins with.
fn point_at(text: &str) -> Option<usize> {
    let rest = text.strip_prefix(|c: char| c.is_ascii_alphabetic() && !matches!(c, 'x' | 'X'))?;
    let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
    (digits > 0).then_some(1 + digits)
}

/// Whether a word begins with a likely point, captured or not. `U12` and `v2` do not.
fn is_move_word(word: &str) -> bool {
    let word = word.trim_start_matches(['x', 'X']);
    point_at(word) == Some(2) && word.as_bytes()[0].to_ascii_lowercase() <= b'i'
}

fn is_position(line: &str) -> bool {
    let mut words = fields(line);
    let (board, side) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    let ours = board.len() >= 6 && board.bytes().all(|mark| b"WBwb./".contains(&mark));
    nnmm::is_state(board) || (ours || fen::is_board(board)) && read_side(side).is_ok()
}

/// Whether a line is words for people, or a rule of dashes. A mistyped move must not pass for one.
fn is_title(line: &str) -> bool {
    let words = || line.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let long = || words().filter(|word| word.len() >= 3 && word.chars().all(char::is_alphabetic));
    let numbered = line.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix('.');
    let numbered = numbered.is_some_and(|rest| !rest.starts_with(char::is_numeric));
    match line.contains(char::is_numeric) {
        false => long().next().is_some() || words().next().is_none() && line.trim().len() > 2,
        true if numbered || words().any(is_move_word) => false,
        true => long().map(str::to_ascii_lowercase).any(|w| w != "take" && !FILLERS.contains(&&*w)),
    }
}

/// Where the tag that begins `text` ends: at the first `]` outside quotes, or else its line's last.
fn tag_end(text: &str) -> Option<usize> {
    let (mut in_quotes, mut escaped) = (false, false);
    let end = text.find(|c| {
        in_quotes ^= c == '"' && !escaped;
        escaped = c == '\\' && !escaped;
        c == ']' && !in_quotes || is_line_end(c)
    });
    text[..end.map_or(text.len(), |end| end + 1)].rfind(']')
}

fn unquoted(value: &str) -> String {
    let inside =
        value.strip_prefix(['"', '“', '\'']).and_then(|v| v.strip_suffix(['"', '”', '\'']));
    let parts = inside.unwrap_or(value).split("\\\\").map(|part| part.replace("\\\"", "\""));
    parts.collect::<Vec<_>>().join("\\")
}
