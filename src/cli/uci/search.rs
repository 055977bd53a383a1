//! One `go`: the thread that searches, and its answer.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use super::errors::Refusal;
use super::go::Go;
use super::inbox::{Ahead, Inbox};
use crate::Job;
use crate::Outcome;
use crate::cli::common::say;
use crate::cli::players::LimitArgs;
use crate::engine::{Engine, Limits, Report};
use crate::game::{History, Side};
use crate::notation::Transcript;

/// The depth at which `topn` ranks the moves after the best, as Sanmill does.
const LIST_DEPTH: u8 = 2;
/// The depth of the search that stands in for one that failed.
const FALLBACK_DEPTH: u8 = 4;
/// How long a search may take once a later search is told to stop, as by a script's last `quit`.
const OVERTAKEN_TIME: Duration = Duration::from_secs(1);
/// How long a search with only a depth may take once the input has ended. Nobody can stop it
/// then, and a depth of 30 is never reached.
const ORPHAN_TIME: Duration = Duration::from_secs(5);
/// How often the commands that wait for a search are looked at.
const INBOX_CHECK: Duration = Duration::from_millis(5);

/// A search that is running, or has answered.
pub struct SearchThread {
    /// Gives the engine back, and whether the search succeeded.
    thread: JoinHandle<(Engine, Result<bool>)>,
    /// Is disconnected when the thread ends.
    running: Receiver<()>,
    job: Job,
    limits: LimitArgs,
    started: Instant,
}

impl SearchThread {
    /// `past` is the part of `transcript` that the draw rules look at.
    pub fn start(
        mut engine: Engine,
        transcript: Transcript,
        past: History,
        mut go: Go,
        strict: bool,
    ) -> Result<Self> {
        let job = Job::new();
        let limits = std::mem::take(&mut go.limits);
        let infinite = limits.given().is_none();
        let bounds = limits.over(Limits::default()).job(job.clone()).among(go.among.clone());
        let threads_job = job.clone();
        let (alive, running) = mpsc::channel();
        let thread = thread::Builder::new().spawn(move || {
            let _alive = alive;
            let report = engine.search(&past, &bounds);
            while infinite && !threads_job.is_stopped() {
                thread::park();
            }
            let lines = report.and_then(|report| {
                let mut lines = ranking(&mut engine, &transcript, &past, &go, &report)?;
                lines.push(answer(&transcript, &report));
                Ok(lines)
            });
            let answered = match lines {
                Ok(lines) => lines.into_iter().try_for_each(say).map(|()| true),
                Err(error) => recover(&error.into(), &transcript, &go, strict).map(|()| false),
            };
            (engine, answered)
        })?;
        Ok(Self { thread, running, job, limits, started: Instant::now() })
    }

    /// Waits for the answer, and ends the search early if the commands that wait call for it.
    /// Gives the engine back, and whether the search succeeded.
    pub fn finish(self, inbox: &mut Inbox) -> Result<(Engine, bool)> {
        loop {
            let is_late =
                self.patience(inbox.ahead()).is_some_and(|most| self.started.elapsed() >= most);
            if is_late || self.running.recv_timeout(INBOX_CHECK) != Err(RecvTimeoutError::Timeout) {
                break;
            }
        }
        self.job.stop();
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

/// Reports why a `go` has failed. Only a strict client takes that for an answer. Any other would
/// read `bestmove none` as the end of the game, so it gets the move of a search without tables.
pub fn recover(
    error: &anyhow::Error,
    transcript: &Transcript,
    go: &Go,
    strict: bool,
) -> Result<()> {
    Refusal::new("search_missing_bestmove", "go", error).report(strict)?;
    if strict {
        return Ok(());
    }
    let history = transcript.history();
    let limits = Limits::default().depth(FALLBACK_DEPTH).among(go.among.clone());
    say(answer(transcript, &Engine::new(history.game()).search(history, &limits)?))
}

/// The lines that `topn` asks for. The first is of the move in `best`.
fn ranking(
    engine: &mut Engine,
    transcript: &Transcript,
    past: &History,
    go: &Go,
    best: &Report,
) -> crate::Result<Vec<String>> {
    let mut lines = Vec::new();
    let mut others = go.among.clone();
    let mut report = best.clone();
    while lines.len() < go.listed
        && let Some(token) = report.best.and_then(|mv| transcript.next_part(mv))
    {
        let rank = lines.len() + 1;
        lines.push(format!(
            "info topn rank {rank} move {token} score {}",
            score(transcript, &report)
        ));
        others.retain(|&mv| transcript.next_part(mv).as_ref() != Some(&token));
        if others.is_empty() {
            break;
        }
        report = engine.search(past, &Limits::default().depth(LIST_DEPTH).among(others.clone()))?;
    }
    Ok(lines)
}

fn answer(transcript: &Transcript, report: &Report) -> String {
    let score = score(transcript, report);
    let token = report.best.and_then(|mv| transcript.next_part(mv));
    let token = token.as_deref().unwrap_or("none");
    format!("info depth {} score {score} nodes {} bestmove {token}", report.depth, report.nodes)
}

/// Scores are for White, and a man is worth 5. One beyond 48 is a win, and is given in moves.
fn score(transcript: &Transcript, report: &Report) -> String {
    let for_white = if transcript.history().position().side() == Side::White { 1 } else { -1 };
    let number = report.score.number() * for_white;
    match report.score.value().filter(|value| value.outcome() != Outcome::Draw) {
        Some(value) => match value.plies() {
            Some(plies) => format!("mate {}", number.signum() * i32::from(plies.div_ceil(2))),
            None => format!("cp {}", number.signum() * 48),
        },
        None => format!("cp {}", ((f64::from(number) / 20.0).round() as i32).clamp(-47, 47)),
    }
}
