//! Stopping long work, and following its progress.

use std::fmt;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::{Error, Result};

/// The time since some fixed moment.
pub(crate) type Timer = fn() -> Duration;

/// The caller's hold on long work: any thread can stop it, and a function can follow its progress.
///
/// Clones are the same job. Work that is stopped ends with [`Error::Stopped`].
///
/// ```
/// use morris_tb_core::Job;
///
/// let job = Job::with_progress(|progress| println!("{} of {}", progress.done, progress.total));
/// job.begin(10, "games");
/// job.advance(1);
/// job.clone().stop();
/// assert!(job.go_on().is_err());
/// ```
#[derive(Clone, Default)]
pub struct Job {
    switch: Arc<Switch>,
    meter: Option<Arc<Meter>>,
}

/// How far one stage of a [`Job`] has come.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The stage's number, from 1. A build under a move limit has two, for example.
    pub stage: usize,
    /// The units that are done.
    pub done: u64,
    /// All the stage's units, or 0 if their number is unknown.
    pub total: u64,
    /// What is counted, in the plural: "positions", "games" or "bytes".
    pub unit: &'static str,
    /// What is being worked on, such as a subspace. It may be empty.
    pub item: String,
}

#[derive(Default)]
struct Switch {
    is_stopped: AtomicBool,
    /// The timer's reading at which the job stops by itself.
    deadline: Option<(Timer, Duration)>,
    /// The switch of the job that this is a part of.
    whole: Option<Arc<Switch>>,
}

struct Meter {
    progress: Mutex<Progress>,
    report: Box<dyn Fn(&Progress) + Send + Sync>,
}

impl Job {
    /// A job whose progress nobody follows.
    pub fn new() -> Self {
        Self::default()
    }

    /// A job that calls `report` whenever its progress changes: from any thread, but from one at a time.
    pub fn with_progress(report: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        let meter = Meter { progress: Mutex::default(), report: Box::new(report) };
        Self { switch: Arc::default(), meter: Some(Arc::new(meter)) }
    }

    /// A part of this job. It stops when this does, can be stopped alone, and reports no progress.
    #[must_use]
    pub fn part(&self) -> Self {
        self.part_until(None)
    }

    pub(crate) fn part_until(&self, deadline: Option<(Timer, Duration)>) -> Self {
        let switch = Switch { deadline, whole: Some(self.switch.clone()), ..Switch::default() };
        Self { switch: Arc::new(switch), meter: None }
    }

    /// Tells the work to end soon.
    pub fn stop(&self) {
        self.switch.is_stopped.store(true, Relaxed);
    }

    /// Whether the work has been told to end.
    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.switch.is_off()
    }

    /// For the work: fails with [`Error::Stopped`] if it is to end.
    #[inline]
    pub fn go_on(&self) -> Result<()> {
        if self.is_stopped() { Err(Error::Stopped) } else { Ok(()) }
    }

    /// For the work: begins a stage of `total` units, or of an unknown number if that is 0.
    pub fn begin(&self, total: u64, unit: &'static str) {
        self.change(|progress| {
            *progress = Progress { stage: progress.stage + 1, total, unit, ..Progress::default() };
        });
    }

    /// For the work: so many more units are done.
    pub fn advance(&self, units: u64) {
        self.change(|progress| progress.done += units);
    }

    /// For the work: names what it has begun on.
    pub fn working_on(&self, item: impl fmt::Display) {
        self.change(|progress| progress.item = item.to_string());
    }

    fn change(&self, change: impl FnOnce(&mut Progress)) {
        if let Some(meter) = &self.meter {
            let mut progress = meter.lock();
            change(&mut progress);
            (meter.report)(&progress);
        }
    }
}

impl Switch {
    fn is_off(&self) -> bool {
        self.is_stopped.load(Relaxed)
            || self.deadline.is_some_and(|(now, deadline)| now() >= deadline)
            || self.whole.as_ref().is_some_and(|whole| whole.is_off())
    }
}

impl Meter {
    fn lock(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Job").field("is_stopped", &self.is_stopped()).finish_non_exhaustive()
    }
}
