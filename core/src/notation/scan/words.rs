//! Recognising what a piece of text begins with, or what a whole line is.

use crate::notation::fen;
use crate::notation::sanmill::SanmillOptions;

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
pub(super) const FILLERS: [&str; 12] = [
    "white", "black", "win", "wins", "lose", "loses", "draw", "resign", "resigns", "place", "move",
    "from",
];

pub(in crate::notation) fn is_name_part(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

pub(super) fn is_line_end(c: char) -> bool {
    matches!(c, '\r' | '\n')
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

/// Whether a line is words for people, or a rule of dashes. A mistyped move must not pass for one.
pub(super) fn is_title(line: &str) -> bool {
    let words = || line.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    // The letters that each word begins with, as in `Depth9`.
    let stems = || words().filter_map(|word| word.split(char::is_numeric).next());
    let long = || stems().filter(|stem| stem.len() >= 3);
    match line.contains(char::is_numeric) {
        false if words().next().is_none() => line.trim().len() > 2,
        false => long().next().is_some() || stems().filter(|stem| stem.len() == 2).count() >= 2,
        true if is_numbered(line) || words().any(is_move_word) => false,
        true => long().map(str::to_ascii_lowercase).any(|w| w != "take" && !FILLERS.contains(&&*w)),
    }
}

/// The name and value in a line such as `MayFly = true`, or `setoption name MayFly value true`.
pub(super) fn setting(line: &str) -> Option<(&str, &str)> {
    if let Some(rest) = line.strip_prefix("setoption name ") {
        return rest.split_once(" value ");
    }
    let line = line.trim_end_matches([' ', '\t', ',', ';']);
    let (name, value) = line.split_once(['=', ':', '\t', ',', ';']).or(line.split_once(' '))?;
    let name = name.trim_matches([' ', '"']);
    let value = value.trim_matches([' ', '\t', '"', '=', ',', ';']);
    let is_word = name.len() >= 3 && name.chars().all(|c| c.is_ascii_alphabetic());
    let plain = is_word && line.contains('=') && !value.contains(char::is_whitespace);
    (plain || name.len() >= 6 && SanmillOptions::is_rule(name)).then_some((name, value))
}
