//! The best move and the best capture of every position in a row.
//!
//! A move is the same on the row half for all of a row's positions. So each move takes one row of
//! successors, and one list of the columns in which it is legal.

use std::sync::Arc;

use super::cell::Cell;
use super::columns::{ColumnMove, Columns};
use super::sheet::Sheet;
use crate::game::{Point, PointSet};
use crate::index::{Men, Shape, Subspace};
use crate::verify::referee::Referee;

/// By the number of men taken: what the moves of one way are worth. `None` ends the game.
pub(super) type Targets<C> = Vec<Option<Arc<Sheet<C>>>>;

pub(super) struct Row<'a, C: Cell> {
    pub referee: &'a Referee,
    pub columns: &'a Columns<'a, C>,
    /// The points of the column half.
    pub half: PointSet,
    /// The men on the other half.
    pub men: Men,
    pub shape: Shape,
}

impl<C: Cell> Row<'_, C> {
    /// Raises each cell of `best` to the worth of its best placement, or else slide or flight.
    pub fn moves(&self, subspace: Subspace, places: bool, targets: &Targets<C>, best: &mut [C]) {
        let [mover, other] = self.men;
        let open = self.referee.points - mover - other;
        let mut moves = Vec::new();
        if places {
            moves.extend(open.map(|to| (PointSet::EMPTY, to)));
        } else {
            for from in mover | self.half {
                let ends = self.referee.reach(subspace, from) & open;
                moves.extend(ends.map(|to| (from.into(), to)));
            }
        }
        // Moves into one row go together, while that row is in the cache.
        moves.sort_by_key(|&(from, to)| ((from | to) - self.half).bits());
        moves.into_iter().for_each(|(from, to)| self.arrive(from, to, targets, best));
    }

    fn arrive(&self, from: PointSet, to: Point, targets: &Targets<C>, best: &mut [C]) {
        let [mover, other] = self.men;
        let part = ColumnMove {
            shape: self.shape,
            from: from & self.half,
            to: self.half & to,
            passes: true,
            given: PointSet::EMPTY,
            mills: self.possible(self.referee.partners(to), (mover | self.half) - from),
        };
        let after = [other, ((mover - from) | to) - self.half];
        for (mills, pairs) in self.columns.pairs(&part).iter().enumerate() {
            match &targets[mills.min(targets.len() - 1)] {
                Some(target) => self.raise(best, pairs, target, after),
                None => pairs.iter().for_each(|&[at, _]| best[at.into() as usize] = C::LOST),
            }
        }
    }

    /// Fills `best` with the worth of the best man to take from the mover, wherever the other
    /// side has a mill. `fewer` holds the positions with one man less.
    pub fn captures(&self, fewer: &Sheet<C>, best: &mut [C], in_mills: &mut Vec<C>) {
        let [victims, closer] = self.men;
        let mut mills = self.possible(&self.referee.mills, closer | self.half);
        if mills.contains(&PointSet::EMPTY) {
            mills = vec![PointSet::EMPTY];
        }
        in_mills.clear();
        in_mills.resize(best.len(), C::NO_MOVE);
        for man in victims.chain(self.half) {
            let shelters = match self.referee.rules.take_from_mills {
                true => Vec::new(),
                false => self.possible(self.referee.partners(man), victims | self.half),
            };
            let mut part = ColumnMove {
                shape: self.shape,
                from: self.half & man,
                to: PointSet::EMPTY,
                passes: false,
                given: PointSet::EMPTY,
                mills: shelters,
            };
            for &given in &mills {
                part.given = given;
                for (closed, pairs) in self.columns.pairs(&part).iter().enumerate() {
                    let best = if closed == 0 { &mut *best } else { &mut *in_mills };
                    self.raise(best, pairs, fewer, [victims - man, closer]);
                }
            }
        }
        // Men in mills may be taken only where no other can.
        for (best, &in_mill) in best.iter_mut().zip(&*in_mills) {
            *best = if *best == C::NO_MOVE { in_mill } else { *best };
        }
    }

    /// Of the sets that lie within `within`, the parts on the column half.
    fn possible(&self, sets: &[PointSet], within: PointSet) -> Vec<PointSet> {
        sets.iter().filter(|&&set| within.contains(set)).map(|&set| set & self.half).collect()
    }

    /// Raises each pair's first column to the cell of its second in the row `after` of `target`.
    fn raise(&self, best: &mut [C], pairs: &[[C::Column; 2]], target: &Sheet<C>, after: Men) {
        if !pairs.is_empty() {
            let (shape, class, turned) = self.columns.locate(after, |rows| target.columns(rows));
            raise(best, pairs, turned, target.row(shape, class));
        }
    }
}

/// Nearly all of a check's time is spent here.
#[inline(never)]
fn raise<C: Cell>(best: &mut [C], pairs: &[[C::Column; 2]], turned: &[C::Column], cells: &[C]) {
    // Reading a row in order first is quicker than missing the cache all over it.
    if pairs.len() > cells.len() / 16 {
        std::hint::black_box((touch(cells, Into::into), touch(turned, |c| c.into() as usize)));
    }
    let mut one = |&[before, after]: &[C::Column; 2]| {
        let cell = cells[turned[after.into() as usize].into() as usize];
        let best = &mut best[before.into() as usize];
        *best = cell.max(*best);
    };
    let (fours, rest) = pairs.as_chunks::<4>();
    for [a, b, c, d] in fours {
        one(a);
        one(b);
        one(c);
        one(d);
    }
    rest.iter().for_each(one);
}

fn touch<T: Copy>(items: &[T], number: fn(T) -> usize) -> usize {
    items.iter().step_by(64 / size_of::<T>()).fold(0, |all, &item| all | number(item))
}
