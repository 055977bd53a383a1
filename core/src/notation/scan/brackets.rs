//! Where a tag, a comment or a variation ends. One that is left open must not swallow later games.

use super::words::{is_first_move, is_move_word, is_quoted_tag, is_space, result_at};
use crate::words::is_line_end;

/// The place of the closing bracket, or else how far it was looked for.
pub(super) type Closing = Result<usize, usize>;

/// Where the tag that begins `text` ends: at the first `]` outside quotes, or else its line's last.
pub(super) fn tag_end(text: &str) -> Option<usize> {
    let mut in_quotes = false;
    let mut escaped = false;
    let end = text.find(|c| {
        in_quotes ^= c == '"' && !escaped;
        escaped = c == '\\' && !escaped;
        c == ']' && !in_quotes || is_line_end(c)
    });
    text[..end.map_or(text.len(), |end| end + 1)].rfind(']')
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
pub(super) fn comment_end(text: &str) -> Closing {
    let mut passed_a_game = false;
    let mut last_brace = 0;
    for (at, mark) in text.match_indices(['{', '}', '[', '1']).skip(1) {
        match mark {
            "}" => return Ok(at),
            "{" => {
                let since = &text[last_brace + 1..at];
                let mut words = since.trim_end().rsplit(|c| " .\t".contains(c) || is_line_end(c));
                if passed_a_game || words.next().is_some_and(is_move_word) {
                    return Err(at);
                }
                last_brace = at;
            }
            "[" if is_quoted_tag(&text[at..]) && opens_line(&text[..at]) => return Err(at),
            _ => passed_a_game |= game_begins(text, at),
        }
    }
    Err(text.len())
}

/// Where the variation that begins `text` ends.
pub(super) fn variation_end(text: &str) -> Closing {
    let mut depth = 0usize;
    let mut in_comment = false;
    for (at, mark) in text.match_indices(['(', ')', '（', '）', '{', '}', '[', '1']) {
        match mark {
            "{" | "}" => in_comment = mark == "{",
            "[" if is_quoted_tag(&text[at..]) && opens_line(&text[..at]) => return Err(at),
            _ if in_comment => {}
            "(" | "（" => depth += 1,
            ")" | "）" if depth == 1 => return Ok(at),
            ")" | "）" => depth -= 1,
            _ if game_begins(text, at) && !text[..at].trim_end().ends_with(['(', '（']) => {
                return Err(at);
            }
            _ => {}
        }
    }
    Err(text.len())
}
