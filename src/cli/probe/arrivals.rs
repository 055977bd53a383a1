//! The lines of an input as they arrive, so that a pause in a pipe can be told from its end.

use std::io::BufRead;
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::Duration;

use anyhow::{Context, Result};

use crate::cli::common::{self, bad_input};
use crate::words::decode;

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
    let mut line = Vec::new();
    let mut number = 0u64;
    let mut after_cr = false;
    let mut patience = Duration::MAX;
    loop {
        let piece = match pieces.recv_timeout(patience) {
            Ok(piece) => piece?,
            Err(RecvTimeoutError::Disconnected) if line.is_empty() => return Ok(()),
            Err(RecvTimeoutError::Disconnected) => return visit(decoded(path, number + 1, &line)?),
            Err(RecvTimeoutError::Timeout) => {
                visit(Arrival::Pause)?;
                patience = Duration::MAX;
                continue;
            }
        };
        patience = if piece.len() >= STREAM_BYTES { STREAM_PATIENCE } else { Duration::ZERO };
        for part in piece.split_inclusive(|byte| matches!(byte, b'\r' | b'\n')) {
            let ends_crlf = after_cr && part == b"\n";
            after_cr = part.ends_with(b"\r");
            let ended = after_cr || part.ends_with(b"\n");
            line.extend_from_slice(&part[..part.len() - usize::from(ended)]);
            if line.len() > LINE_BYTES {
                return visit(Arrival::TooLong);
            }
            if ended && !ends_crlf {
                number += 1;
                visit(decoded(path, number, &line)?)?;
                line.clear();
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
