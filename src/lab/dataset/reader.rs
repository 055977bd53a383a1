//! Reads NNMM files a line at a time.

use std::io::{self, BufRead};

use morris_tb_core::internal::LineSplitter;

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
/// use morris_tb::internal::dataset::Reader;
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
    splitter: LineSplitter,
}

impl<R: BufRead> Reader<R> {
    /// Reads positions of this game.
    pub fn new(game: &Game, input: R) -> Self {
        Self {
            game: game.clone(),
            input,
            number: 0,
            bytes_read: 0,
            splitter: LineSplitter::new(LINE_BYTES),
        }
    }

    /// How far it has read.
    pub fn bytes_read(&self) -> u64 {
        self.bytes_read
    }

    /// Reads the next line into the splitter, and says whether there was one.
    fn read_line(&mut self) -> io::Result<bool> {
        loop {
            let mut piece = match self.input.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Ok([]) => return Ok(self.splitter.finish()),
                piece => piece?,
            };
            let length = piece.len();
            let has_ended = self.splitter.take(&mut piece);
            let used = length - piece.len();
            self.input.consume(used);
            self.bytes_read += used as u64;
            if has_ended {
                return Ok(true);
            }
        }
    }

    fn next_line(&mut self) -> io::Result<Option<ExampleLine>> {
        while self.read_line()? {
            let mut bytes = self.splitter.line();
            self.number += 1;
            // The comment of a long line has been cut, perhaps within a character.
            if bytes.len() > LINE_BYTES
                && let Some(comment) = bytes.iter().position(|&byte| byte == b'#')
            {
                bytes = &bytes[..comment];
            }
            let example = if bytes.len() > LINE_BYTES {
                Some(Err(Error::input(format!("it is longer than {LINE_BYTES} bytes"))))
            } else {
                let text = decode(bytes).map_err(|error| {
                    let message = format!("line {} {error}", self.number);
                    io::Error::new(io::ErrorKind::InvalidData, message)
                })?;
                parse(&self.game, text)
            };
            if let Some(example) = example {
                return Ok(Some(ExampleLine { number: self.number, example }));
            }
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
