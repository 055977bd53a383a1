//! An NNMM file, read in batches with progress.

use std::fs;
use std::io::{BufRead, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::Game;
use crate::cli::common::{self, bad_input, note};
use crate::cli::progress::Display;
use crate::lab::dataset::{ExampleLine, Reader};
use crate::output::Writer;
use crate::words::counted;

pub struct Input {
    path: PathBuf,
    reader: Reader<Box<dyn BufRead>>,
    display: Display,
    /// The bytes that `display` knows of.
    shown: u64,
    /// The lines so far, good or bad.
    pub lines: u64,
    /// The lines so far that could not be read.
    pub malformed: u64,
}

impl Input {
    pub fn open(game: &Game, path: &Path) -> Result<Self> {
        let reader = Reader::new(game, common::open(path)?);
        let display = Display::new();
        display.job.begin(fs::metadata(path).map_or(0, |file| file.len()), "bytes");
        Ok(Self { path: path.to_owned(), reader, display, shown: 0, lines: 0, malformed: 0 })
    }

    /// Up to `most` more lines, or `None` at the end. Bad ones are reported and counted.
    pub fn batch(&mut self, most: usize) -> Result<Option<Vec<ExampleLine>>> {
        // The last batch has been dealt with by now.
        let read = self.reader.bytes_read();
        self.display.job.advance(read - self.shown);
        self.shown = read;
        let name = self.path.display();
        let lines: Vec<ExampleLine> = match self.reader.by_ref().take(most).collect() {
            Ok(lines) => lines,
            Err(error) if error.kind() == ErrorKind::InvalidData => {
                return Err(bad_input(format!("{name}: {error}")));
            }
            Err(error) => return Err(error).context(name.to_string()),
        };
        self.lines += lines.len() as u64;
        for line in &lines {
            if let Err(error) = &line.example {
                note(format_args!("line {}: {error}", line.number));
                self.malformed += 1;
            }
        }
        Ok((!lines.is_empty()).then_some(lines))
    }

    /// Completes what was made of the lines. If all were bad, an old file is left as it was.
    pub fn finish(&self, out: Writer) -> Result<()> {
        if self.malformed == 0 || self.malformed < self.lines {
            out.finish()?;
        }
        Ok(())
    }

    /// Ends the progress bar. The result is an error if any line was bad.
    pub fn close(self) -> Result<()> {
        match self.malformed {
            0 if self.lines == 0 => {
                note(format_args!("warning: {} holds no lines", self.path.display()));
                Ok(())
            }
            0 => Ok(()),
            bad => Err(bad_input(format!(
                "{}: {} cannot be read",
                self.path.display(),
                counted(bad, "line")
            ))),
        }
    }
}
