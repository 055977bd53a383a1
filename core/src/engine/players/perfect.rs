//! The perfect player.

use std::sync::Arc;

use rand::seq::SliceRandom;

use super::traps::Trapper;
use super::{Choice, Player, no_move};
use crate::engine::exact::Adviser;
use crate::engine::limits::Budget;
use crate::engine::random::{Generator, generator};
use crate::engine::{Engine, Limits, Score};
use crate::game::History;
use crate::probe::{Detail, Resolver};
use crate::{Error, Job, Move, Outcome, Result, Subspace, Tables};

/// The search among winning moves where outcomes alone do not show which makes progress.
const PROGRESS_NODES: u64 = 500_000;

/// Never gives up value. Among equal moves it picks the one where a fallible opponent most
/// probably errs, and varies its games by seed.
///
/// To finish a won game it needs more than outcomes: see [`Perfect::always_converts`].
#[derive(Debug)]
pub struct Perfect {
    tables: Arc<Tables>,
    adviser: Adviser,
    trapper: Option<Trapper>,
    limits: Limits,
    rng: Generator,
}

impl Perfect {
    /// A player from these tables, whose choices among equal moves follow from `seed`.
    pub fn new(tables: Arc<Tables>, seed: u64) -> Self {
        let mut adviser = Adviser::new(tables.game());
        adviser.set_tables(tables.clone());
        let limits = Limits::default();
        Self { tables, adviser, trapper: None, limits, rng: generator(seed, 0) }.with_traps(true)
    }

    /// Without traps, it picks among equal moves at random.
    #[must_use]
    pub fn with_traps(self, traps: bool) -> Self {
        Self { trapper: traps.then(|| Trapper::new(self.tables.clone())), ..self }
    }

    /// Bounds the time of each move, or lets a job end it. By default nothing does.
    ///
    /// Its move then still keeps the value, but may set no trap. From outcomes alone, it may also
    /// bring a win no nearer.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Changes its [limits](Perfect::with_limits) between moves.
    pub fn set_limits(&mut self, limits: Limits) {
        self.limits = limits;
    }

    /// Whether it is sure to finish every win that can come of a game's current position. If not, it
    /// still never loses a game that it can hold, and front ends call it *safe* and not *perfect*.
    ///
    /// It is sure with distances, or with a pack that has waits. With outcomes alone it needs a
    /// solver, and all the time that this takes. Under a move limit it needs that limit's tables, or
    /// their pack. Where nothing covers the position it makes no move at all, and this is true.
    pub fn always_converts(&self, history: &History) -> Result<bool> {
        let tables = &*self.tables;
        let subspace = Subspace::of(&history.position());
        if Resolver::of_game(tables, history)?.has_packed_wait(&history.position())? {
            return Ok(true);
        }
        let limited = tables.limited(history.game().rules());
        Ok(match (tables.detail(subspace)?, limited) {
            (None, _) | (Some(Detail::Distances), None) => true,
            (Some(_), Some(limited)) => limited.files().detail(subspace)?.is_some(),
            (Some(Detail::Outcomes), None) => {
                self.limits.time.is_none()
                    && !tables.is_packed(subspace)?
                    && tables.solver().is_some_and(|solver| solver.can_solve(tables, subspace))
            }
        })
    }

    /// Its move. Where the tables do not show which moves keep the value, [`Error::Missing`].
    pub fn best_move(&mut self, history: &History) -> Result<Move> {
        let game = history.game();
        let position = history.position();
        if !self.adviser.suits(game) {
            return Err(Error::input("the game and the tables differ in their rules"));
        }
        if history.ending().is_some() {
            return Err(no_move());
        }
        let budget = Budget::start(&self.limits);
        let mut advice = self.adviser.advise(history, budget)?;
        let Some(Score::Exact(value) | Score::Forced(value) | Score::Unlimited(value)) =
            advice.score
        else {
            let after = advice.moves.iter().map(|&mv| position.play(mv));
            return Err(self.tables.missing("the perfect player", after));
        };
        let outcome = value.outcome();
        advice.moves.shuffle(&mut self.rng);
        if matches!(advice.score, Some(Score::Exact(_) | Score::Forced(_)))
            && outcome == Outcome::Win
            && self.limits.among.is_none()
            && Resolver::of_game(&self.tables, history)?
                .may_stall(&history.state(), advice.moves[0])?
        {
            let lack = "the perfect player needs a file that the pack lacks; `morris verify --quick` names it";
            return Err(Error::Missing(lack.to_owned()));
        }
        match (outcome, &mut self.trapper) {
            _ if advice.moves.len() == 1 => Ok(advice.moves[0]),
            (Outcome::Win, _) if !advice.is_settled => {
                let limits = budget.rest().nodes(PROGRESS_NODES).among(advice.moves);
                Engine::new(game).search(history, &limits)?.best.ok_or_else(no_move)
            }
            (Outcome::Win, _) | (_, None) => Ok(advice.moves[0]),
            (_, Some(trapper)) => {
                trapper.choose(history, &advice.moves, outcome, budget, &mut self.rng)
            }
        }
    }
}

impl Player for Perfect {
    fn start_game(&mut self, seed: u64) -> Result<()> {
        self.rng = generator(seed, 0);
        self.adviser.forget();
        self.trapper.as_mut().map_or(Ok(()), Trapper::forget)
    }

    fn set_job(&mut self, job: Job) {
        self.limits.job.get_or_insert(job);
    }

    fn choose(&mut self, history: &History) -> Result<Choice> {
        self.best_move(history).map(Choice::Move)
    }
}
