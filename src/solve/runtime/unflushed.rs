//! Subspaces that are solved, but whose files are still on their way to the disk.
//!
//! The units that follow them start at once, since their inputs are mostly still in memory. Only
//! one that needs such a file waits for it.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::workers::Workers;
use crate::Result;
use crate::game::Subspace;

const POLL: Duration = Duration::from_millis(1);

/// Each has the number that all its distances are below.
#[derive(Default)]
pub(crate) struct Unflushed(Mutex<HashMap<Subspace, usize>>);

impl Unflushed {
    fn all(&self) -> MutexGuard<'_, HashMap<Subspace, usize>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn begin(&self, subspace: Subspace, distances_below: usize) {
        self.all().insert(subspace, distances_below);
    }

    pub fn end(&self, subspace: Subspace) {
        self.all().remove(&subspace);
    }

    /// `None` unless the subspace's files are on their way.
    pub fn distances_below(&self, subspace: Subspace) -> Option<usize> {
        self.all().get(&subspace).copied()
    }

    /// Waits until the files are in place, or the build stops.
    pub fn wait(&self, subspace: Subspace, workers: &Workers) -> Result<()> {
        while self.distances_below(subspace).is_some() {
            workers.go_on()?;
            std::thread::sleep(POLL);
        }
        Ok(())
    }
}
