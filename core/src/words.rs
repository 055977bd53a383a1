//! Reading text that users wrote, and putting text, counts and sizes into messages.

use crate::{Error, Result};

/// The text in a file or in one of its lines, without a byte-order mark. The error is worded to
/// follow the name of the file or line.
pub fn decode(bytes: &[u8]) -> Result<&str> {
    match str::from_utf8(bytes) {
        // ASCII letters in UTF-16 are valid UTF-8, with a NUL beside each.
        Ok(text) if !text.contains('\0') => Ok(without_byte_order_mark(text)),
        _ => Err(Error::input("is not UTF-8 text; if it is UTF-16 or Latin-1, save it as UTF-8")),
    }
}

/// A text without the mark that some editors put at the start of a file.
pub fn without_byte_order_mark(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

/// Whether a character ends a line. A line ends in LF, in CR, or in CRLF, which counts once.
pub fn is_line_end(c: char) -> bool {
    matches!(c, '\r' | '\n')
}

/// How many lines end before byte `end` of a text. A CRLF ends its line at the LF.
pub(crate) fn line_ends_before(text: &str, end: usize) -> usize {
    let bytes = text.as_bytes();
    let ends_line = |at: usize| match bytes[at] {
        b'\n' => true,
        b'\r' => bytes.get(at + 1) != Some(&b'\n'),
        _ => false,
    };
    (0..end.min(bytes.len())).filter(|&at| ends_line(at)).count()
}

/// A text in which every line ends in LF.
pub(crate) fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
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

/// Words of which one is wanted: "draw or loss", "off, always or in-mill".
pub(crate) fn alternatives(words: &[&str]) -> String {
    match words {
        [others @ .., last] if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => words.concat(),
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
    fn each_kind_of_line_end_counts_once() {
        let text = "a\r\nb\rc\n";
        assert_eq!([2, 3, 5, 7, 99].map(|end| line_ends_before(text, end)), [0, 1, 2, 3, 3]);
    }

    #[test]
    fn no_size_rounds_to_nothing() {
        let sizes = [1, 1023, 1024, 3 << 29].map(size);
        assert_eq!(sizes, ["1 byte", "1,023 bytes", "1.00 KiB", "1.50 GiB"]);
    }
}
