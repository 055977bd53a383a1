//! Reads NNMM files a line at a time.

use std::io::{self, BufRead};

use super::Example;
use crate::words::{decode, is_blank};
use crate::{Error, Game, Result};

/// A longer line is bad, and only this much of it is held.
const LINE_BYTES: usize = 1024;

/// A line that is neither empty nor a `#` comment.
#[derive(Debug)]
#[non_exhaustive]
pub struct ExampleLine {
    /// Its number, from 1.
    pub number: u64,
    /// What it holds, or why it cannot be read.
    pub example: Result<Example>,
}

/// The lines of a file in the Good Moves or the States format. Text that is not UTF-8 is an error
/// of the kind [`io::ErrorKind::InvalidData`].
///
/// ```
/// use morris_tb::study::dataset::Reader;
///
/// let text = "OMEOOOOEOEOOMOMOOOOOOEOO0034-g4d1\r\n\r\nnonsense\r\n";
/// let lines: Vec<_> = Reader::new(&morris_tb::Game::standard(), text.as_bytes()).collect::<Result<_, _>>()?;
/// assert!(lines[0].example.is_ok());
/// assert!(lines[1].example.is_err() && lines[1].number == 3);
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct Reader<R> {
    game: Game,
    input: R,
    number: u64,
    bytes_read: u64,
    /// The last line ended in CR, so an LF that comes next belongs to it.
    after_cr: bool,
}

impl<R: BufRead> Reader<R> {
    /// Reads positions of this game.
    pub fn new(game: &Game, input: R) -> Self {
        Self { game: game.clone(), input, number: 0, bytes_read: 0, after_cr: false }
    }

    /// How far it has read.
    pub fn bytes_read(&self) -> u64 {
        self.bytes_read
    }

    /// Reads past the next LF, CRLF or CR, and keeps at most one byte more than a line may have.
    /// Gives false at the end of the input.
    fn read_line(&mut self, line: &mut Vec<u8>) -> io::Result<bool> {
        loop {
            let buffer = match self.input.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Ok([]) => return Ok(!line.is_empty()),
                buffer => buffer?,
            };
            let start = usize::from(self.after_cr && buffer[0] == b'\n');
            let rest = &buffer[start..];
            let end = rest.iter().position(|byte| b"\r\n".contains(byte));
            let text = &rest[..end.unwrap_or(rest.len())];
            line.extend(text.iter().take(LINE_BYTES + 1 - line.len()));
            self.after_cr = end.is_some_and(|end| rest[end] == b'\r');
            let used = start + text.len() + usize::from(end.is_some());
            self.input.consume(used);
            self.bytes_read += used as u64;
            if end.is_some() {
                return Ok(true);
            }
        }
    }

    fn next_line(&mut self) -> io::Result<Option<ExampleLine>> {
        let mut bytes = Vec::with_capacity(64);
        while self.read_line(&mut bytes)? {
            self.number += 1;
            // The comment of a long line has been cut, perhaps within a character.
            if bytes.len() > LINE_BYTES
                && let Some(comment) = bytes.iter().position(|&byte| byte == b'#')
            {
                bytes.truncate(comment);
            }
            let example = if bytes.len() > LINE_BYTES {
                Some(Err(Error::input(format!("it is longer than {LINE_BYTES} bytes"))))
            } else {
                let text = decode(&bytes).map_err(|error| {
                    let message = format!("line {} {error}", self.number);
                    io::Error::new(io::ErrorKind::InvalidData, message)
                })?;
                parse(&self.game, text)
            };
            if let Some(example) = example {
                return Ok(Some(ExampleLine { number: self.number, example }));
            }
            bytes.clear();
        }
        Ok(None)
    }
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = io::Result<ExampleLine>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_line().transpose()
    }
}

/// `None` for a line with nothing to read.
fn parse(game: &Game, line: &str) -> Option<Result<Example>> {
    let is_separator = |c: char| is_blank(c) || "-,;\"".contains(c);
    let text = line.split('#').next()?.trim_start_matches(is_separator);
    let mut fields = text.split(is_separator).filter(|field| !field.is_empty());
    let state = fields.next()?;
    Some(game.parse_nnmm(state).and_then(|position| {
        let mv = fields.next().map(|mv| game.parse_nnmm_move(&position, mv)).transpose()?;
        match fields.next() {
            Some(_) => Err(Error::input("it has more than a state and a move")),
            None if mv.is_none() && text.contains('-') => Err(Error::input("its move is missing")),
            None => Ok(Example { position, mv }),
        }
    }))
}
