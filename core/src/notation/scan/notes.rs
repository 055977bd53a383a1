//! The tokens that stand beside the moves: comments, variations, tags and loose words.

use super::brackets::{Bracket, Closing, opens_line, tag_end};
use super::prefixes::{
    is_closing_word, is_first_move, is_move_word, is_name_part, is_numbered, is_quoted_tag,
    is_space, result_at, ring_at,
};
use super::prose::{is_prose_word, prose_length};
use super::{Flaw, Scanner, Stage, Token};
use crate::notation::position::fields;
use crate::words::is_line_end;

/// Tags that change how the moves are read, and so are never taken for notes.
const BINDING_TAGS: [&str; 3] = ["Variant", "Rules", "FEN"];
/// The characters after a semicolon that tell whether moves follow it.
const SEMICOLON_REACH: usize = 40;

impl<'a> Scanner<'a> {
    /// Takes the `word` that comes next, which spells no move, and the note that it may begin.
    pub(super) fn other_word(&mut self, word: &'a str) -> Token<'a> {
        if is_closing_word(word) {
            let text = self.advance(word.len());
            return Token::Prose { text, joined: false };
        }
        if !self.whole_records || !is_prose_word(word) {
            return Token::Wrong(Flaw::Word(self.advance(word.len())));
        }
        let before = self.before().trim_end_matches([' ', '!', '?']);
        let joined = before.ends_with(char::is_numeric) && !word.starts_with(char::is_uppercase);
        Token::Prose { text: self.advance(prose_length(self.rest, self.stage)), joined }
    }

    /// Whether `//` or `#` begins a comment here. A `#` that ends a move or a game marks a win.
    pub(super) fn is_at_line_comment(&self) -> bool {
        let after_hash = self.rest.strip_prefix('#').map(|rest| rest.trim_start_matches(is_space));
        let hash = after_hash.is_some_and(|rest| result_at(rest).is_none());
        self.whole_records
            && self.before().ends_with(is_space)
            && (hash || self.rest.starts_with("//"))
    }

    pub(super) fn line_comment(&mut self) -> Token<'a> {
        Token::Comment(self.advance_line().trim_start_matches(['#', '%', '/']))
    }

    /// A semicolon begins a comment, unless it only separates moves, as in a spreadsheet's rows.
    pub(super) fn semicolon(&mut self) -> Option<Token<'a>> {
        let attached = self.before().ends_with(|c: char| !c.is_whitespace());
        self.advance_while(|c| c == ';');
        let near = self.rest.chars().take(SEMICOLON_REACH);
        let near: String = near.take_while(|&c| !is_line_end(c) && c != '{').collect();
        let cell = near.split(';').next().unwrap_or_default();
        let is_move = |word: &str| {
            word.starts_with(|c: char| c.is_ascii_digit() || c == '*') || is_move_word(word)
        };
        let separates_moves =
            (attached || !self.whole_records) && fields(cell).take(2).all(is_move);
        if separates_moves { None } else { Some(Token::Comment(self.advance_line())) }
    }

    pub(super) fn glyph(&mut self) -> Token<'a> {
        let digits = self.rest[1..].bytes().take_while(u8::is_ascii_digit).count();
        let text = self.advance(1 + digits);
        if digits > 0 { Token::Glyph(text) } else { Token::Comment(text) }
    }

    /// A note in the brackets of a Chinese or Japanese keyboard.
    pub(super) fn wide_bracket(&mut self) -> Token<'a> {
        let text = self.advance_while(|c| !is_line_end(c) && !"】］｝」".contains(c));
        match self.rest.chars().next() {
            Some(closing) if !is_line_end(closing) => {
                self.advance(closing.len_utf8());
                Token::Comment(text.trim_start_matches(['【', '［', '｛', '「']))
            }
            _ => Token::Wrong(Flaw::Said("a bracket is not closed on its line")),
        }
    }

    /// A note that points at a move runs to the line's end, or to the `/` before the next number.
    pub(super) fn arrow_note(&mut self) -> Token<'a> {
        self.advance_while(|c| matches!(c, '←' | '<' | '-'));
        let rest = self.rest;
        let mut marks = rest.match_indices(|c| c == '/' || is_line_end(c));
        let end = marks.find(|&(at, mark)| mark != "/" || is_numbered(rest[at + 1..].trim_start()));
        Token::Comment(self.advance(end.map_or(rest.len(), |(at, _)| at)))
    }

    /// A tag, or a note such as `[Black plays next]`.
    pub(super) fn square_bracket(&mut self) -> Token<'a> {
        let Some(end) = tag_end(self.rest) else {
            if is_quoted_tag(self.advance_line()) {
                return Token::Wrong(Flaw::UnclosedTag);
            }
            return Token::Wrong(Flaw::Said("a [ is not closed on its line"));
        };
        let in_header = opens_line(self.before()) || self.before().trim_end().ends_with(']');
        let whole = self.advance(end + 1);
        let inside = whole[1..end].trim();
        let (name, value) =
            inside.split_at(inside.find(|c| !is_name_part(c)).unwrap_or(inside.len()));
        let value = value.trim();
        let is_tag = name.starts_with(char::is_alphabetic)
            && !value.is_empty()
            && (value.starts_with(['"', '“', '\''])
                || BINDING_TAGS.iter().any(|tag| tag.eq_ignore_ascii_case(name))
                || (in_header && self.header_goes_on()));
        if is_tag {
            return Token::Tag(name, value);
        }
        // PGN keeps a command such as `[%clk 0:01:00]` in a comment, with its brackets.
        Token::Comment(if inside.starts_with('%') { whole } else { inside })
    }

    /// Whether what comes next could follow a tag: another tag, or a game's first move.
    fn header_goes_on(&self) -> bool {
        let mut ahead = self.clone();
        ahead.advance_while(char::is_whitespace);
        match ahead.rest.chars().next() {
            None => false,
            Some('[') => ahead.line <= self.line + 1,
            Some(_) => self.stage == Stage::BeforeMoves || is_first_move(ahead.rest),
        }
    }

    /// A point as `(ring,seat)`, a line that was not played, or a remark.
    pub(super) fn round_bracket(&mut self) -> Token<'a> {
        let Some(ring) = ring_at(self.rest) else {
            return self.bracket(Bracket::Variation);
        };
        let text = self.advance(ring.length);
        match ring.name {
            Some(name) => Token::Ring(name),
            None => Token::Wrong(Flaw::Word(text)),
        }
    }

    /// Takes a comment or a variation. If it is left open, only the bracket is taken, so that the
    /// game's end is found as usual.
    pub(super) fn bracket(&mut self, bracket: Bracket) -> Token<'a> {
        let text = self.rest;
        let at = self.before().len();
        let opening = self.advance_char();
        if at >= self.open_until[bracket as usize] {
            match bracket.closing(text) {
                Closing::At(end) => {
                    let inside = self.advance(end - opening.len());
                    self.advance_char();
                    return match bracket {
                        Bracket::Comment => Token::Comment(inside),
                        Bracket::Variation => Token::Variation(inside),
                    };
                }
                Closing::NoneBefore(end) => self.open_until[bracket as usize] = at + end,
            }
        }
        Token::Wrong(Flaw::Said(bracket.never_closed()))
    }

    fn advance_char(&mut self) -> &'a str {
        self.advance(self.rest.chars().next().map_or(0, char::len_utf8))
    }
}
