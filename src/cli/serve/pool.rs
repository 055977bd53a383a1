//! Blocking work, so much at a time.

use std::sync::Arc;
use std::time::Duration;

use hyper::StatusCode;
use tokio::sync::Semaphore;

use super::failure::{Answer, Failure};

/// How long a request waits for its turn.
const QUEUE_TIME: Duration = Duration::from_secs(3);

pub struct Pool {
    name: &'static str,
    turns: Arc<Semaphore>,
}

impl Pool {
    pub fn new(name: &'static str, at_once: usize) -> Self {
        Self { name, turns: Arc::new(Semaphore::new(at_once)) }
    }

    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> crate::Result<T> + Send + 'static,
    ) -> Answer<T> {
        let Ok(Ok(turn)) =
            tokio::time::timeout(QUEUE_TIME, self.turns.clone().acquire_owned()).await
        else {
            let reason = format!("the server is busy with other {}; try again", self.name);
            return Err(Failure::new(StatusCode::SERVICE_UNAVAILABLE, reason));
        };
        // The work holds the turn, for it takes a moment to stop when the client has gone.
        let done = tokio::task::spawn_blocking(move || {
            let result = work();
            drop(turn);
            result
        })
        .await;
        Ok(done.map_err(|error| Failure::new(StatusCode::INTERNAL_SERVER_ERROR, error))??)
    }
}
