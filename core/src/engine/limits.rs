//! When a search ends.

use std::time::Duration;

use crate::job::Timer;
use crate::{Job, Move};

/// Without a timer, a search is taken to visit this many positions a second.
const NODES_A_SECOND: f64 = 2e6;

#[cfg(feature = "clock")]
const SYSTEM_TIMER: Option<Timer> = Some(|| {
    static FIRST_CALL: std::sync::OnceLock<std::time::Instant> = std::sync::OnceLock::new();
    FIRST_CALL.get_or_init(std::time::Instant::now).elapsed()
});
#[cfg(not(feature = "clock"))]
const SYSTEM_TIMER: Option<Timer> = None;

/// Bounds on a search, which ends at the first that it reaches. The default has none.
///
/// The first ply is always searched, so that there is a move to give.
#[derive(Clone, Debug, Default)]
pub struct Limits {
    pub(super) depth: Option<u8>,
    pub(super) nodes: Option<u64>,
    pub(super) time: Option<Duration>,
    pub(super) among: Option<Vec<Move>>,
    pub(super) job: Option<Job>,
    timer: Option<Timer>,
}

impl Limits {
    /// The greatest depth of a search.
    pub const MAX_DEPTH: u8 = 100;

    /// At most this many plies, before captures are played out.
    #[must_use]
    pub fn depth(self, plies: u8) -> Self {
        Self { depth: Some(plies.clamp(1, Self::MAX_DEPTH)), ..self }
    }

    /// At most this many positions.
    #[must_use]
    pub fn nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// At most this long.
    #[must_use]
    pub fn time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// Until this job is stopped. The search then gives its best move so far.
    #[must_use]
    pub fn job(self, job: Job) -> Self {
        Self { job: Some(job), ..self }
    }

    /// Chooses only among these moves.
    #[must_use]
    pub fn among(self, moves: Vec<Move>) -> Self {
        Self { among: Some(moves), ..self }
    }

    /// Measures time by this function, which gives the time since any fixed moment.
    ///
    /// Without it and the feature `clock`, a second counts as two million positions.
    #[must_use]
    pub fn timer(self, now: fn() -> Duration) -> Self {
        Self { timer: Some(now), ..self }
    }

    /// The bound that [`Limits::depth`] set, if any.
    pub fn max_depth(&self) -> Option<u8> {
        self.depth
    }

    /// The bound that [`Limits::nodes`] set, if any.
    pub fn max_nodes(&self) -> Option<u64> {
        self.nodes
    }

    /// The bound that [`Limits::time`] set, if any.
    pub fn max_time(&self) -> Option<Duration> {
        self.time
    }

    /// The job that [`Limits::job`] set, if any.
    pub fn stopped_by(&self) -> Option<&Job> {
        self.job.as_ref()
    }
}

/// The limits of a search that has begun.
#[derive(Clone, Copy)]
pub struct Budget<'a> {
    pub limits: &'a Limits,
    /// The most positions to visit.
    pub nodes: Option<u64>,
    /// With its reading at the start.
    timer: Option<(Timer, Duration)>,
}

impl<'a> Budget<'a> {
    pub fn start(limits: &'a Limits) -> Self {
        let timer = limits.timer.or(SYSTEM_TIMER).map(|now| (now, now()));
        let for_time = match (limits.time, timer) {
            (Some(time), None) => Some((time.as_secs_f64() * NODES_A_SECOND) as u64),
            _ => None,
        };
        Self { limits, nodes: limits.nodes.into_iter().chain(for_time).min(), timer }
    }

    pub fn elapsed(&self) -> Duration {
        self.timer.map_or(Duration::ZERO, |(now, start)| now().saturating_sub(start))
    }

    /// Whether the time is up, or the search was told to stop.
    pub fn expired(&self) -> bool {
        self.limits.job.as_ref().is_some_and(Job::is_stopped)
            || self.limits.time.is_some_and(|time| self.elapsed() >= time)
    }

    /// The same, but for half of the time.
    pub fn half_expired(&self) -> bool {
        self.expired() || self.limits.time.is_some_and(|time| self.elapsed() >= time / 2)
    }

    /// A job that stops when this has [expired](Self::expired).
    #[cfg(feature = "api")]
    pub fn job(&self) -> Job {
        self.job_for(self.limits.time)
    }

    /// A job that stops when this has [half expired](Self::half_expired).
    pub fn job_for_half(&self) -> Job {
        self.job_for(self.limits.time.map(|time| time / 2))
    }

    fn job_for(&self, time: Option<Duration>) -> Job {
        let deadline =
            self.timer.zip(time).map(|((now, start), time)| (now, start.saturating_add(time)));
        self.limits.job.clone().unwrap_or_default().part_until(deadline)
    }

    /// These limits for a further search, which has only the time that is left.
    pub fn rest(&self) -> Limits {
        let time = self.limits.time.map(|time| time.saturating_sub(self.elapsed()));
        Limits { time, ..self.limits.clone() }
    }
}
