//! A position's outcome by alpha-beta search of the placing phase, as Gasser found it in 1993.
//!
//! With three outcomes, the search is two of zero width: can the mover win, and can it avoid a loss?

mod bounds;
mod images;

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use morris_tb_core::internal::Cpu;
use morris_tb_core::internal::eval::{Evaluator, Weights};
use rayon::prelude::*;

use super::Proved;
use super::referee::{Referee, beaten};
use crate::game::{History, Outcome, Position, Subspace};
use crate::{Error, Job, Result, Tables};
use bounds::{Bounds, Key};
use images::{Images, Powers};

/// With this many men in hand, a position's later moves are shared out among the threads.
const SHARED_FROM: usize = 10;

/// Finds the outcome of a game's current position by search, reading only the tables with empty
/// hands. Its progress is in nodes, whose total is unknown.
///
/// The standard game's start wants a cache of 1 GiB: see [`Tables::with_cache_bytes`].
///
/// ```
/// use morris_tb::{Game, Job, Outcome, Tables, game::History, verify::prove};
///
/// let game = Game::standard().with_rule("men=3")?;
/// let history = History::new(&game, game.start());
/// assert_eq!(prove(&Tables::embedded(&game), &history, &Job::new())?.value, Outcome::Win);
/// # Ok::<(), morris_tb::Error>(())
/// ```
pub fn prove(tables: &Tables, history: &History, job: &Job) -> Result<Proved> {
    let started = Instant::now();
    let game = tables.game();
    let position = &history.position();
    let subspace = Subspace::of(position);
    game.position(position.setup())?;
    if game.rules().lasker && subspace.in_hand() > 0 {
        return Err(Error::input(
            "under the lasker rule the placing phase need never end, so no search covers it; \
             `morris verify` proves such a game",
        ));
    }
    let mut proved = Proved {
        position: game.format_position(position),
        value: Outcome::Draw,
        nodes: 0,
        probes: 0,
        seconds: 0.0,
    };
    if subspace.in_hand() == 0 || history.ending().is_some() {
        let outcome = tables.outcome_of(history)?;
        proved.value = outcome.ok_or_else(|| tables.missing("the search", [*position]))?;
        proved.probes = 1;
    } else {
        job.begin(0, "nodes");
        let has_limit = game.rules().move_limits().is_some();
        // A draw needs no limit tables, as no move limit can change it.
        let is_settled = match search(tables, position, MoveLimit::Ignored, job, &mut proved) {
            Ok(()) => proved.value == Outcome::Draw || !has_limit,
            // The limit tables, or their pack, may be all that there is.
            Err(Error::Missing(_)) if has_limit => false,
            Err(error) => return Err(error),
        };
        if !is_settled {
            search(tables, position, MoveLimit::Observed, job, &mut proved)?;
        }
    }
    proved.seconds = started.elapsed().as_secs_f64();
    Ok(proved)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum MoveLimit {
    Ignored,
    Observed,
}

/// Sets the outcome in `proved`, and adds to its counts.
fn search(
    tables: &Tables,
    position: &Position,
    limit: MoveLimit,
    job: &Job,
    proved: &mut Proved,
) -> Result<()> {
    let game = tables.game();
    let subspace = Subspace::of(position);
    let prover = Prover {
        tables,
        observes_limit: limit == MoveLimit::Observed,
        referee: Referee::new(game, false),
        bounds: Bounds::new(tables.index(), subspace)?,
        powers: Powers::new(&tables.index().group, game.board().points()),
        evaluator: Evaluator::new(game, &Weights::default()),
        cpu: Cpu::detect()?,
        nodes: 0.into(),
        probes: 0.into(),
        job,
    };
    let reaches = |goal| prover.task(position, goal);
    proved.value = if reaches(Outcome::Win)? {
        Outcome::Win
    } else if reaches(Outcome::Draw)? {
        Outcome::Draw
    } else {
        Outcome::Loss
    };
    proved.nodes += prover.nodes.into_inner();
    proved.probes += prover.probes.into_inner();
    Ok(())
}

struct Prover<'a> {
    tables: &'a Tables,
    observes_limit: bool,
    referee: Referee,
    bounds: Bounds,
    powers: Powers,
    /// It only orders the moves. A bad guess costs time, but cannot change the result.
    evaluator: Evaluator,
    cpu: Cpu,
    nodes: AtomicU64,
    probes: AtomicU64,
    job: &'a Job,
}

/// A position that a move leads to.
#[derive(Clone, Copy)]
struct Successor {
    position: Position,
    key: Option<Key>,
    /// For its own mover, so the least is the likeliest move.
    prospects: i32,
}

/// What one thread has to itself.
#[derive(Default)]
struct Worker {
    nodes: u64,
    probes: u64,
    /// The open successors of every position on the path.
    stack: Vec<Successor>,
    /// Room to list moves in.
    positions: Vec<Position>,
}

/// A move gets its goal where the other side misses this one.
fn reply_to(goal: Outcome) -> Outcome {
    if goal == Outcome::Win { Outcome::Draw } else { Outcome::Win }
}

impl Prover<'_> {
    fn task(&self, position: &Position, goal: Outcome) -> Result<bool> {
        let mut worker = Worker::default();
        let reached = self.reaches(position, &self.powers.of(position), goal, &mut worker);
        self.probes.fetch_add(worker.probes, Relaxed);
        self.nodes.fetch_add(worker.nodes, Relaxed);
        self.job.advance(worker.nodes);
        reached
    }

    /// Whether the mover can get `goal`, a draw or a win, or better.
    fn reaches(
        &self,
        position: &Position,
        images: &Images,
        goal: Outcome,
        worker: &mut Worker,
    ) -> Result<bool> {
        let subspace = Subspace::of(position);
        if beaten(subspace) {
            return Ok(false);
        }
        if subspace.in_hand() == 0 {
            worker.probes += 1;
            let outcome = if self.observes_limit {
                self.tables.outcome(position)?
            } else {
                self.tables.read_outcome(position)?
            };
            return Ok(
                outcome.ok_or_else(|| self.tables.missing("the search", [*position]))? >= goal
            );
        }
        let key = self.bounds.key(position, images);
        if let Some(reached) = key.and_then(|key| self.bounds.reaches(key, goal)) {
            return Ok(reached);
        }
        self.job.go_on()?;
        worker.nodes += 1;
        let first = worker.stack.len();
        let settled = self.cpu.run(
            #[inline(always)]
            || self.open(position, images, goal, worker),
        );
        let reached = match settled {
            Some(reached) => reached,
            None => self.has_move(position, images, first, goal, worker)?,
        };
        worker.stack.truncate(first);
        if let Some(key) = key {
            self.bounds.learn(key, goal, reached);
        }
        Ok(reached)
    }

    /// Puts a position's successors on the stack, the likeliest first. Gives whether the
    /// mover gets `goal`, if that needs no search.
    #[inline(always)]
    fn open(
        &self,
        position: &Position,
        images: &Images,
        goal: Outcome,
        worker: &mut Worker,
    ) -> Option<bool> {
        let Worker { stack, positions, .. } = worker;
        let subspace = Subspace::of(position);
        positions.clear();
        self.referee.successors(position, positions);
        if positions.is_empty() {
            return Some(self.referee.stuck(subspace) >= goal);
        }
        let first = stack.len();
        for next in &*positions {
            let key = self.bounds.key(next, &self.powers.after(position, images, next));
            stack.push(Successor { position: *next, key, prospects: 0 });
        }
        if self.observes_limit
            && subspace.mover_hand == 0
            && self.slides_draw(stack, first, position)
            && goal == Outcome::Draw
        {
            return Some(true);
        }
        if subspace.in_hand() > 1 {
            self.bounds.touch(stack[first..].iter().filter_map(|next| next.key));
            let mut end = first;
            for at in first..stack.len() {
                let known = stack[at].key.and_then(|key| self.bounds.reaches(key, reply_to(goal)));
                // A move that is known to be good enough keeps the proof small.
                if known == Some(false) {
                    return Some(true);
                }
                stack[end] = stack[at];
                end += usize::from(known.is_none());
            }
            stack.truncate(end);
        }
        for next in &mut stack[first..] {
            next.prospects = self.evaluator.assess(&next.position).score;
        }
        stack[first..].sort_by_key(|next| next.prospects);
        None
    }

    /// Takes the successors from `first` up off the stack where a slide has drawn the game, and says
    /// whether there were any. While the other side places, only a limit of one ply does that.
    fn slides_draw(&self, stack: &mut Vec<Successor>, first: usize, position: &Position) -> bool {
        let game = self.tables.game();
        let is_drawn = |next: &mut Successor| {
            next.position.mover().len() == position.other().len()
                && game.rules().move_limit(position.on_board()) == Some(1)
                && game.final_outcome(&next.position).is_none()
        };
        stack.extract_if(first.., is_drawn).count() > 0
    }

    /// Whether a move to one of the stack's positions from `first` up gets `goal`.
    fn has_move(
        &self,
        position: &Position,
        images: &Images,
        first: usize,
        goal: Outcome,
        worker: &mut Worker,
    ) -> Result<bool> {
        let reply = reply_to(goal);
        let end = worker.stack.len();
        let shared = goal == Outcome::Win && Subspace::of(position).in_hand() >= SHARED_FROM;
        let alone = if shared { end.min(first + 1) } else { end };
        for at in first..alone {
            let next = worker.stack[at];
            let images = self.powers.after(position, images, &next.position);
            if !self.reaches(&next.position, &images, reply, worker)? {
                return Ok(true);
            }
        }
        if alone == end {
            return Ok(false);
        }
        let later = worker.stack[alone..].par_iter();
        let later = later.map(|next| self.task(&next.position, reply));
        Ok(later.find_any(|held| !matches!(held, Ok(true))).transpose()?.is_some())
    }
}
