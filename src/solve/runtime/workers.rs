//! Running tasks in parallel: stopping, timing and scratch memory.

use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

use morris_tb_core::internal::Cpu;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::scratch::Buffers;
use crate::{Error, Job, Result, parallel};

/// A kind of work in a build.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Stage {
    /// Decompressing inputs into the working layout.
    Load,
    /// Finding the best man to take in each position.
    Take,
    /// Placements and captures, which lead to solved subspaces.
    Exit,
    /// Recomputing every position of a unit with slides.
    Sweep,
    /// Following the last few changes backwards.
    Retrograde,
    /// Valuing the positions that have a swing ban, and the swings that lead to them.
    Ban,
    /// Counting values.
    Tally,
    /// Reordering, compressing and writing.
    Store,
}

impl Stage {
    const ALL: [Self; 8] = [
        Self::Load,
        Self::Take,
        Self::Exit,
        Self::Sweep,
        Self::Retrograde,
        Self::Ban,
        Self::Tally,
        Self::Store,
    ];
}

thread_local! {
    static BUFFERS: Cell<Buffers> = Cell::default();
}

pub(crate) struct Workers<'a> {
    /// Not the caller's pool: the caller waits for the build, and may hold that pool's only thread.
    pub threads: ThreadPool,
    pub cpu: Cpu,
    pub job: &'a Job,
    failed: AtomicBool,
    nanoseconds: [AtomicU64; Stage::ALL.len()],
}

impl<'a> Workers<'a> {
    /// Starts as many threads as the current rayon pool has.
    pub fn new(cpu: Cpu, job: &'a Job) -> Result<Self> {
        let count = rayon::current_num_threads();
        let threads = ThreadPoolBuilder::new().num_threads(count).build();
        let threads = threads
            .map_err(|cause| Error::TooLarge(format!("cannot start {count} threads: {cause}")))?;
        Ok(Self { threads, cpu, job, failed: false.into(), nanoseconds: Default::default() })
    }

    /// Makes all other work stop as well.
    pub fn fail(&self) {
        self.failed.store(true, Relaxed);
    }

    pub fn go_on(&self) -> Result<()> {
        if self.job.is_stopped() || self.failed.load(Relaxed) {
            Err(Error::Stopped)
        } else {
            Ok(())
        }
    }

    /// Runs a task for each item, in order.
    pub fn map<T: Send, R: Send>(
        &self,
        stage: Stage,
        items: impl IntoIterator<Item = T, IntoIter: Send + ExactSizeIterator>,
        task: impl Fn(T, &mut Buffers) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let mut items = items.into_iter();
        let timed = |item| {
            self.go_on()?;
            let started = Instant::now();
            let mut buffers = BUFFERS.take();
            let result = task(item, &mut buffers);
            self.finish(stage, started, buffers);
            result
        };
        if items.len() > 1 {
            self.threads.install(|| parallel::map(&mut items, timed))
        } else {
            parallel::map(&mut items, timed)
        }
    }

    /// Counts a task's time, and keeps its buffers for the next.
    fn finish(&self, stage: Stage, started: Instant, buffers: Buffers) {
        self.nanoseconds[stage as usize].fetch_add(started.elapsed().as_nanos() as u64, Relaxed);
        BUFFERS.set(buffers);
    }

    /// The time that threads have spent in each stage. That of bans is left out where there were none.
    pub fn times(&self) -> Vec<(Stage, Duration)> {
        let time =
            |stage: Stage| Duration::from_nanos(self.nanoseconds[stage as usize].load(Relaxed));
        let times = Stage::ALL.into_iter().map(|stage| (stage, time(stage)));
        times.filter(|&(stage, time)| stage != Stage::Ban || !time.is_zero()).collect()
    }
}
