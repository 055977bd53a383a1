//! Another program, spoken to in lines.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use crate::Job;

/// A longer line from the program is read as several.
const LINE_BYTES: u64 = 1 << 16;
/// How often a wait asks whether its job is stopped.
const STOP_CHECK: Duration = Duration::from_millis(20);
/// How long a program has to obey `quit`.
const QUIT_TIME: Duration = Duration::from_millis(200);

/// Splits a command into words as a shell would. `None` if it has none, or a quote is left open.
///
/// On Windows, and in a command that names a drive as in `C:\tools`, a backslash escapes nothing.
pub fn split(command: &str) -> Option<Vec<String>> {
    // No word of a command can hold a NUL, so it can stand in for a backslash.
    let backslash = if cfg!(windows) || command.contains(":\\") { "\0" } else { "\\" };
    let words = shlex::split(&command.replace('\\', backslash))?;
    (!words.is_empty()).then(|| words.iter().map(|word| word.replace(backslash, "\\")).collect())
}

/// Why a wait gave no answer.
pub enum Silence {
    Ended,
    TimedOut,
    Stopped,
}

/// A running program. Threads do its reading and writing, so that it can block neither.
#[derive(Debug)]
pub struct Process {
    child: Child,
    input: Sender<String>,
    output: Receiver<String>,
}

impl Process {
    /// `words` are not empty.
    pub fn start(words: &[String]) -> io::Result<Self> {
        let mut command = Command::new(&words[0]);
        let mut child =
            command.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take().map(BufReader::new));
        let (input, to_write) = mpsc::channel();
        let (was_read, output) = mpsc::sync_channel(64);
        let process = Self { child, input, output };
        let (mut stdin, mut stdout) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        thread::Builder::new().spawn(move || {
            to_write.iter().try_for_each(|line: String| stdin.write_all((line + "\n").as_bytes()))
        })?;
        thread::Builder::new().spawn(move || {
            let mut line = Vec::new();
            while stdout.by_ref().take(LINE_BYTES).read_until(b'\n', &mut line).is_ok_and(|n| n > 0)
                && was_read.send(String::from_utf8_lossy(&line).into_owned()).is_ok()
            {
                line.clear();
            }
        })?;
        Ok(process)
    }

    /// If the program has gone, the next wait says so.
    pub fn send(&self, line: impl Into<String>) {
        let _ = self.input.send(line.into());
    }

    /// Reads lines until `found` makes something of one.
    pub fn wait<T>(
        &self,
        patience: Duration,
        job: Option<&Job>,
        mut found: impl FnMut(&str) -> Option<T>,
    ) -> Result<T, Silence> {
        let started = Instant::now();
        while let Some(left) = patience.checked_sub(started.elapsed()) {
            if job.is_some_and(Job::is_stopped) {
                return Err(Silence::Stopped);
            }
            match self.output.recv_timeout(left.min(STOP_CHECK)).map(|line| found(line.trim())) {
                Ok(Some(answer)) => return Ok(answer),
                Err(RecvTimeoutError::Disconnected) => return Err(Silence::Ended),
                _ => {}
            }
        }
        Err(Silence::TimedOut)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // A program that heeds these closes its output at once; any other is killed.
        self.send("stop");
        self.send("quit");
        let _ = self.wait::<()>(QUIT_TIME, None, |_| None);
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
