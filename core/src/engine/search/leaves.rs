//! The last ply of the search, and the captures beyond it.

use std::ops::ControlFlow::{self, Break, Continue};

use super::negamax::{Node, Worker};
use super::scale::INFINITE;
use super::transpositions;
use crate::engine::eval::Assessment;
use crate::game::{Move, PointSet};

/// The captures that a selective search tries beyond its depth, at each node.
const LEAF_CAPTURES: usize = 2;

impl Worker<'_> {
    /// A test against `beta`, one ply from the leaves. Looking it up, or sorting its quiet moves,
    /// would cost more than trying them.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn frontier(&mut self, node: &Node, assessment: &Assessment, beta: i32) -> i32 {
        let game = self.shared.game;
        let position = &node.position;
        let mut best = self.best_capture(node, assessment, -INFINITE, (beta - 1, beta), usize::MAX);
        if best >= beta {
            return best;
        }
        let killer = self.order.killer(node.ply);
        self.path.push(transpositions::key(position));
        if !game.is_quiet_move(position, killer)
            || self.attempt(node, killer, beta, &mut best).is_continue()
        {
            for ends in [assessment.threats, game.board().points() - assessment.threats] {
                let flow = game.try_paths(
                    position,
                    ends,
                    #[inline(always)]
                    |from, to| {
                        let mv = Move::new(from, to, PointSet::EMPTY);
                        let captures =
                            assessment.chances.contains(to) && game.is_capture(position, from, to);
                        if captures || mv == killer {
                            Continue(())
                        } else {
                            self.attempt(node, mv, beta, &mut best)
                        }
                    },
                );
                if flow.is_break() {
                    break;
                }
            }
        }
        self.path.pop();
        best
    }

    /// Raises `best` to the score of a quiet move to a leaf, and breaks off if it reaches `beta`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn attempt(&mut self, node: &Node, mv: Move, beta: i32, best: &mut i32) -> ControlFlow<()> {
        let mut child = node.play(mv);
        child.complete(self.shared.game, node, mv);
        *best = (*best).max(-self.visit(&child, 0, -beta, 1 - beta));
        if *best < beta {
            return Continue(());
        }
        self.order.set_killer(node.ply, mv);
        Break(())
    }

    /// Plays out mills until the mover has none to close, or does better not to.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn quiesce(&mut self, node: &Node, assessment: &Assessment, alpha: i32, beta: i32) -> i32 {
        let most = if self.shared.selective { LEAF_CAPTURES } else { usize::MAX };
        self.best_capture(node, assessment, assessment.score, (alpha, beta), most)
    }

    /// The greater of `best` and the scores of the `most` likeliest captures, which lead to leaves.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn best_capture(
        &mut self,
        node: &Node,
        assessment: &Assessment,
        mut best: i32,
        (alpha, beta): (i32, i32),
        most: usize,
    ) -> i32 {
        if assessment.chances.is_empty() {
            return best;
        }
        let first = self.order.len();
        self.order.push_captures(self.shared.game, &node.position, assessment, 0);
        for index in (first..self.order.len()).take(most) {
            self.order.promote(index);
            let mv = self.order.get(index).mv();
            let mut child = node.play(mv);
            child.complete(self.shared.game, node, mv);
            best = best.max(-self.visit(&child, 0, -beta, -alpha.max(best)));
            if best >= beta {
                break;
            }
        }
        self.order.truncate(first);
        best
    }
}
