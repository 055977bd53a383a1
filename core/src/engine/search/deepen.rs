//! Iterative deepening at the root, on one thread or several.

use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use super::negamax::{Node, Shared, Worker};
use super::path::Path;
use super::scale::{self, INFINITE, TABLE_WIN, WIN};
use crate::engine::{Limits, Report, Score};
use crate::game::History;
use crate::{Move, Result};

/// A move to choose from, with what experience and noise add to its estimate.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub mv: Move,
    pub bonus: i32,
}

/// Searches ever deeper, and calls `progress` after each depth. There must be a candidate.
///
/// Further threads search the same tree and help only through the transposition table.
pub fn run(
    shared: &Shared<'_>,
    history: &History,
    candidates: &[Candidate],
    threads: usize,
    progress: &mut dyn FnMut(&Report),
) -> Result<Report> {
    let path = Path::new(history);
    let root = Node { position: history.position(), ply: 0, quiet: path.quiet_at_root() };
    let work = |number: usize, progress: &mut dyn FnMut(&Report)| {
        let mut worker = Worker::new(shared, path.clone());
        let mut candidates = candidates.to_vec();
        let turn = number % candidates.len();
        candidates.rotate_left(turn);
        let report = deepen(&mut worker, &root, candidates, number, progress);
        worker.error.map_or(Ok(report), Err)
    };
    if threads == 1 || !cfg!(feature = "threads") {
        return Ok(counted(shared, work(0, progress)?));
    }
    let report = thread::scope(|scope| {
        // A thread that the system refuses only makes the search slower.
        let spawn = |n| thread::Builder::new().spawn_scoped(scope, move || work(n, &mut |_| {}));
        let helpers: Vec<_> = (1..threads).flat_map(spawn).collect();
        let report = work(0, progress);
        shared.done.store(true, Relaxed);
        for helper in helpers {
            helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        }
        report
    })?;
    Ok(counted(shared, report))
}

fn counted(shared: &Shared<'_>, report: Report) -> Report {
    let nodes = shared.nodes.load(Relaxed);
    let table_hits = shared.hits.load(Relaxed);
    Report { nodes, table_hits, elapsed: shared.budget.elapsed(), ..report }
}

fn deepen(
    worker: &mut Worker<'_>,
    root: &Node,
    mut candidates: Vec<Candidate>,
    number: usize,
    progress: &mut dyn FnMut(&Report),
) -> Report {
    let limits = worker.shared.budget.limits;
    let mut report = Report::of(Some(candidates[0].mv), Score::of_search(0));
    // Every other thread starts a ply deeper, so that the threads do different work.
    let first_depth = 1 + (number % 2) as u8;
    let last_depth = limits.depth.unwrap_or(Limits::MAX_DEPTH);
    for depth in first_depth..=last_depth {
        worker.may_stop = number > 0 || depth > 1;
        let mut best = -INFINITE;
        for index in 0..candidates.len() {
            let Candidate { mv, bonus } = candidates[index];
            let shift = |score, by| if scale::is_decided(score) { score } else { score + by };
            let child = root.play(mv);
            let rest = i32::from(depth) - 1;
            let alpha = shift(best, -bonus);
            if index > 0 && -worker.search(&child, rest, -alpha - 1, -alpha) <= alpha {
                continue;
            }
            let score = -worker.search(&child, rest, -INFINITE, -alpha);
            if worker.stopped {
                break;
            }
            if score > alpha {
                best = shift(score, bonus);
                candidates[..=index].rotate_right(1);
                report.pv = [mv].into_iter().chain(worker.lines[1].iter().rev().copied()).collect();
                report.best = Some(mv);
                // A loss is proved only when every move has been tried.
                if best > 0 || !scale::is_decided(best) {
                    report.score = Score::of_search(best);
                }
            }
        }
        if worker.stopped {
            break;
        }
        worker.poll();
        report.depth = depth;
        report.score = Score::of_search(best);
        report = counted(worker.shared, report);
        progress(&report);
        let win_at_root = if best.abs() > TABLE_WIN { WIN } else { TABLE_WIN };
        let plies = win_at_root - best.abs();
        let settled = scale::is_decided(best) && plies <= depth.into();
        let forced = candidates.len() == 1 && limits.time.is_some() && depth >= 6;
        if (settled && worker.shared.selective) || forced {
            break;
        }
    }
    worker.poll();
    report
}

/// The moves that score within `margin` of the best at this depth, with their scores, best first.
pub fn contenders(
    shared: &Shared<'_>,
    history: &History,
    depth: i32,
    margin: i32,
) -> Vec<(Move, i32)> {
    let path = Path::new(history);
    let root = Node { position: history.position(), ply: 0, quiet: path.quiet_at_root() };
    let mut worker = Worker::new(shared, path);
    let mut scored: Vec<_> =
        shared.game.moves(&root.position).into_iter().map(|m| (m, 0)).collect();
    let mut floor = -INFINITE;
    for rest in [0, depth - 1] {
        floor = -INFINITE;
        for (mv, score) in &mut scored {
            let child = root.play(*mv);
            let hopeless =
                floor > -INFINITE && -worker.search(&child, rest, -floor - 1, -floor) <= floor;
            *score = if hopeless { floor } else { -worker.search(&child, rest, -INFINITE, -floor) };
            floor = floor.max(*score - margin);
        }
        scored.sort_by_key(|&(_, score)| -score);
    }
    scored.retain(|&(_, score)| score > floor);
    scored
}
