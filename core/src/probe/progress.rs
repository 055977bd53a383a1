//! The way to a solver, which the core does not contain.

use std::fmt::Debug;

use crate::{Job, Position, Result, Subspace, Tables, Value};

/// Works out how far each position of a subspace is from *progress*: a placement, a capture or the
/// end of the game. A player with outcomes but no distances asks one when a win is too long for
/// its own search.
pub trait ProgressSolver: Debug + Send + Sync {
    /// Solves a subspace from the outcomes that its placements and captures lead to.
    ///
    /// [`Error::Missing`](crate::Error::Missing) and [`Error::TooLarge`](crate::Error::TooLarge)
    /// say that it cannot, and [`Error::Stopped`](crate::Error::Stopped) that the job was stopped.
    fn solve(
        &self,
        tables: &Tables,
        subspace: Subspace,
        job: &Job,
    ) -> Result<Box<dyn ProgressTable>>;

    /// Whether it is sure to solve a subspace, and all that play can reach from there.
    fn can_solve(&self, tables: &Tables, subspace: Subspace) -> bool {
        let _ = (tables, subspace);
        false
    }
}

/// What a [`ProgressSolver`] found.
pub trait ProgressTable: Debug + Send + Sync {
    /// A position's outcome, with the plies to progress. `None` if it is of another subspace, or has
    /// a ban.
    fn value(&self, position: &Position) -> Option<Value>;
}
