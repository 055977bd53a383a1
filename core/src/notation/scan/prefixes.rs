//! Recognising what a piece of text begins with.

use crate::notation::fen;
use crate::words::{is_blank, is_line_end};

/// Each way to write a result, with the usual one. `*` is an open game, which has none.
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

/// A result as it is written.
#[derive(Default)]
pub(in crate::notation) struct WrittenResult {
    /// Its bytes in the text.
    pub length: usize,
    /// `1-0`, `0-1` or `1/2-1/2`, or `None` for `*`.
    pub result: Option<&'static str>,
}

/// The result that `text` begins with.
pub(in crate::notation) fn result_at(text: &str) -> Option<WrittenResult> {
    if !text.starts_with(['0', '1', '½', '*']) {
        return None;
    }
    for (form, result) in RESULTS {
        if text.strip_prefix(form).is_some_and(|rest| !rest.starts_with(char::is_numeric)) {
            return Some(WrittenResult { length: form.len(), result });
        }
    }
    None
}

/// The length of the name, like `d6`, that `text` begins with.
pub(super) fn point_at(text: &str) -> Option<usize> {
    let rest = text.strip_prefix(|c: char| c.is_ascii_alphabetic() && !matches!(c, 'x' | 'X'))?;
    let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
    (digits > 0).then_some(1 + digits)
}

/// A point that is written as `(ring,seat)`.
pub(super) struct RingPoint {
    /// Its bytes in the text.
    pub length: usize,
    /// `None` if there is no such point.
    pub name: Option<&'static str>,
}

/// The `(ring,seat)` that `text` begins with.
pub(super) fn ring_at(text: &str) -> Option<RingPoint> {
    let (ring, rest) = number_before(text.strip_prefix('(')?, ',')?;
    let (seat, rest) = number_before(rest, ')')?;
    Some(RingPoint { length: text.len() - rest.len(), name: fen::ring_point(ring, seat) })
}

/// The number that `text` begins with, if `end` follows it, and the text after that.
fn number_before(text: &str, end: char) -> Option<(usize, &str)> {
    let digits = text.trim_start_matches(' ');
    let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = digits[..digits.len() - rest.len()].parse().ok()?;
    Some((number, rest.trim_start_matches(' ').strip_prefix(end)?))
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
    let Some(name) = text.strip_prefix('[') else { return false };
    if !name.starts_with(char::is_alphabetic) {
        return false;
    }
    let value = name.trim_start_matches(is_name_part).trim_start_matches(' ');
    value.starts_with(['"', '“', '\''])
}
