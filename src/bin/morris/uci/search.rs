//! One `go`: its limits, the thread that searches, and its answer.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use morris_tb::Outcome;
use morris_tb::engine::{Engine, Limits, Report};
use morris_tb::game::{History, Side};
use morris_tb::notation::Transcript;
use serde_json::json;

use super::inbox::{Ahead, Inbox};
use super::options::Options;
use crate::common::{bad_input, say};
use crate::players::{LimitArgs, parse};

/// On a clock, a move takes this fraction of the time left, and the increment.
const MOVES_TO_GO: u64 = 25;
/// How long a search may take once a later search is told to stop, as by a script's last `quit`.
const OVERTAKEN_TIME: Duration = Duration::from_secs(1);
/// How long a search with only a depth may take once the input has ended. Nobody can stop it
/// then, and a depth of 30 is never reached.
const ORPHAN_TIME: Duration = Duration::from_secs(5);
/// How often the commands that wait for a search are looked at.
const INBOX_CHECK: Duration = Duration::from_millis(5);

/// The limits that a `go` and the options give. With none at all it is infinite.
pub fn limits(words: &[&str], side: Side, options: &Options) -> Result<LimitArgs> {
    let side = if side == Side::White { "w" } else { "b" };
    let mut limits = LimitArgs::default();
    let mut clock = None;
    let mut increment = 0;
    let mut words = words.iter().map(|word| word.to_ascii_lowercase());
    while let Some(word) = words.next() {
        let mut number = || {
            let text = words.next().unwrap_or_default();
            parse(&word, &text, "a whole number").map(|number: i64| number.max(0) as u64)
        };
        match (&*word, word.strip_prefix(side)) {
            ("infinite", _) => return Ok(LimitArgs::default()),
            // A depth of 0 leaves the choice to the engine.
            ("depth", _) => {
                limits.depth = Some(number()?.min(u8::MAX.into()) as u8).filter(|&depth| depth > 0);
            }
            ("nodes", _) => limits.nodes = Some(number()?),
            ("movetime", _) => limits.time_ms = Some(number()?),
            (_, Some("time")) => clock = Some(number()?),
            (_, Some("inc")) => increment = number()?,
            ("wtime" | "btime" | "winc" | "binc" | "movestogo", _) => _ = number()?,
            _ => return Err(bad_input(format!("go has no limit called {word:?}"))),
        }
    }
    let share = clock.map(|clock| (clock / MOVES_TO_GO + increment).min(clock / 2));
    let set = options.move_time_ms.filter(|&time| time > 0);
    limits.time_ms = limits.time_ms.or(share).or(set);
    limits.depth = limits.depth.or(options.skill_depth());
    if limits.given().is_none() {
        limits.time_ms = Some(1000);
    }
    Ok(limits)
}

/// A search that is running, or has answered.
pub struct Search {
    /// Gives the engine back, and whether it answered with a move.
    thread: JoinHandle<(Engine, Result<bool>)>,
    /// Is disconnected when the thread ends.
    running: Receiver<()>,
    stop: Arc<AtomicBool>,
    limits: LimitArgs,
    started: Instant,
}

impl Search {
    /// `past` is the part of `transcript` that the draw rules look at.
    pub fn start(
        mut engine: Engine,
        transcript: Transcript,
        past: History,
        limits: LimitArgs,
        strict: bool,
    ) -> Result<Self> {
        let stop = Arc::new(AtomicBool::new(false));
        let infinite = limits.given().is_none();
        let bounds = limits.over(Limits::default()).stop(stop.clone()).among(transcript.choices());
        let stopped = stop.clone();
        let (alive, running) = mpsc::channel();
        let thread = thread::Builder::new().spawn(move || {
            let _alive = alive;
            let report = engine.search(&past, &bounds);
            while infinite && !stopped.load(Ordering::Relaxed) {
                thread::park();
            }
            let answered = match report {
                Ok(report) => say(answer(&transcript, &report)).map(|()| true),
                Err(error) => complain(&error.to_string(), true, strict).map(|()| false),
            };
            (engine, answered)
        })?;
        Ok(Self { thread, running, stop, limits, started: Instant::now() })
    }

    /// Waits for the answer, and ends the search early if the commands that wait call for it.
    /// Gives the engine back, and whether it answered with a move.
    pub fn finish(self, inbox: &mut Inbox) -> Result<(Engine, bool)> {
        while self.patience(inbox.ahead()).is_none_or(|most| self.started.elapsed() < most)
            && self.running.recv_timeout(INBOX_CHECK) == Err(RecvTimeoutError::Timeout)
        {}
        self.stop.store(true, Ordering::Relaxed);
        self.thread.thread().unpark();
        let (engine, answered) = self.thread.join().map_err(|_| anyhow!("the search crashed"))?;
        Ok((engine, answered?))
    }

    /// How long the search may take in all; `None` leaves it to its limits.
    fn patience(&self, ahead: Ahead) -> Option<Duration> {
        let LimitArgs { depth, nodes, time_ms } = self.limits;
        match (ahead, depth, nodes.or(time_ms)) {
            (Ahead::Halt, ..) | (_, None, None) => Some(Duration::ZERO),
            (Ahead::LaterHalt, ..) => Some(OVERTAKEN_TIME),
            (Ahead::End, _, None) => Some(ORPHAN_TIME),
            _ => None,
        }
    }
}

/// Reports an error. One that stands in for a move also ends the wait for that move.
pub fn complain(message: &str, for_move: bool, strict: bool) -> Result<()> {
    if for_move && strict {
        return say(format!("info string sanmill_error {}", json!({ "message": message })));
    }
    say(format!("info string error: {}", message.replace(char::is_control, " ")))?;
    if for_move { say("info depth 0 score cp 0 nodes 0 bestmove none") } else { Ok(()) }
}

/// Scores are for White, and a man is worth 5. One beyond 48 is a win, and is given in moves.
fn answer(transcript: &Transcript, report: &Report) -> String {
    let for_white = if transcript.history().position().side() == Side::White { 1 } else { -1 };
    let number = report.score.number() * for_white;
    let score = match report.score.value().filter(|value| value.outcome() != Outcome::Draw) {
        Some(value) => match value.plies() {
            Some(plies) => format!("mate {}", number.signum() * i32::from(plies.div_ceil(2))),
            None => format!("cp {}", number.signum() * 48),
        },
        None => format!("cp {}", ((f64::from(number) / 20.0).round() as i32).clamp(-47, 47)),
    };
    let token = report.best.and_then(|mv| transcript.next_part(mv));
    let token = token.as_deref().unwrap_or("none");
    format!("info depth {} score {score} nodes {} bestmove {token}", report.depth, report.nodes)
}
