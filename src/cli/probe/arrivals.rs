//! The lines of an input as they arrive, so that a pause in a pipe can be told from its end.

use std::io::BufRead;
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::Duration;

use anyhow::{Context, Result};

use crate::cli::common::{self, bad_input};
use crate::words::decode;
use morris_tb_core::internal::LineSplitter;

/// The most bytes in a line.
pub const LINE_BYTES: usize = 1 << 16;
/// The pieces, of up to 64 KiB, that may be read ahead.
const PIECES_AHEAD: usize = 128;
/// A writer of pieces this large is streaming, and not waiting for answers.
const STREAM_BYTES: usize = 1 << 12;
/// How long a stream may stall before that counts as a pause.
const STREAM_PATIENCE: Duration = Duration::from_millis(50);

pub enum Arrival<'a> {
    /// A line without its end, which may be LF, CRLF or CR.
    Line(&'a str),
    /// A line of more than `LINE_BYTES`. Nothing follows it.
    TooLong,
    /// Every whole line so far has been given, and the writer may be waiting.
    Pause,
}

/// Calls `visit` until the input ends, or proves not to be UTF-8. `-` is standard input.
pub fn for_each(path: &Path, mut visit: impl FnMut(Arrival) -> Result<()>) -> Result<()> {
    let pieces = read_ahead(path);
    let mut splitter = LineSplitter::new(LINE_BYTES);
    let mut number = 0u64;
    let mut patience = Duration::MAX;
    loop {
        let piece = match pieces.recv_timeout(patience) {
            Ok(piece) => piece?,
            Err(RecvTimeoutError::Disconnected) if !splitter.finish() => return Ok(()),
            Err(RecvTimeoutError::Disconnected) => {
                return visit(decoded(path, number + 1, splitter.line())?);
            }
            Err(RecvTimeoutError::Timeout) => {
                visit(Arrival::Pause)?;
                patience = Duration::MAX;
                continue;
            }
        };
        patience = if piece.len() >= STREAM_BYTES { STREAM_PATIENCE } else { Duration::ZERO };
        let mut rest = &piece[..];
        while !rest.is_empty() {
            let has_ended = splitter.take(&mut rest);
            if splitter.is_too_long() {
                return visit(Arrival::TooLong);
            }
            if has_ended {
                number += 1;
                visit(decoded(path, number, splitter.line())?)?;
            }
        }
    }
}

fn decoded<'a>(path: &Path, number: u64, line: &'a [u8]) -> Result<Arrival<'a>> {
    match decode(line) {
        Ok(text) => Ok(Arrival::Line(text)),
        Err(error) => Err(bad_input(format!("{}: line {number} {error}", path.display()))),
    }
}

fn read_ahead(path: &Path) -> Receiver<Result<Vec<u8>>> {
    let (sender, pieces) = mpsc::sync_channel(PIECES_AHEAD);
    let path = path.to_owned();
    std::thread::spawn(move || {
        send_pieces(&path, &sender).or_else(|error| sender.send(Err(error)))
    });
    pieces
}

fn send_pieces(path: &Path, sender: &SyncSender<Result<Vec<u8>>>) -> Result<()> {
    let mut input = common::open(path)?;
    loop {
        let piece = input.fill_buf().with_context(|| path.display().to_string())?.to_vec();
        input.consume(piece.len());
        if piece.is_empty() || sender.send(Ok(piece)).is_err() {
            return Ok(());
        }
    }
}
