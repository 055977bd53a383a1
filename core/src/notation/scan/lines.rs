//! Lines that hold no moves: positions, settings, remarks and titles.

use super::brackets::opens_line;
use super::prefixes::{
    evaluation_at, is_first_move, is_move_word, is_numbered, is_quoted_tag, result_at,
};
use super::prose::{bare_tag, is_sentence, is_title, prose_length, setting};
use super::{Scanner, Stage, Token};
use crate::notation::forms::{holds_board, is_position, split_moves};
use crate::words::is_line_end;

/// How many bytes of a line are looked at to tell what it is.
const LONGEST_LINE: usize = 1000;
/// The bytes in a FEN's board, whose `*` is no result.
const FEN_BOARD: usize = 26;

impl<'a> Scanner<'a> {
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

    /// Takes the line that begins here, unless it is one of moves.
    pub(super) fn whole_line(&mut self) -> Option<Token<'a>> {
        let rest = self.rest;
        if rest.starts_with(['#', '%']) || rest.starts_with("//") {
            return Some(self.line_comment());
        }
        let numbered = rest.starts_with(|c: char| c.is_ascii_digit()) && is_numbered(rest);
        if numbered || rest.starts_with(['[', '(', '（', ';']) {
            return None;
        }
        let line = if opens_line(self.before()) { self.peek_line() } else { self.peek_remark() };
        if is_move_word(rest) {
            return self.title(line);
        }
        if line.starts_with("Quick Jump") {
            self.skip_menu();
            None
        } else if is_position(line) || (self.stage == Stage::BeforeMoves && holds_board(line)) {
            // A board among other words is a bad position, lest the moves be played from the start.
            let (position, moves) = split_moves(line);
            self.advance(line.len() - moves.map_or(0, str::len));
            Some(Token::Tag("FEN", position))
        } else if let Some((name, value)) = bare_tag(line) {
            self.advance(line.len());
            Some(Token::Tag(name, value))
        } else if let Some((name, value)) = setting(line, self.stage) {
            self.advance(line.len());
            Some(Token::Setting(name, value))
        } else {
            self.title(line)
        }
    }

    /// Takes the words for people that `line` begins with, if it does.
    fn title(&mut self, line: &str) -> Option<Token<'a>> {
        let words = &line[..prose_length(line, self.stage)];
        let before_brackets = words.split(['(', '[']).next().unwrap_or_default();
        let is_evaluation = evaluation_at(words) == Some(words.trim_end().len());
        if is_evaluation || !(is_title(before_brackets) || is_sentence(before_brackets)) {
            return None;
        }
        if !before_brackets.contains(char::is_alphanumeric) {
            // A rule of dashes says nothing.
            self.advance(before_brackets.len());
            return None;
        }
        let text = self.advance(prose_length(self.rest, self.stage));
        Some(Token::Prose { text, joined: false })
    }

    /// GoldToken's page ends with a menu, which lasts until another game begins.
    fn skip_menu(&mut self) {
        while !(self.rest.is_empty() || is_first_move(self.rest) || is_quoted_tag(self.rest)) {
            self.advance_line();
            self.advance_while(char::is_whitespace);
        }
    }
}
