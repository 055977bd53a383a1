//! Where a tag, a comment or a variation ends. One that is left open must not swallow later games.

use super::prefixes::{is_first_move, is_move_word, is_quoted_tag, is_space, result_at};
use crate::words::is_line_end;

/// The brackets that may span lines.
#[derive(Clone, Copy)]
pub(super) enum Bracket {
    /// `{` and `}`.
    Comment,
    /// `(` and `)`.
    Variation,
}

/// How the search for a closing bracket ended.
pub(super) enum Closing {
    At(usize),
    /// There is none before this place, where the text or the game ends.
    NoneBefore(usize),
}

impl Bracket {
    /// Looks for the end of the bracket that begins `text`.
    pub fn closing(self, text: &str) -> Closing {
        match self {
            Self::Comment => comment_end(text),
            Self::Variation => variation_end(text),
        }
    }

    /// The message for one that is left open.
    pub fn never_closed(self) -> &'static str {
        match self {
            Self::Comment => "a { is never closed",
            Self::Variation => "a ( is never closed",
        }
    }
}

/// Where the tag that begins `text` ends: at the first `]` outside quotes, or else its line's last.
pub(super) fn tag_end(text: &str) -> Option<usize> {
    let mut in_quotes = false;
    let mut escaped = false;
    let mut searched = text;
    for (at, c) in text.char_indices() {
        if c == '"' && !escaped {
            in_quotes = !in_quotes;
        }
        escaped = c == '\\' && !escaped;
        if (c == ']' && !in_quotes) || is_line_end(c) {
            searched = &text[..=at];
            break;
        }
    }
    searched.rfind(']')
}

/// A tag's value without its quotes and escapes.
pub(in crate::notation) fn unquoted(value: &str) -> String {
    let inside =
        value.strip_prefix(['"', '“', '\'']).and_then(|v| v.strip_suffix(['"', '”', '\'']));
    let parts = inside.unwrap_or(value).split("\\\\").map(|part| part.replace("\\\"", "\""));
    parts.collect::<Vec<_>>().join("\\")
}

/// Whether another game seems to begin at `at`: a tag or `1.`, first on its line or after a result.
fn game_begins(text: &str, at: usize) -> bool {
    let (before, rest) = text.split_at(at);
    // The space is looked for first, so that no word is searched more than once.
    let after_result = || {
        let last_word = || before.trim_end().rsplit(char::is_whitespace).next();
        before.ends_with(' ') && last_word().and_then(result_at).is_some()
    };
    (is_quoted_tag(rest) || is_first_move(rest)) && (opens_line(before) || after_result())
}

/// Whether what follows `before` is the first thing on its line.
pub(super) fn opens_line(before: &str) -> bool {
    before.trim_end_matches(is_space).chars().next_back().is_none_or(is_line_end)
}

/// Where the comment that begins `text` ends.
///
/// A comment may quote moves, and may hold a `{`. It was left open if a line of tags comes first,
/// or a `{` that follows a move or the start of a game, as in `{oops f4 1-0 1. a1 {fine}`.
fn comment_end(text: &str) -> Closing {
    let mut passed_a_game = false;
    let mut last_brace = 0;
    for (at, mark) in text.match_indices(['{', '}', '[', '1']).skip(1) {
        match mark {
            "}" => return Closing::At(at),
            "{" => {
                let since = &text[last_brace + 1..at];
                let mut words = since.trim_end().rsplit(|c| " .\t".contains(c) || is_line_end(c));
                if passed_a_game || words.next().is_some_and(is_move_word) {
                    return Closing::NoneBefore(at);
                }
                last_brace = at;
            }
            "[" if is_quoted_tag(&text[at..]) && opens_line(&text[..at]) => {
                return Closing::NoneBefore(at);
            }
            _ => passed_a_game |= game_begins(text, at),
        }
    }
    Closing::NoneBefore(text.len())
}

/// Where the variation that begins `text` ends.
fn variation_end(text: &str) -> Closing {
    let mut depth = 0usize;
    let mut in_comment = false;
    for (at, mark) in text.match_indices(['(', ')', '（', '）', '{', '}', '[', '1']) {
        match mark {
            "{" | "}" => in_comment = mark == "{",
            "[" if is_quoted_tag(&text[at..]) && opens_line(&text[..at]) => {
                return Closing::NoneBefore(at);
            }
            _ if in_comment => {}
            "(" | "（" => depth += 1,
            ")" | "）" if depth == 1 => return Closing::At(at),
            ")" | "）" => depth -= 1,
            _ if game_begins(text, at) && !text[..at].trim_end().ends_with(['(', '（']) => {
                return Closing::NoneBefore(at);
            }
            _ => {}
        }
    }
    Closing::NoneBefore(text.len())
}
