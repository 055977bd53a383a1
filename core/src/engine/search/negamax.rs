//! One thread's alpha-beta search.
//!
//! Its parts are forced inline only in release builds. Unoptimised, their joined frames overflow a stack.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::order::Order;
use super::path::Path;
use super::scale::{self, INFINITE, MAX_PLY, TABLE_WIN, WIN};
use super::transpositions::{self, Finding, Transpositions};
use crate::cpu::Cpu;
use crate::engine::eval::{Assessment, Evaluator};
use crate::engine::exact::Oracle;
use crate::engine::limits::Budget;
use crate::game::History;
use crate::{Error, Game, Move, Position};

/// Nodes between looks at the clock.
const POLL_NODES: u64 = 1024;
/// A probe brings the next look nearer by this many nodes.
const PROBE_NODES: u64 = 128;
/// Keys are changed by these, to keep apart what is found with tables, and the tables' answers.
const WITH_TABLES: u64 = 0x2545_f491_4f6c_dd1d;
const TABLE_ANSWER: u64 = 0x8ebc_6af0_9c88_c6e3;
/// The tables' answers are kept as if they had cost a search of this depth.
const TABLE_DEPTH: u8 = 5;
/// Near the leaves, an evaluation this far above beta for each ply left is taken as a cut-off.
const MARGIN_A_PLY: i32 = 70;

/// What all threads of a search share.
pub struct Shared<'a> {
    pub cpu: Cpu,
    pub game: &'a Game,
    pub evaluator: &'a Evaluator,
    pub transpositions: &'a Transpositions,
    pub oracle: Option<&'a Oracle>,
    /// Changes the keys of the transposition table. See [`Shared::salt`].
    pub salt: u64,
    pub selective: bool,
    pub budget: Budget<'a>,
    pub nodes: AtomicU64,
    pub hits: AtomicU64,
    pub done: AtomicBool,
}

impl Shared<'_> {
    /// Keeps a search apart from the findings of those with other tables or other barred positions.
    pub fn salt(history: &History, has_tables: bool) -> u64 {
        let state = history.state();
        let barred = state.barred().map(transpositions::key).fold(0, u64::wrapping_add);
        if has_tables { barred ^ WITH_TABLES } else { barred }
    }
}

/// A position with its place in the search.
#[derive(Clone, Copy)]
pub struct Node {
    pub position: Position,
    pub ply: usize,
    /// Plies since a placement or capture.
    pub quiet: usize,
}

impl Node {
    #[inline(always)]
    pub fn play(&self, mv: Move) -> Self {
        let quiet = if mv.is_progress() { 0 } else { self.quiet + 1 };
        Self { position: self.position.play(mv), ply: self.ply + 1, quiet }
    }

    /// Adds what the rules add to `mv`, which has led here from `parent` with only its points.
    ///
    /// Most rules add nothing. A choice between two whole nodes would cost those a copy of each.
    #[inline(always)]
    pub fn complete(&mut self, game: &Game, parent: &Self, mv: Move) {
        if game.rules().adds_to_moves() {
            self.replay(game, parent, mv);
        }
    }

    #[cold]
    #[inline(never)]
    fn replay(&mut self, game: &Game, parent: &Self, mv: Move) {
        *self = parent.play(game.completed(&parent.position, mv));
    }
}

pub struct Worker<'a> {
    pub shared: &'a Shared<'a>,
    pub path: Path,
    pub order: Order,
    /// The best line from each ply, last move first.
    pub lines: Vec<Vec<Move>>,
    nodes: u64,
    hits: u64,
    /// How many of `nodes` the shared count holds.
    counted: u64,
    next_poll: u64,
    /// The limits bind only once there is a move to give.
    pub may_stop: bool,
    /// Once set, every score is meaningless.
    pub stopped: bool,
    pub error: Option<Error>,
}

impl<'a> Worker<'a> {
    pub fn new(shared: &'a Shared<'a>, path: Path) -> Self {
        Self {
            shared,
            path,
            order: Order::new(),
            lines: vec![Vec::new(); MAX_PLY + 1],
            nodes: 0,
            hits: 0,
            counted: 0,
            next_poll: 0,
            may_stop: false,
            stopped: false,
            error: None,
        }
    }

    /// Adds this thread's counts to the shared ones, and checks the limits.
    #[cold]
    pub fn poll(&mut self) {
        let shared = self.shared;
        let new = self.nodes - self.counted;
        let total = shared.nodes.fetch_add(new, Relaxed) + new;
        shared.hits.fetch_add(std::mem::take(&mut self.hits), Relaxed);
        let left = shared.budget.nodes.map_or(u64::MAX, |most| most.saturating_sub(total));
        self.counted = self.nodes;
        self.next_poll = self.nodes + left.min(POLL_NODES);
        self.stopped |=
            self.may_stop && (left == 0 || shared.done.load(Relaxed) || shared.budget.expired());
    }

    /// Counts a node, unless the search must stop.
    #[inline]
    fn enter(&mut self) -> bool {
        if self.nodes >= self.next_poll {
            self.poll();
        }
        self.nodes += u64::from(!self.stopped);
        !self.stopped
    }

    /// The score of a finished game.
    fn ended(&self, node: &Node) -> Option<i32> {
        self.shared
            .game
            .final_outcome(&node.position)
            .map(|outcome| scale::of(outcome, WIN, node.ply))
    }

    /// The score of a node that a table covers.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn exact(&mut self, node: &Node) -> Option<i32> {
        let oracle = self.shared.oracle?;
        self.probe(oracle, node).unwrap_or_else(|error| {
            self.error = Some(error);
            self.stopped = true;
            self.shared.done.store(true, Relaxed);
            Some(0)
        })
    }

    fn probe(&mut self, oracle: &Oracle, node: &Node) -> crate::Result<Option<i32>> {
        if !oracle.is_quick(&node.position)? {
            return Ok(None);
        }
        if let Some(score) = self.ended(node) {
            return Ok(Some(score));
        }
        self.hits += 1;
        if let Some(outcome) = oracle.limited_outcome(&node.position, node.quiet)? {
            self.next_poll = self.next_poll.saturating_sub(PROBE_NODES);
            return Ok(Some(scale::of(outcome, TABLE_WIN, node.ply)));
        }
        let key = transpositions::key(&node.position) ^ TABLE_ANSWER;
        if let Some(entry) = self.shared.transpositions.get(key, TABLE_DEPTH) {
            return Ok(Some(scale::nearer(entry.score, -(node.ply as i32))));
        }
        self.next_poll = self.next_poll.saturating_sub(PROBE_NODES);
        Ok(oracle.outcome(&node.position)?.map(|outcome| {
            let score = scale::of(outcome, TABLE_WIN, 0);
            let entry = Finding { mv: 0, score, depth: TABLE_DEPTH, at_least: true, at_most: true };
            self.shared.transpositions.put(key, entry);
            scale::of(outcome, TABLE_WIN, node.ply)
        }))
    }

    /// The node's score if it lies between `alpha` and `beta`, and otherwise a bound on it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn search(&mut self, node: &Node, depth: i32, alpha: i32, beta: i32) -> i32 {
        if beta - alpha > 1 {
            self.lines[node.ply].clear();
        }
        self.visit(node, depth, alpha, beta)
    }

    /// Runs a node in code for this processor, which counts points much faster than portable code.
    /// That is why nearly all that a node calls is inlined.
    #[inline(never)]
    pub fn visit(&mut self, node: &Node, depth: i32, alpha: i32, beta: i32) -> i32 {
        self.shared.cpu.run(
            #[inline(always)]
            move || self.judge(node, depth, alpha, beta),
        )
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn judge(&mut self, node: &Node, depth: i32, alpha: i32, beta: i32) -> i32 {
        if !self.enter() {
            return 0;
        }
        let Shared { evaluator, selective, .. } = *self.shared;
        if self.path.is_drawn(&node.position, node.quiet, selective) {
            return self.ended(node).unwrap_or(0);
        }
        if let Some(score) = self.exact(node) {
            return score;
        }
        let assessment = evaluator.assess(&node.position);
        if assessment.doubtful {
            if let Some(score) = self.ended(node) {
                return score;
            }
            if self.shared.game.must_remove(&node.position) {
                return self.best_removal(node, depth, alpha, beta);
            }
        }
        if depth <= 0 {
            let rests = (assessment.score >= beta) | assessment.chances.is_empty();
            return if rests {
                assessment.score
            } else {
                self.quiesce(node, &assessment, alpha, beta)
            };
        }
        let floor = assessment.score - MARGIN_A_PLY * depth;
        if selective
            & (beta - alpha == 1)
            & (depth <= 3)
            & (floor >= beta)
            & !scale::is_decided(beta)
        {
            return floor;
        }
        if (depth == 1) & (beta - alpha == 1) {
            return self.frontier(node, &assessment, beta);
        }
        self.expand(node, &assessment, depth, alpha, beta)
    }

    /// The score of a full board on which the turn is to take a man. Such moves have no path.
    #[cold]
    fn best_removal(&mut self, node: &Node, depth: i32, alpha: i32, beta: i32) -> i32 {
        let mut best = -INFINITE;
        self.path.push(transpositions::key(&node.position));
        for mv in self.shared.game.moves(&node.position) {
            self.lines[node.ply + 1].clear();
            let score = -self.visit(&node.play(mv), (depth - 1).max(0), -beta, -alpha.max(best));
            if score > alpha.max(best) && beta - alpha > 1 {
                self.lines.swap(node.ply, node.ply + 1);
                self.lines[node.ply].push(mv);
            }
            best = best.max(score);
            if best >= beta {
                break;
            }
        }
        self.path.pop();
        best
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn expand(
        &mut self,
        node: &Node,
        assessment: &Assessment,
        depth: i32,
        mut alpha: i32,
        beta: i32,
    ) -> i32 {
        let Shared { game, transpositions, selective, salt, .. } = *self.shared;
        let position = &node.position;
        let ply = node.ply;
        let principal = beta - alpha > 1;
        if alpha >= WIN - ply as i32 {
            return alpha;
        }

        // After a quiet move a score may depend on the path. Only a selective search ignores that.
        let portable = node.quiet == 0
            || (selective
                && !self.path.reaches_limit(&node.position, node.quiet + 2 * depth as usize));
        let key = transpositions::key(position);
        let slot = key ^ salt;
        let stored = transpositions.get(slot, depth as u8);
        if let Some(entry) = stored
            && portable
            && !principal
        {
            let score = scale::nearer(entry.score, -(ply as i32));
            let known = entry.depth.into();
            let too_far = scale::is_decided(score)
                && self
                    .path
                    .reaches_limit(&node.position, node.quiet + (WIN - entry.score.abs()) as usize);
            if (depth == known || (selective && depth < known))
                && !(selective && too_far)
                && if score >= beta { entry.at_least } else { entry.at_most }
            {
                return score;
            }
        }

        let floor = alpha;
        let mut best = -INFINITE;
        let mut best_code = stored.map_or(0, |e| e.mv);
        let first = self.order.len();
        let stored_path = self.order.push_stored(game, position, best_code);
        if !assessment.chances.is_empty() {
            self.order.push_captures(game, position, assessment, best_code);
        }
        // The quiet moves are listed only if none of these cuts off.
        let early = self.order.len() - first;
        self.path.push(key);
        for tried in 0.. {
            if tried == early {
                self.order.push_quiet(game, position, assessment, ply, stored_path);
            }
            if first + tried == self.order.len() {
                break;
            }
            self.order.promote(first + tried);
            let ranked = self.order.get(first + tried);
            let mv = ranked.mv();
            let mut child = node.play(mv);
            child.complete(game, node, mv);
            let late = selective && depth >= 3 && tried >= 2 && ranked.is_ordinary();
            let cut = if late { reduction(depth, tried, principal) } else { 0 };
            let mut score = INFINITE;
            if cut > 0 {
                score = -self.search(&child, depth - 1 - cut, -alpha - 1, -alpha);
            }
            if score > alpha && (tried > 0 || !principal) {
                score = -self.search(&child, depth - 1, -alpha - 1, -alpha);
            }
            if score > alpha && principal {
                self.lines[ply + 1].clear();
                score = -self.search(&child, depth - 1, -beta, -alpha);
            }
            if self.stopped {
                break;
            }
            best = best.max(score);
            if score > alpha {
                alpha = score;
                best_code = ranked.code();
                if principal {
                    self.lines.swap(ply, ply + 1);
                    self.lines[ply].push(game.completed(position, mv));
                }
                if score >= beta {
                    self.order.reward(first, first + tried, ply, depth);
                    break;
                }
            }
        }
        self.path.pop();
        self.order.truncate(first);
        if !self.stopped {
            let at_least = portable && best > floor;
            let at_most = portable && best < beta;
            let score = scale::nearer(best, ply as i32);
            let depth = depth as u8;
            transpositions.put(slot, Finding { mv: best_code, score, depth, at_least, at_most });
        }
        best
    }
}

/// By how many plies a late, ordinary move is first searched less deep.
#[inline]
fn reduction(depth: i32, tried: usize, principal: bool) -> i32 {
    let plies = (depth.ilog2() * tried.ilog2() + 2) as i32 / 3 - i32::from(principal);
    plies.min(depth - 2)
}
