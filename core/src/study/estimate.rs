//! The engine's opinion of the moves that no table covers.

use std::time::Duration;

use super::reason::{Explanation, Slip};
use super::{Reason, ReviewedPly};
use crate::Result;
use crate::engine::{Engine, Limits, Report};
use crate::game::{History, Move};

/// The positions that the engine visits for each move. A count gives the same verdicts on any machine.
const NODES: u64 = 60_000;
/// A lead of so many hundredths of a man is worth three quarters of a win.
const LEAD: f64 = 200.0;
/// A move is a mistake if its prospects fall by so much, where a win is 1 and a loss is -1.
/// In a level game, that is a man.
const FALL: f64 = 0.45;

/// What the engine makes of a move. Scores are those of [`Score::number`](crate::engine::Score::number),
/// for the side that moved.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Estimate {
    /// The score of the position.
    pub before: i32,
    /// The score of the move.
    pub after: i32,
    /// If the move seems a mistake, why.
    pub reason: Option<Reason>,
    /// For such a move, the play that the engine prefers.
    pub better: Vec<Move>,
    /// For such a move, the play that the engine expects after it.
    pub refutation: Vec<Move>,
}

/// Has the engine judge the moves that no table covers, until its time is used up.
///
/// ```
/// use std::time::Duration;
/// use morris_tb_core::{Game, Tables, study};
///
/// let game = Game::standard();
/// let records = game.parse_records("1. d6 a1 2. d5 g1")?;
/// let mut plies = study::review(&Tables::embedded(&game), records[0].history())?;
/// study::Estimator::new(Duration::from_secs(60)).judge(records[0].history(), &mut plies)?;
/// assert!(!plies[3].is_mistake());
/// assert!(plies[3].estimate.as_ref().is_some_and(|estimate| estimate.reason.is_some()));
/// # Ok::<(), morris_tb_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Estimator {
    limits: Limits,
    time_left: Duration,
}

impl Estimator {
    /// The time is for all the games that it will judge.
    pub fn new(time: Duration) -> Self {
        Self { limits: Limits::default(), time_left: time }
    }

    /// Its searches take the job and the timer of these limits.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Fills in [`ReviewedPly::estimate`] in the review of a game, from its first move on.
    pub fn judge(&mut self, history: &History, plies: &mut [ReviewedPly]) -> Result<()> {
        let game = history.game();
        let mut engine = Engine::new(game);
        let mut so_far =
            History::new(game, history.positions()[0]).with_clock(history.first_clock());
        for ply in plies {
            if self.time_left.is_zero() {
                break;
            }
            let is_covered = ply.judged().is_some() || !ply.unlimited.contains(&None);
            if !is_covered && so_far.ending().is_none() {
                ply.estimate = Some(self.estimate(&mut engine, &so_far, ply.mv)?);
            }
            so_far.play(ply.mv)?;
        }
        Ok(())
    }

    fn estimate(&mut self, engine: &mut Engine, history: &History, mv: Move) -> Result<Estimate> {
        let best = self.search(engine, history, self.limits.clone().nodes(NODES))?;
        let before = best.score.number();
        let mut estimate = Estimate {
            before,
            after: before,
            reason: None,
            better: Vec::new(),
            refutation: Vec::new(),
        };
        if best.best == Some(mv) {
            return Ok(estimate);
        }
        // Scores swing from one depth to the next, so both searches end at the same ply.
        let limits = self.limits.clone().depth(best.depth.saturating_sub(1)).nodes(4 * NODES);
        let mut after = history.clone();
        after.play(mv)?;
        let answer = self.search(engine, &after, limits)?;
        estimate.after = before.min(-answer.score.number());
        if prospects(before) - prospects(estimate.after) >= FALL {
            let state = history.state();
            let Explanation { refutation, reason } =
                Slip::new(&state, mv, best.best, answer.pv).by_its_moves("answers");
            estimate = Estimate { reason: Some(reason), better: best.pv, refutation, ..estimate };
        }
        Ok(estimate)
    }

    fn search(&mut self, engine: &mut Engine, history: &History, limits: Limits) -> Result<Report> {
        let report = engine.search(history, &limits)?;
        self.time_left = self.time_left.saturating_sub(report.elapsed);
        // A search that is stopped gives what it has, and that is no ground for a verdict.
        limits.stopped_by().map_or(Ok(()), |job| job.go_on())?;
        Ok(report)
    }
}

/// From -1 to 1. A man more matters little to a side that is far ahead or behind.
fn prospects(score: i32) -> f64 {
    (f64::from(score) / LEAD).tanh()
}
