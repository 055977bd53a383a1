//! Users' text as it is read, and counts, sizes and that text as messages give them.

use crate::{Error, Result};

/// The text in a file or in one of its lines, without a byte-order mark. The error is worded to
/// follow the name of the file or line.
pub fn decode(bytes: &[u8]) -> Result<&str> {
    match str::from_utf8(bytes) {
        // ASCII letters in UTF-16 are valid UTF-8, with a NUL beside each.
        Ok(text) if !text.contains('\0') => Ok(text.trim_start_matches('\u{feff}')),
        _ => Err(Error::input("is not UTF-8 text; if it is UTF-16 or Latin-1, save it as UTF-8")),
    }
}

/// Whether a character shows nothing: white space, or one of the marks of no width that come
/// with text copied from a page or a chat.
pub fn is_blank(c: char) -> bool {
    c.is_whitespace()
        || matches!(
            c,
            '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}'
        )
}

/// Users' text for a message: quoted, escaped, and cut if it is long.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// A number with commas between its thousands.
pub fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// A count and its noun, which is given in the singular: "1 field", "2,048 entries", "3 men".
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    match count.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {noun}"),
        count => format!("{} {}", grouped(count), plural(noun)),
    }
}

fn plural(noun: &str) -> String {
    match noun.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if noun == "man" => "men".to_owned(),
        _ if noun.ends_with(['s', 'x']) || noun.ends_with("ch") => format!("{noun}es"),
        _ => format!("{noun}s"),
    }
}

/// An amount of memory or disk in the largest binary unit that it fills: "5 bytes", "1.50 GiB".
pub fn size(bytes: u64) -> String {
    let units = [(50, "PiB"), (40, "TiB"), (30, "GiB"), (20, "MiB"), (10, "KiB")];
    match units.into_iter().find(|(shift, _)| bytes >> shift > 0) {
        Some((shift, unit)) => format!("{:.2} {unit}", bytes as f64 / (1u64 << shift) as f64),
        None => counted(bytes, "byte"),
    }
}

/// A text with CRLF and CR line ends made LF.
pub(crate) fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Text as the content of an element of HTML or SVG.
pub fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nouns_agree_with_their_counts() {
        assert_eq!(counted(1, "field"), "1 field");
        assert_eq!(counted(0, "key"), "0 keys");
        assert_eq!(counted(2_080_007, "entry"), "2,080,007 entries");
        assert_eq!(counted(3, "man"), "3 men");
        assert_eq!(counted(1000, "box"), "1,000 boxes");
    }

    #[test]
    fn no_size_rounds_to_nothing() {
        let sizes = [1, 1023, 1024, 3 << 29].map(size);
        assert_eq!(sizes, ["1 byte", "1,023 bytes", "1.00 KiB", "1.50 GiB"]);
    }
}
