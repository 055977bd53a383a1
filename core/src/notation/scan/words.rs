//! Recognising what a piece of text begins with.

use crate::notation::fen;
use crate::words::{is_blank, is_line_end};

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

/// Judgements of a position. Each comes before those that it begins with.
const EVALUATIONS: [&str; 22] = [
    "+/-", "-/+", "+/=", "=/+", "+/−", "−/+", "+--", "--+", "+-", "-+", "+−", "−+", "+–", "–+",
    "+=", "=+", "±", "∓", "⩲", "⩱", "∞", "=",
];

/// Words that spell a move out, as in `White: place to d7, take a1`.
const CONNECTIVES: [&str; 8] = ["white", "black", "place", "move", "from", "to", "take", "takes"];
/// Words that say how a game ended, and may stand in the place of a move.
const CLOSING_WORDS: [&str; 9] =
    ["white", "black", "win", "wins", "lose", "loses", "draw", "resign", "resigns"];

pub(super) fn is_connective(word: &str) -> bool {
    CONNECTIVES.iter().any(|known| known.eq_ignore_ascii_case(word))
}

pub(in crate::notation) fn is_closing_word(word: &str) -> bool {
    CLOSING_WORDS.iter().any(|known| known.eq_ignore_ascii_case(word))
}

/// Whether a point comes next, perhaps after a few connectives.
pub(super) fn leads_to_point(mut text: &str) -> bool {
    for _ in 0..4 {
        text = text.trim_start_matches(|c| is_blank(c) || ":,;\"".contains(c));
        let numbered = text.starts_with(|c: char| c.is_ascii_digit()) && result_at(text).is_none();
        let point = point_at(text.strip_prefix(['x', 'X']).unwrap_or(text));
        if numbered || point.is_some() || ring_at(text).is_some() {
            return true;
        }
        let rest = text.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        if !is_connective(&text[..text.len() - rest.len()]) {
            break;
        }
        text = rest;
    }
    false
}

/// The length of the judgement, like `+-`, that `text` begins with.
pub(super) fn evaluation_at(text: &str) -> Option<usize> {
    EVALUATIONS.iter().find(|&glyph| text.starts_with(glyph)).map(|glyph| glyph.len())
}

/// Whether a character is blank, and ends no line.
pub(super) fn is_space(c: char) -> bool {
    is_blank(c) && !is_line_end(c)
}

pub(in crate::notation) fn is_name_part(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// The length and meaning of the result that `text` begins with.
pub(in crate::notation) fn result_at(text: &str) -> Option<(usize, Option<&'static str>)> {
    if !text.starts_with(['0', '1', '½', '*']) {
        return None;
    }
    let begins = |form| text.strip_prefix(form).is_some_and(|r| !r.starts_with(char::is_numeric));
    RESULTS.iter().find(|entry| begins(entry.0)).map(|&(form, result)| (form.len(), result))
}

/// The length of the name, like `d6`, that `text` begins with.
pub(super) fn point_at(text: &str) -> Option<usize> {
    let rest = text.strip_prefix(|c: char| c.is_ascii_alphabetic() && !matches!(c, 'x' | 'X'))?;
    let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
    (digits > 0).then_some(1 + digits)
}

/// The length of the `(ring,seat)` that `text` begins with, and its point's name if there is one.
pub(super) fn ring_at(text: &str) -> Option<(usize, Option<&'static str>)> {
    let number_before = |text: &'_ str, end: char| {
        let digits = text.trim_start_matches(' ');
        let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
        let number = digits[..digits.len() - rest.len()].parse::<usize>().ok()?;
        Some((number, rest.trim_start_matches(' ').strip_prefix(end)?.len()))
    };
    let (ring, left) = number_before(text.strip_prefix('(')?, ',')?;
    let (seat, left) = number_before(&text[text.len() - left..], ')')?;
    Some((text.len() - left, fen::ring_point(ring, seat)))
}

/// Whether a word begins with a likely point, captured or not. `U12` and `v2` do not.
pub(super) fn is_move_word(word: &str) -> bool {
    let word = word.trim_start_matches(['x', 'X']);
    point_at(word) == Some(2) && word.as_bytes()[0].to_ascii_lowercase() <= b'i'
}

/// Whether `text` begins with a move number and its dot. `1.5` is none.
pub(super) fn is_numbered(text: &str) -> bool {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix('.');
    rest.is_some_and(|rest| !rest.starts_with(char::is_numeric))
}

/// Whether `text` begins with the number of White's first move.
pub(super) fn is_first_move(text: &str) -> bool {
    let rest = text.strip_prefix('1').and_then(|rest| rest.strip_prefix(['.', ')', '\t']));
    rest.is_some_and(|rest| !rest.starts_with(|c: char| c == '.' || c.is_numeric()))
}

/// Whether `text` begins with a tag whose value has quotes.
pub(super) fn is_quoted_tag(text: &str) -> bool {
    let name = text.strip_prefix('[').filter(|name| name.starts_with(char::is_alphabetic));
    let value = name.map(|name| name.trim_start_matches(is_name_part).trim_start_matches(' '));
    value.is_some_and(|value| value.starts_with(['"', '“', '\'']))
}
