//! The commands, read ahead of the one being obeyed so that `stop` and `quit` are always heard.

use std::collections::VecDeque;
use std::io::{self, BufRead};
use std::sync::mpsc::{self, Receiver, SyncSender, TryRecvError};
use std::thread::{self, JoinHandle};

use anyhow::{Result, anyhow};
use morris_tb_core::internal::LineSplitter;

use crate::cli::common::bad_input;
use crate::words::{decode, is_blank};

/// The most bytes in a command.
const LINE_BYTES: usize = 1 << 20;
/// About the most bytes of commands that are read ahead.
const AHEAD_BYTES: usize = 16 << 20;

pub struct Command {
    /// The first word, in lower case.
    pub name: String,
    pub rest: String,
    /// Why the line could not be read. It then has no name.
    pub fault: Option<String>,
}

impl Command {
    /// `None` for an empty line.
    fn read(line: &[u8]) -> Option<Self> {
        let line = match decode(line) {
            Ok(line) => line.trim_matches(is_blank),
            Err(error) => {
                let fault = Some(format!("a command {error}"));
                return Some(Self { name: String::new(), rest: String::new(), fault });
            }
        };
        let (name, rest) = line.split_once(is_blank).unwrap_or((line, ""));
        let name = name.to_ascii_lowercase();
        (!name.is_empty()).then(|| Self { name, rest: rest.to_owned(), fault: None })
    }

    fn halts(&self) -> bool {
        self.name == "stop" || self.name == "quit"
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + self.name.len() + self.rest.len()
    }
}

/// What the commands that wait mean for a running search, the most urgent first.
#[derive(Clone, Copy)]
pub enum Ahead {
    /// A `stop` or `quit` comes before any other `go`.
    Halt,
    /// One comes after another `go`, as in a script.
    LaterHalt,
    /// None can come, for the input has ended.
    End,
    /// One may yet come.
    Open,
}

pub struct Inbox {
    reader: JoinHandle<Result<()>>,
    arriving: Receiver<Command>,
    waiting: VecDeque<Command>,
    waiting_bytes: usize,
    waiting_halts: usize,
}

impl Inbox {
    /// Begins to read standard input.
    pub fn open() -> Result<Self> {
        let (sender, arriving) = mpsc::sync_channel(64);
        let reader = thread::Builder::new().spawn(move || read(&sender))?;
        Ok(Self { reader, arriving, waiting: VecDeque::new(), waiting_bytes: 0, waiting_halts: 0 })
    }

    /// Waits for the next command, and leaves it in place. `None` at the end of input.
    pub fn peek(&mut self) -> Option<&Command> {
        if self.waiting.is_empty() {
            self.add(self.arriving.recv().ok()?);
        }
        self.waiting.front()
    }

    /// Takes the command that [`Inbox::peek`] gave.
    pub fn take(&mut self) -> Option<Command> {
        let command = self.waiting.pop_front()?;
        self.waiting_bytes -= command.bytes();
        self.waiting_halts -= usize::from(command.halts());
        Some(command)
    }

    /// Looks through all that has arrived.
    pub fn ahead(&mut self) -> Ahead {
        let mut ended = false;
        while self.waiting_bytes < AHEAD_BYTES {
            match self.arriving.try_recv() {
                Ok(command) => self.add(command),
                Err(error) => {
                    ended = error == TryRecvError::Disconnected;
                    break;
                }
            }
        }
        if self.waiting_halts == 0 {
            return if ended { Ahead::End } else { Ahead::Open };
        }
        let mut before_go = self.waiting.iter().take_while(|command| command.name != "go");
        if before_go.any(Command::halts) { Ahead::Halt } else { Ahead::LaterHalt }
    }

    /// At the end of input, tells whether all of it could be read.
    pub fn close(self) -> Result<()> {
        self.reader.join().map_err(|_| anyhow!("the reader of commands crashed"))?
    }

    fn add(&mut self, command: Command) {
        self.waiting_bytes += command.bytes();
        self.waiting_halts += usize::from(command.halts());
        self.waiting.push_back(command);
    }
}

fn read(sender: &SyncSender<Command>) -> Result<()> {
    let mut input = io::stdin().lock();
    let mut splitter = LineSplitter::new(LINE_BYTES);
    loop {
        let mut piece = input.fill_buf()?;
        let length = piece.len();
        let has_ended = if length == 0 { splitter.finish() } else { splitter.take(&mut piece) };
        let used = length - piece.len();
        input.consume(used);
        if splitter.is_too_long() {
            return Err(bad_input(format!("a command is longer than {LINE_BYTES} bytes")));
        }
        if has_ended && let Some(command) = Command::read(splitter.line()) {
            sender.send(command)?;
        }
        if length == 0 {
            return Ok(());
        }
    }
}
