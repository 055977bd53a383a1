//! Cutting a stream of bytes into lines, which may end in LF, CRLF or CR.

/// Gathers one line at a time from pieces of any size.
#[derive(Debug)]
pub struct LineSplitter {
    line: Vec<u8>,
    most_bytes: usize,
    is_ended: bool,
    is_after_cr: bool,
}

impl LineSplitter {
    /// It keeps one byte more than `most_bytes` of a longer line, and drops the rest.
    pub fn new(most_bytes: usize) -> Self {
        Self { line: Vec::new(), most_bytes, is_ended: false, is_after_cr: false }
    }

    /// Takes bytes off the front of `piece`, up to the end of a line. Says whether one has ended.
    pub fn take(&mut self, piece: &mut &[u8]) -> bool {
        if std::mem::take(&mut self.is_ended) {
            self.line.clear();
        }
        if !piece.is_empty() && std::mem::take(&mut self.is_after_cr) {
            *piece = piece.strip_prefix(b"\n").unwrap_or(piece);
        }
        let end = piece.iter().position(|byte| matches!(byte, b'\r' | b'\n'));
        let (text, rest) = piece.split_at(end.unwrap_or(piece.len()));
        let room = self.most_bytes + 1 - self.line.len();
        self.line.extend_from_slice(&text[..text.len().min(room)]);
        *piece = rest;
        if let Some(&ending) = piece.split_off_first() {
            self.is_ended = true;
            self.is_after_cr = ending == b'\r';
        }
        self.is_ended
    }

    /// Ends the stream. Says whether a last line, which had no end of its own, has ended with it.
    pub fn finish(&mut self) -> bool {
        let has_last_line = !self.is_ended && !self.line.is_empty();
        self.is_ended = true;
        has_last_line
    }

    /// The line so far, without its end.
    pub fn line(&self) -> &[u8] {
        &self.line
    }

    /// Whether that is longer than the most that it keeps.
    pub fn is_too_long(&self) -> bool {
        self.line.len() > self.most_bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_size_of_the_pieces_changes_no_line() {
        let text = b"a\r\n\nbb\rlonger\r\nlast";
        for size in 1..=text.len() {
            let mut splitter = LineSplitter::new(4);
            let mut lines = Vec::new();
            for mut piece in text.chunks(size) {
                while splitter.take(&mut piece) {
                    lines.push(splitter.line().to_vec());
                }
            }
            assert!(splitter.finish() && !splitter.finish());
            lines.push(splitter.line().to_vec());
            assert_eq!(lines, ["a", "", "bb", "longe", "last"].map(str::as_bytes));
        }
    }
}
