//! The engine: its settings, and what it does at the root.

use std::sync::Arc;
use std::time::Duration;

use rand::RngExt;

use super::deepen::{self, Candidate};
use super::negamax::Shared;
use super::scale::ESTIMATE;
use super::transpositions::Transpositions;
use crate::cpu::Cpu;
use crate::engine::eval::Evaluator;
use crate::engine::exact::{Advice, Adviser};
use crate::engine::limits::Budget;
use crate::engine::players::no_move;
use crate::engine::random::{Generator, generator};
use crate::engine::{Choice, Experience, Level, Limits, Player, Report, Score, TableUse, Weights};
use crate::game::{History, Side};
use crate::{Error, Game, Job, Move, Outcome, Position, Result, Tables, Value};

/// The plies of the tables' best line that a report gives.
const LINE_PLIES: usize = 12;

/// A searching player: strong with no tables, stronger with some, and perfect with all.
///
/// On one thread, and with no limit on time, the same calls always give the same results.
///
/// ```
/// use morris_tb_core::engine::{Engine, Limits, Score};
/// use morris_tb_core::game::History;
/// use morris_tb_core::{Game, Value};
///
/// let game = Game::standard();
/// let position = game.parse_position("WW./B../.B./.....W/.../..B/... w 0 0")?;
/// let report = Engine::new(&game).search(&History::new(&game, position), &Limits::default().depth(4))?;
/// assert_eq!(report.score, Score::Forced(Value::win(1)));
/// # Ok::<(), morris_tb_core::Error>(())
/// ```
#[derive(Debug)]
pub struct Engine {
    game: Game,
    evaluator: Evaluator,
    transpositions: Transpositions,
    hash_bytes: usize,
    adviser: Adviser,
    experience: Option<Arc<Experience>>,
    experience_weight: f64,
    selective: bool,
    threads: usize,
    limits: Limits,
    noise: i32,
    rng: Generator,
}

impl Engine {
    /// An engine with the default weights, one thread, and no tables or experience.
    pub fn new(game: &Game) -> Self {
        let weights = Weights::default();
        Self {
            game: game.clone(),
            evaluator: Evaluator::new(game, &weights),
            transpositions: Transpositions::default(),
            hash_bytes: 64 << 20,
            adviser: Adviser::new(game),
            experience: None,
            experience_weight: weights.experience,
            selective: true,
            threads: 1,
            limits: Limits::default().time(Duration::from_secs(1)),
            noise: 0,
            rng: generator(0, 0),
        }
    }

    /// Takes exact values from these tables, however few they are.
    #[must_use]
    pub fn with_tables(mut self, tables: Arc<Tables>) -> Self {
        self.adviser.set_tables(tables);
        self.without_findings()
    }

    /// Reads only part of its tables.
    #[must_use]
    pub fn with_table_use(mut self, usage: TableUse) -> Self {
        self.adviser.set_use(usage);
        self.without_findings()
    }

    /// Evaluates with these weights.
    #[must_use]
    pub fn with_weights(self, weights: &Weights) -> Self {
        let evaluator = Evaluator::new(&self.game, weights);
        Self { evaluator, experience_weight: weights.experience, ..self }.without_findings()
    }

    /// Heeds this experience, and as a [`Player`] adds to it. Saving it is left to the caller.
    #[must_use]
    pub fn with_experience(self, experience: Arc<Experience>) -> Self {
        Self { experience: Some(experience), ..self }
    }

    /// Searches on this many threads, given the feature `threads`.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: threads.max(1), ..self }
    }

    /// Bounds the transposition table, by default to 64 MiB. Short searches use less.
    #[must_use]
    pub fn with_hash_bytes(self, bytes: usize) -> Self {
        Self { hash_bytes: bytes, ..self }.without_findings()
    }

    /// Turns selective pruning on or off. Without it, a score is that of plain minimax.
    #[must_use]
    pub fn with_pruning(self, selective: bool) -> Self {
        Self { selective, ..self }.without_findings()
    }

    /// The limits of its moves as a [`Player`], by default one second.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Adds to each move's estimate a random error of up to so many hundredths of a man.
    #[must_use]
    pub fn with_noise(self, hundredths: u16) -> Self {
        Self { noise: hundredths.into(), ..self }
    }

    /// Takes a level's limits, noise and use of tables.
    #[must_use]
    pub fn with_level(self, level: Level) -> Self {
        let usage = if level.number() == Level::MAX { TableUse::All } else { TableUse::None };
        Self { noise: level.noise(), ..self }.with_limits(level.limits()).with_table_use(usage)
    }

    /// Seeds the noise.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { rng: generator(seed, 0), ..self }
    }

    /// Drops what was found under other settings.
    fn without_findings(self) -> Self {
        Self { transpositions: Transpositions::default(), ..self }
    }

    /// The evaluation of a position as it stands, in hundredths of a man for the side to move.
    pub fn evaluate(&self, position: &Position) -> i32 {
        self.evaluator.assess(position).score
    }

    /// Chooses a move in a game's current position. A table that cannot be read is an error.
    pub fn search(&mut self, history: &History, limits: &Limits) -> Result<Report> {
        self.search_with(history, limits, |_| {})
    }

    /// Like [`Engine::search`], and calls `progress` after each depth.
    pub fn search_with(
        &mut self,
        history: &History,
        limits: &Limits,
        mut progress: impl FnMut(&Report),
    ) -> Result<Report> {
        let mut report = self.think(history, limits, &mut progress)?;
        if let (Score::Exact(value), Some(best)) = (report.score, report.best)
            && value.plies().is_some()
        {
            report.pv = self.adviser.line(history, best, LINE_PLIES)?;
        }
        Ok(report)
    }

    fn think(
        &mut self,
        history: &History,
        limits: &Limits,
        progress: &mut dyn FnMut(&Report),
    ) -> Result<Report> {
        let budget = Budget::start(limits);
        let position = history.position();
        if history.game().rules() != self.game.rules() || !self.adviser.suits(history.game()) {
            return Err(Error::input("the game, the engine and the tables differ in their rules"));
        }
        if let Some(ending) = history.ending() {
            let outcome = ending.winner().map_or(Outcome::Draw, |_| Outcome::Loss);
            return Ok(Report::of(None, Score::Exact(Value::ended(outcome))));
        }
        let advice = self.adviser.advise(history, budget)?;
        let finish = |report: Report| Report {
            score: advice.score(report.score),
            unlimited: advice.unlimited,
            table_hits: report.table_hits + advice.hits,
            elapsed: budget.elapsed(),
            ..report
        };
        let candidates = self.candidates(&position, &advice);
        if advice.score.is_some() && (advice.is_settled || candidates.len() == 1) {
            let best = candidates.iter().min_by_key(|candidate| -candidate.bonus).map(|c| c.mv);
            return Ok(finish(Report {
                nodes: advice.hits,
                ..Report::of(best, Score::Estimate(0))
            }));
        }
        self.transpositions.prepare(self.hash_bytes.min(useful_bytes(limits)))?;
        let mut shared = self.shared(budget)?;
        // Among moves of one outcome, only the evaluation can tell which makes headway.
        shared.oracle = if advice.score.is_none() { self.adviser.oracle() } else { None };
        shared.salt = Shared::salt(history, shared.oracle.is_some());
        let mut progress = |report: &Report| progress(&finish(report.clone()));
        deepen::run(&shared, history, &candidates, self.threads, &mut progress).map(finish)
    }

    fn shared<'a>(&'a self, budget: Budget<'a>) -> Result<Shared<'a>> {
        Ok(Shared {
            cpu: Cpu::detect()?,
            game: &self.game,
            evaluator: &self.evaluator,
            transpositions: &self.transpositions,
            oracle: None,
            salt: 0,
            selective: self.selective,
            budget,
            nodes: 0.into(),
            hits: 0.into(),
            done: false.into(),
        })
    }

    fn candidates(&mut self, position: &Position, advice: &Advice) -> Vec<Candidate> {
        let candidate = |&mv: &Move| {
            let tally = self.experience.as_ref().map_or(0, |e| e.tally(&position.play(mv)));
            let learned = (f64::from(tally) * self.experience_weight * 100.0) as i32;
            let bonus = learned + self.rng.random_range(-self.noise..=self.noise);
            // A known draw stays at 0 when it is weighed against estimates.
            let known = advice.score.is_none() && advice.draws.contains(&mv);
            Candidate {
                mv,
                bonus: if known { 0 } else { bonus.clamp(-ESTIMATE / 2, ESTIMATE / 2) },
            }
        };
        advice.moves.iter().map(candidate).collect()
    }

    /// A position's moves, in the order that a short search prefers them.
    pub(crate) fn by_a_glance(game: &Game, position: &Position) -> Result<Vec<Move>> {
        const PLIES: u8 = 4;
        const ANY_MARGIN: i32 = 10_000;
        let scores =
            Self::new(game).with_hash_bytes(1 << 18).contenders(position, PLIES, ANY_MARGIN)?;
        Ok(scores.into_iter().map(|(mv, _)| mv).collect())
    }

    /// The moves that a search without tables puts within `margin` of the best, best first.
    pub(crate) fn contenders(
        &mut self,
        position: &Position,
        depth: u8,
        margin: i32,
    ) -> Result<Vec<(Move, i32)>> {
        let limits = Limits::default().depth(depth);
        self.transpositions.prepare(self.hash_bytes.min(useful_bytes(&limits)))?;
        let history = History::new(&self.game, *position);
        Ok(deepen::contenders(
            &self.shared(Budget::start(&limits))?,
            &history,
            depth.into(),
            margin,
        ))
    }
}

/// About as much of a transposition table as a search can fill. More would cost time to clear.
fn useful_bytes(limits: &Limits) -> usize {
    let by_depth = limits.depth.map(|depth| 1u64 << (13 + depth).min(40));
    let by_nodes = limits.nodes.map(|nodes| nodes.saturating_mul(4));
    let by_time = limits.time.map(|time| (time.as_secs_f64() * 2e7) as u64);
    let bytes = [by_depth, by_nodes, by_time].into_iter().flatten().min().unwrap_or(u64::MAX);
    // Sizes are few, so that a game with a changing clock seldom has to start a larger table.
    let bytes = bytes.max(1 << 16).checked_next_power_of_two();
    bytes.and_then(|bytes| usize::try_from(bytes).ok()).unwrap_or(usize::MAX)
}

impl Player for Engine {
    fn set_job(&mut self, job: Job) {
        self.limits.job.get_or_insert(job);
    }

    fn start_game(&mut self, seed: u64) -> Result<()> {
        self.transpositions.clear();
        self.adviser.forget();
        self.rng = generator(seed, 0);
        Ok(())
    }

    fn choose(&mut self, history: &History) -> Result<Choice> {
        let report = self.think(history, &self.limits.clone(), &mut |_| {})?;
        report.best.map(Choice::Move).ok_or_else(no_move)
    }

    fn end_game(&mut self, history: &History, winner: Option<Side>) -> Result<()> {
        if let (Some(experience), Some(winner)) = (&self.experience, winner) {
            experience.learn(history, winner);
        }
        Ok(())
    }
}
