//! Running the library's work without the GIL, with Ctrl-C and progress.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use morris_tb::{Error, Job, Result};
use pyo3::create_exception;
use pyo3::exceptions::{
    PyException, PyLookupError, PyMemoryError, PyOSError, PyRuntimeError, PyValueError,
};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// How often a waiting caller looks for Ctrl-C, and reports progress.
const POLL: Duration = Duration::from_millis(50);
/// The most pools of threads that wait for a later call.
const MOST_IDLE: usize = 8;

create_exception!(morris_tb, CorruptTableError, PyException, "A table's file is damaged.");
create_exception!(
    morris_tb,
    MissingTableError,
    PyLookupError,
    "The work needs a table that is not built."
);

/// A function that takes the share of the work that is done.
pub type Progress<'py> = Option<Bound<'py, PyAny>>;

pub fn raise(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::Input(_) => PyValueError::new_err(message),
        Error::Corrupt { .. } => CorruptTableError::new_err(message),
        Error::Missing(_) => MissingTableError::new_err(message),
        Error::TooLarge(_) => PyMemoryError::new_err(message),
        Error::Io { .. } => PyOSError::new_err(message),
        _ => PyRuntimeError::new_err(message),
    }
}

/// The pools that no call is using, each with the process that started it.
///
/// Every call has a pool to itself, so that none waits for another's search.
fn idle_pools() -> MutexGuard<'static, Vec<(u32, ThreadPool)>> {
    static IDLE: Mutex<Vec<(u32, ThreadPool)>> = Mutex::new(Vec::new());
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn take_pool() -> PyResult<ThreadPool> {
    while let Some((process, pool)) = idle_pools().pop() {
        if process == std::process::id() {
            return Ok(pool);
        }
        // A forked child has none of its parent's threads, so it can neither use nor end them.
        std::mem::forget(pool);
    }
    ThreadPoolBuilder::new().build().map_err(|error| PyOSError::new_err(error.to_string()))
}

fn keep_pool(pool: ThreadPool) {
    let mut idle = idle_pools();
    if idle.len() < MOST_IDLE {
        idle.push((std::process::id(), pool));
    }
}

type Errand = Box<dyn FnOnce(Python) -> PyResult<()> + Send>;

/// The thread that waits for some work. Users' functions run there, so that they see its own state,
/// and Ctrl-C reaches them.
#[derive(Clone)]
pub struct Caller(Sender<Errand>);

impl Caller {
    /// Runs `call` there. Its exception stops the work, and reaches the caller.
    pub fn call<T: Send + 'static>(
        &self,
        call: impl FnOnce(Python) -> PyResult<T> + Send + 'static,
    ) -> Result<T> {
        let (sender, receiver) = mpsc::channel();
        let errand = move |py: Python| call(py).map(|answer| drop(sender.send(answer)));
        self.0.send(Box::new(errand)).map_err(|_| Error::Stopped)?;
        receiver.recv().map_err(|_| Error::Stopped)
    }
}

/// Runs `work` with a job that Ctrl-C stops.
pub fn run<T: Send>(py: Python, work: impl FnOnce(&Job) -> Result<T> + Send) -> PyResult<T> {
    let job = Job::new();
    run_job(py, &job, || Ok(()), |_| work(&job))
}

pub fn run_with_progress<T: Send>(
    py: Python,
    progress: Progress,
    work: impl FnOnce(&Job) -> Result<T> + Send,
) -> PyResult<T> {
    // The bits of an `f64` from 0 to 1.
    let share = Arc::new(AtomicU64::new(0));
    let followed = share.clone();
    let job = Job::with_progress(move |now| {
        let done = now.done as f64 / now.total.max(1) as f64;
        followed.store(done.min(1.0).to_bits(), Relaxed);
    });
    let report = |share: f64| -> PyResult<()> {
        if let Some(call) = &progress {
            call.call1((share,))?;
        }
        Ok(())
    };
    let answer = run_job(py, &job, || report(f64::from_bits(share.load(Relaxed))), |_| work(&job))?;
    report(1.0).map(|()| answer)
}

/// Runs `work` on other threads, while this one runs its errands, and calls `poll` now and then. An
/// exception from either, or Ctrl-C, stops the job.
pub fn run_job<T: Send>(
    py: Python,
    job: &Job,
    poll: impl Fn() -> PyResult<()>,
    work: impl FnOnce(Caller) -> Result<T> + Send,
) -> PyResult<T> {
    let (sender, mut errands) = mpsc::channel::<Errand>();
    let mut answer = Err(Error::Stopped);
    let mut raised = Ok(());
    let pool = take_pool()?;
    pool.in_place_scope(|scope| {
        let answer = &mut answer;
        // The last sender goes when the work ends, or panics.
        scope.spawn(move |_| *answer = work(Caller(sender.clone())));
        loop {
            let errands = &mut errands;
            let errand = match py.detach(move || errands.recv_timeout(POLL)) {
                Err(RecvTimeoutError::Disconnected) => break,
                received => received.ok(),
            };
            if raised.is_ok() {
                raised = py.check_signals().and_then(|()| match errand {
                    Some(errand) => errand(py),
                    None => poll(),
                });
            }
            if raised.is_err() {
                job.stop();
            }
        }
    });
    keep_pool(pool);
    raised?;
    answer.map_err(raise)
}
