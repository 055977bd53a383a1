//! Makes progress in a won game where there are no distances to follow, or a draw rule is in the way.
//!
//! The aim is the fewest moves that force progress: a placement, a capture or the end of the game,
//! with the win kept. That number falls with each move, so no position comes twice, and a game has
//! only so much progress in it. A short search finds most such wins. For a long one, a solver
//! works the number out for every position with these men, if the tables have been given one.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use super::proof::Prover;
use super::task::Task;
use crate::probe::{ProgressSolver, ProgressTable};
use crate::{Error, Job, Move, Outcome, Position, Result, Subspace, Value};

/// The steps of the search before the solver is called on, and where it cannot be.
const QUICK_STEPS: u64 = 100_000;
const LONG_STEPS: u64 = 20_000_000;
/// The steps in a pack without waits, where each takes a search of its own and no solver can help.
const PACK_STEPS: u64 = 100_000;
/// How often a wait for the solver looks at the limits.
const POLL: Duration = Duration::from_millis(2);

/// The solver at work on a thread of its own, which ends when this is dropped.
#[derive(Debug)]
struct Background {
    result: Receiver<Result<Box<dyn ProgressTable>>>,
    job: Job,
}

impl Drop for Background {
    fn drop(&mut self) {
        self.job.stop();
    }
}

#[derive(Debug, Default)]
enum Solving {
    #[default]
    Untried,
    Running(Background),
    Done(Box<dyn ProgressTable>),
    LacksTables,
    Impossible,
}

/// Keeps its findings from move to move, so that work on a long win adds up.
#[derive(Debug, Default)]
pub struct Converter {
    prover: Prover,
    /// The subspace that `solving` is about: the defender's.
    subspace: Option<Subspace>,
    solving: Solving,
}

impl Converter {
    pub fn forget(&mut self) {
        *self = Self::default();
    }

    /// Forgets whatever a missing table may have caused.
    pub fn retry(&mut self) {
        if self.prover.met_unknown || matches!(self.solving, Solving::LacksTables) {
            self.forget();
        }
    }

    /// The winning move that forces progress soonest, if it can be found.
    pub fn convert(&mut self, task: &Task<'_>, hits: &mut u64) -> Result<Option<Move>> {
        let game = task.oracle.tables().game();
        let position = &task.state.position();
        if let Some(&mv) =
            task.wins.iter().find(|&&mv| game.final_outcome(&position.play(mv)).is_some())
        {
            return Ok(Some(mv));
        }
        let progress = task.wins.iter().filter(|mv| mv.is_progress());
        if let Some(&mv) = progress.max_by_key(|mv| mv.men_taken()) {
            return Ok(Some(mv));
        }
        let subspace = Subspace::of(position).turned();
        if task.oracle.tables().is_packed(subspace)? {
            return self.prover.prove(task, PACK_STEPS, hits);
        }
        if self.subspace != Some(subspace) {
            self.subspace = Some(subspace);
            self.solving = Solving::Untried;
        }
        if let Solving::Untried = self.solving {
            if let Some(mv) = self.prover.prove(task, QUICK_STEPS, hits)? {
                return Ok(Some(mv));
            }
            self.solving = match task.oracle.tables().solver() {
                Some(solver) => start(task, solver, subspace)?,
                None => Solving::Impossible,
            };
        }
        while let Solving::Running(background) = &self.solving {
            match background.result.recv_timeout(POLL) {
                Ok(result) => self.solving = finished(result)?,
                Err(RecvTimeoutError::Disconnected) => self.solving = Solving::Impossible,
                Err(RecvTimeoutError::Timeout) if task.budget.half_expired() => return Ok(None),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        let Solving::Done(table) = &self.solving else {
            return self.prover.prove(task, LONG_STEPS, hits);
        };
        let plies = |position: &Position| {
            table.value(position).filter(|v| v.outcome() == Outcome::Loss).and_then(Value::plies)
        };
        let with_plies = task.wins.iter().filter_map(|&mv| Some((plies(&position.play(mv))?, mv)));
        let Some((left, mv)) = with_plies.min_by_key(|&(plies, _)| plies) else { return Ok(None) };
        // Earlier play may have left a repetition on the way. The search can go round it.
        let lies_ahead = |barred: &Position| {
            let after = game.moves(barred).into_iter().map(|mv| barred.play(mv));
            if barred.side() == position.side() {
                after.filter_map(|after| plies(&after)).any(|plies| plies < left)
            } else {
                plies(barred).is_some_and(|plies| plies <= left)
            }
        };
        if task.state.barred().any(lies_ahead) {
            return Ok(self.prover.prove(task, 10 * QUICK_STEPS, hits)?.or(Some(mv)));
        }
        Ok(Some(mv))
    }
}

/// Under a time limit the solver works in the background, over several moves if it must.
fn start(task: &Task<'_>, solver: Arc<dyn ProgressSolver>, subspace: Subspace) -> Result<Solving> {
    let tables = task.oracle.tables().clone();
    let limits = task.budget.limits;
    if limits.time.is_none() {
        return finished(solver.solve(&tables, subspace, &limits.job.clone().unwrap_or_default()));
    }
    let (sender, result) = mpsc::channel();
    let job = Job::new();
    let background = Background { result, job: job.clone() };
    let solve = move || drop(sender.send(solver.solve(&tables, subspace, &job)));
    match thread::Builder::new().spawn(solve) {
        Ok(_) => Ok(Solving::Running(background)),
        Err(_) => Ok(Solving::Impossible),
    }
}

fn finished(result: Result<Box<dyn ProgressTable>>) -> Result<Solving> {
    match result {
        Ok(table) => Ok(Solving::Done(table)),
        Err(Error::Stopped) => Ok(Solving::Untried),
        Err(Error::Missing(_)) => Ok(Solving::LacksTables),
        Err(Error::TooLarge(_)) => Ok(Solving::Impossible),
        Err(error) => Err(error),
    }
}
