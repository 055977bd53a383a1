//! Stopping long work at a chosen point.

use std::sync::{Arc, OnceLock};

use morris_tb::{Job, Progress};

/// A job that stops itself once its progress passes a test.
pub fn job_until(is_due: impl Fn(&Progress) -> bool + Send + Sync + 'static) -> Job {
    let own: Arc<OnceLock<Job>> = Arc::default();
    let shared = own.clone();
    let job = Job::with_progress(move |now| {
        if is_due(now) {
            shared.wait().stop();
        }
    });
    own.get_or_init(|| job).clone()
}
