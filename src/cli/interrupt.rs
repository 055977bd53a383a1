//! Ctrl-C, SIGTERM and a closed terminal, for commands that end their work in good order.

use std::time::{Duration, Instant};

use anyhow::Result;

use crate::Job;

/// Signals as close together as this count as one, since `timeout` and the like send two.
const ECHO: Duration = Duration::from_millis(300);

/// A job that the first signal stops. A later signal ends the program at once.
pub fn interruptible_job() -> Result<Job> {
    let job = Job::new();
    stop_on_interrupt(&job)?;
    Ok(job)
}

/// Lets the first signal stop a job. A later signal ends the program at once.
pub fn stop_on_interrupt(job: &Job) -> Result<()> {
    let job = job.clone();
    let mut first = None;
    on_interrupt(move || {
        job.stop();
        if first.get_or_insert_with(Instant::now).elapsed() > ECHO {
            std::process::exit(130);
        }
    })
}

/// Calls `handler` at each signal, on a thread of its own. A run can have one handler.
pub fn on_interrupt(handler: impl FnMut() + Send + 'static) -> Result<()> {
    #[cfg(unix)]
    let under_nohup = ignore(libc::SIGHUP);
    ctrlc::set_handler(handler)?;
    #[cfg(unix)]
    if under_nohup {
        ignore(libc::SIGHUP);
    }
    Ok(())
}

/// Makes Ctrl-C do nothing. Other signals still end the program.
pub fn ignore_ctrl_c() {
    #[cfg(unix)]
    ignore(libc::SIGINT);
}

/// Makes a write past `ulimit -f` fail as one to a full disk does, and not end the program.
pub fn survive_file_size_limit() {
    #[cfg(unix)]
    ignore(libc::SIGXFSZ);
}

/// Ignores a signal, and tells whether it was ignored already.
#[cfg(unix)]
#[allow(unsafe_code)]
fn ignore(signal: libc::c_int) -> bool {
    // SAFETY: ignoring a signal installs no handler.
    unsafe { libc::signal(signal, libc::SIG_IGN) == libc::SIG_IGN }
}
