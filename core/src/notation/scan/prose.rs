//! Words for people that stand outside any bracket: titles, notes, and lines that set a rule.

use super::Stage;
use super::prefixes::{
    is_closing_word, is_connective, is_first_move, is_move_word, is_numbered, is_quoted_tag,
    is_space, result_at,
};
use crate::game::Rule;
use crate::notation::sanmill::SanmillOptions;
use crate::words::is_line_end;

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Whether a word is a point, or one in look-alike letters, as from a Russian or Chinese keyboard.
fn resembles_point(word: &str) -> bool {
    let mut rest = word.chars();
    let foreign = rest.next().is_some_and(|c| c.is_alphabetic() && !c.is_ascii());
    is_move_word(word)
        || (foreign && rest.next().is_some_and(char::is_numeric) && rest.next().is_none())
}

pub(in crate::notation) fn names_point(text: &str) -> bool {
    words(text).any(resembles_point)
}

/// Whether a text holds a move number and its move, as in `better was 4... b6`.
pub(in crate::notation) fn names_numbered_move(text: &str) -> bool {
    text.match_indices(['.', ')', '…']).any(|(at, dot)| {
        let after = text[at + dot.len()..].trim_start_matches(is_space);
        text[..at].ends_with(char::is_numeric)
            && (is_move_word(after) || after.starts_with(|c: char| c == '.' || c.is_numeric()))
    })
}

/// Whether a word can only belong to a note. A mistyped move, such as `dd4` or `f`, cannot.
pub(super) fn is_prose_word(word: &str) -> bool {
    word.len() >= 2 && word.chars().all(char::is_alphabetic)
}

/// Whether a line is words for people, or a rule of dashes. A mistyped move must not pass for one.
pub(super) fn is_title(line: &str) -> bool {
    // The letters that each word begins with, as in `Depth9`.
    let stems = || words(line).filter_map(|word| word.split(char::is_numeric).next());
    let long = || stems().filter(|stem| stem.len() >= 3);
    if words(line).next().is_none() {
        line.trim().len() > 2
    } else if !line.contains(char::is_numeric) {
        long().next().is_some() || stems().filter(|stem| stem.len() == 2).count() >= 2
    } else if is_numbered(line) || names_point(line) {
        false
    } else {
        is_date(line) || long().any(|word| !is_connective(word) && !is_closing_word(word))
    }
}

fn is_date(line: &str) -> bool {
    let parts: Vec<&str> = line.trim().split(['-', '.', '/']).collect();
    parts.len() == 3
        && parts.iter().all(|part| part.trim().parse::<u16>().is_ok())
        && parts.iter().any(|part| part.trim().len() == 4)
}

/// Whether a line speaks of a point, as `White b6 was worse` does, and is no list of moves.
pub(super) fn is_sentence(line: &str) -> bool {
    let mut own = words(line).filter(|word| !is_connective(word) && !is_closing_word(word));
    let first = own.next().unwrap_or_default();
    let opens_with_words =
        first.chars().all(char::is_alphabetic) && !first.eq_ignore_ascii_case("x");
    names_point(line)
        && (is_prose_word(first)
            || ((is_move_word(first) || opens_with_words) && own.next().is_some_and(is_prose_word)))
}

/// The length of the note that `text` begins with. It runs to the line's end, a comment, a tag, a
/// `(` that it does not close, or a game's result. A title also ends at its game's first move.
pub(super) fn prose_length(text: &str, stage: Stage) -> usize {
    let is_title = stage == Stage::BeforeMoves;
    let mut after_space = false;
    for (at, c) in text.char_indices() {
        let rest = &text[at..];
        let ends = match c {
            _ if is_line_end(c) => true,
            '{' => true,
            '[' => is_quoted_tag(rest),
            '(' => rest[1..].chars().find(|&c| "()".contains(c) || is_line_end(c)) != Some(')'),
            _ => after_space && (ends_game(rest) || (is_title && opens_game(rest))),
        };
        if ends {
            return at;
        }
        after_space = is_space(c);
    }
    text.len()
}

/// Whether `text` begins with a result, after which the note does not go on.
fn ends_game(text: &str) -> bool {
    result_at(text).is_some_and(|written| {
        let rest = text[written.length..].trim_start_matches(|c| is_space(c) || c == '.');
        rest.is_empty()
            || rest.starts_with(is_line_end)
            || rest.starts_with(['[', '{', '('])
            || is_first_move(rest)
    })
}

fn opens_game(text: &str) -> bool {
    is_first_move(text) && is_move_word(text[2..].trim_start_matches(is_space))
}

/// The name and value in a line such as `Variant: Lasker Morris`, which is as good as its tag.
pub(super) fn bare_tag(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.split_once([':', '='])?;
    let name = name.trim();
    let binds = ["Variant", "Rules"].iter().any(|tag| tag.eq_ignore_ascii_case(name));
    binds.then_some((name, value.trim()))
}

/// The name and value in a line such as `MayFly = true`, `setoption name MayFly value true` or
/// `flying = true`. Before a game's moves, an unknown switch may be a rule too.
pub(super) fn setting(line: &str, stage: Stage) -> Option<(&str, &str)> {
    let (name, value) = match line.strip_prefix("setoption name ") {
        Some(rest) => rest.split_once(" value ")?,
        None => line.split_once(['=', ':', '\t', ',', ';']).or(line.split_once(' '))?,
    };
    let name = name.trim_matches([' ', '"']);
    let value = value.trim_matches([' ', '\t', '"', '=', ',', ';']);
    let is_ours = || Rule::named(name).is_some();
    let is_unknown_switch = || {
        ["true", "false"].iter().any(|switch| switch.eq_ignore_ascii_case(value))
            && is_prose_word(name)
            && !SanmillOptions::is_beside_rules(name)
    };
    let assigns = line.contains(['=', ':']) || line.starts_with("setoption");
    let is_sanmills = name.len() >= 6 && SanmillOptions::is_rule(name);
    let may_be_rule = || is_ours() || (stage == Stage::BeforeMoves && is_unknown_switch());
    let binds = is_sanmills || (assigns && !value.contains(' ') && may_be_rule());
    binds.then_some((name, value))
}
