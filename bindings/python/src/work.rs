//! Running the library's work without the GIL, with Ctrl-C and progress.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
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

/// This process's threads. A forked child has none of its parent's, so it starts its own.
fn pool() -> PyResult<&'static ThreadPool> {
    static POOL: Mutex<Option<(u32, &'static ThreadPool)>> = Mutex::new(None);
    let mut known = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, pool)) = known.filter(|&(process, _)| process == std::process::id()) {
        return Ok(pool);
    }
    let pool =
        ThreadPoolBuilder::new().build().map_err(|error| PyOSError::new_err(error.to_string()))?;
    Ok(known.insert((std::process::id(), Box::leak(Box::new(pool)))).1)
}

/// Runs `work` with a job that Ctrl-C stops. `progress` is called on this thread, which has the GIL.
pub fn run<T: Send>(
    py: Python,
    progress: Progress,
    work: impl FnOnce(&Job) -> Result<T> + Send,
) -> PyResult<T> {
    // The bits of an `f64` from 0 to 1.
    let share = Arc::new(AtomicU64::new(0));
    let followed = share.clone();
    let job = &Job::with_progress(move |now| {
        let done = now.done as f64 / now.total.max(1) as f64;
        followed.store(done.to_bits(), Relaxed);
    });
    let report = |share: f64| -> PyResult<()> {
        if let Some(call) = &progress {
            call.call1((share,))?;
        }
        Ok(())
    };
    let (sender, mut receiver) = mpsc::channel();
    let answer = pool()?.in_place_scope(|scope| {
        scope.spawn(move |_| drop(sender.send(work(job))));
        let mut interrupted = Ok(());
        loop {
            let receiver = &mut receiver;
            match py.detach(move || receiver.recv_timeout(POLL)) {
                Ok(answer) => return interrupted.and_then(|()| answer.map_err(raise)),
                // The work has panicked, and the scope passes that on.
                Err(RecvTimeoutError::Disconnected) => return Err(raise(Error::Stopped)),
                Err(RecvTimeoutError::Timeout) => {}
            }
            let done = f64::from_bits(share.load(Relaxed)).min(1.0);
            interrupted = interrupted.and_then(|()| py.check_signals()).and_then(|()| report(done));
            if interrupted.is_err() {
                job.stop();
            }
        }
    })?;
    report(1.0).map(|()| answer)
}
