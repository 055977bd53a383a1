//! The best move and the best capture of every position in a batch of rows.
//!
//! The rows of a batch are turned so that the mover has the same men in all of them. A move is then
//! the same on the row half for all their positions, and closes the same mills there. So it takes one
//! row of successors for each row, and one list of the columns in which it is legal.

use std::sync::Arc;

use morris_tb_core::internal::Cpu;
use morris_tb_core::internal::instructions::{LINE, prefetch};

use super::cell::Cell;
use super::columns::{ColumnMove, Columns, PIECE, Pair, Pairs};
use super::lanes::{Block, Join, LANES};
use super::sheet::Sheet;
use crate::game::{Point, PointSet, Subspace};
use crate::index::Shape;
use crate::verify::referee::{Deed, Referee, Way};

/// A way, with what its moves are worth if there is no ban. `None` ends the game.
pub(super) type Target<C> = (Way, Option<Arc<Sheet<C>>>);

/// Its results have a block for each slot, with a lane for each row.
pub(super) struct Batch<'a> {
    pub referee: &'a Referee,
    pub columns: &'a Columns<'a>,
    pub cpu: Cpu,
    /// The points of the column half.
    pub half: PointSet,
    /// The mover's men on the other half.
    pub mover: PointSet,
    /// The other side's men there, in each row.
    pub others: Vec<PointSet>,
    pub shape: Shape,
}

impl Batch<'_> {
    /// Raises each cell of `best` to the worth of its best move in these ways.
    pub fn moves<C: Cell>(&self, subspace: Subspace, targets: &[Target<C>], best: &mut [Block<C>]) {
        for alike in targets.chunk_by(|a, b| a.0.deed == b.0.deed) {
            match alike[0].0.deed {
                Deed::Remove => self.pass(alike[0].1.as_deref(), best),
                deed => self.paths(subspace, deed, alike, best),
            }
        }
    }

    /// The turn passes, and no man moves.
    fn pass<C: Cell>(&self, target: Option<&Sheet<C>>, best: &mut [Block<C>]) {
        let [from, to] = [PointSet::EMPTY; 2];
        let part = ColumnMove { shape: self.shape, from, to, passes: true, mills: Vec::new() };
        let lists = self.columns.pairs(&part);
        let piece = &mut [[C::NO_MOVE; LANES]; PIECE];
        self.raise(best, vec![&lists[0]], target, &|other| Some([other, self.mover]), piece);
    }

    /// All placements, or else all slides or flights.
    fn paths<C: Cell>(
        &self,
        subspace: Subspace,
        deed: Deed,
        targets: &[Target<C>],
        best: &mut [Block<C>],
    ) {
        let piece = &mut [[C::NO_MOVE; LANES]; PIECE];
        let open = self.referee.points - self.mover;
        let mut moves = Vec::new();
        if deed == Deed::Place {
            moves.extend(open.map(|to| (PointSet::EMPTY, to)));
        } else {
            for from in self.mover | self.half {
                let ends = self.referee.reach(subspace, from) & open;
                moves.extend(ends.filter(|&to| to != from).map(|to| (from.into(), to)));
            }
        }
        let after = |&(from, to): &(PointSet, Point)| ((self.mover - from) | to) - self.half;
        moves.sort_by_key(|one| after(one).bits());
        for moves in moves.chunk_by(|a, b| after(a) == after(b)) {
            let mover = after(&moves[0]);
            let is_free = |other: PointSet| (other & mover).is_empty();
            if !self.others.iter().copied().any(is_free) {
                continue;
            }
            let lists: Vec<_> = moves.iter().map(|&(from, to)| self.pairs(from, to)).collect();
            for (way, target) in targets {
                let by_mills = lists.iter().flat_map(|lists| lists.iter().enumerate());
                let pairs =
                    by_mills.filter(|(mills, _)| way.mills.contains(mills)).map(|(_, pairs)| pairs);
                let row = |other| is_free(other).then_some([other, mover]);
                self.raise(best, pairs.collect(), target.as_deref(), &row, piece);
            }
        }
    }

    fn pairs(&self, from: PointSet, to: Point) -> Arc<[Pairs]> {
        self.columns.pairs(&ColumnMove {
            shape: self.shape,
            from: from & self.half,
            to: self.half & to,
            passes: true,
            mills: self.possible(to, self.mover - from, from),
        })
    }

    /// Raises `best` to the worth of the best man to take from the mover. `fewer` holds the
    /// positions with one man less.
    pub fn captures<C: Cell>(&self, fewer: &Sheet<C>, best: &mut [Block<C>]) {
        let piece = &mut [[C::NO_MOVE; LANES]; PIECE];
        let mut in_mills = vec![[C::NO_MOVE; LANES]; best.len()];
        let pairs = |man: Point| {
            let mills = if self.referee.rules.take_from_mills {
                Vec::new()
            } else {
                self.possible(man, self.mover, PointSet::EMPTY)
            };
            let from = self.half & man;
            let to = PointSet::EMPTY;
            self.columns.pairs(&ColumnMove { shape: self.shape, from, to, passes: false, mills })
        };
        for men in self.mover.map(PointSet::from).chain([self.half]) {
            let lists: Vec<_> = men.map(pairs).collect();
            let row = |closer| Some([self.mover - men, closer]);
            self.raise(
                best,
                lists.iter().map(|lists| &lists[0]).collect(),
                Some(fewer),
                &row,
                piece,
            );
            let sheltered = lists.iter().flat_map(|lists| &lists[1..]);
            self.raise(&mut in_mills, sheltered.collect(), Some(fewer), &row, piece);
        }
        // Men in mills may be taken only where no other can.
        for (best, &in_mill) in best.as_flattened_mut().iter_mut().zip(in_mills.as_flattened()) {
            *best = if *best == C::NO_MOVE { in_mill } else { *best };
        }
    }

    /// Of the mills through a point that `men` allow on the row half, and that do not need the
    /// point `left`: the other points on the column half.
    fn possible(&self, point: Point, men: PointSet, left: PointSet) -> Vec<PointSet> {
        let within = (men | self.half) - left;
        let pairs = self.referee.partners(point).iter().filter(|&&pair| within.contains(pair));
        pairs.map(|&pair| pair & self.half).collect()
    }

    /// Raises the first slot of each pair to the cell of its second in `target`. For the other
    /// side's men of a row, `after` gives the target's row, if the move is legal. `piece` is room to
    /// work in.
    fn raise<C: Cell>(
        &self,
        best: &mut [Block<C>],
        mut lists: Vec<&Pairs>,
        target: Option<&Sheet<C>>,
        after: &dyn Fn(PointSet) -> Option<[PointSet; 2]>,
        piece: &mut [Block<C>; PIECE],
    ) {
        lists.retain(|pairs| !pairs.all.is_empty());
        if lists.is_empty() {
            return;
        }
        let after: [_; LANES] = std::array::from_fn(|lane| after(*self.others.get(lane)?));
        let Some(target) = target else {
            piece.fill(after.map(|row| if row.is_some() { C::LOST } else { C::NO_MOVE }));
            return lists.iter().for_each(|pairs| raise(self.cpu, best, &pairs.all, piece));
        };
        let mut rows = [None; LANES];
        let mut shuffles = [[0; LANES]; LANES];
        for (lane, men) in after.into_iter().enumerate() {
            if let Some((shape, class, shuffle)) = men.map(|men| self.columns.locate(men)) {
                rows[lane] = Some(target.row(shape, class));
                shuffles[lane] = shuffle;
            }
        }
        let no_moves = [[C::NO_MOVE; LANES]; PIECE / LANES];
        let width = rows.iter().flatten().next().map_or(0, |row| row.len() * LANES);
        for (number, first) in (0..width).step_by(PIECE).enumerate() {
            if lists.iter().all(|pairs| pairs.in_piece(number).is_empty()) {
                continue;
            }
            let mut parts = [&no_moves[..]; LANES];
            for (part, row) in parts.iter_mut().zip(&rows) {
                if let Some(row) = row {
                    *part = &row[first / LANES..];
                }
            }
            let joined = &mut piece[..PIECE.min(width - first)];
            C::join(self.cpu, Join { rows: parts, shuffles: &shuffles, joined });
            lists.iter().for_each(|pairs| raise(self.cpu, best, pairs.in_piece(number), piece));
        }
    }
}

#[inline(never)]
fn raise<C: Cell>(cpu: Cpu, best: &mut [Block<C>], pairs: &[Pair], piece: &[Block<C>; PIECE]) {
    cpu.run(
        #[inline(always)]
        move || {
            let mut one = |pair: Pair| {
                let [before, after] = pair.slots();
                let mut block = best[before];
                let cells = piece[after];
                for lane in 0..LANES {
                    block[lane] = block[lane].max(cells[lane]);
                }
                best[before] = block;
            };
            let (eights, rest) = pairs.as_chunks::<8>();
            for eight in eights {
                prefetch(eight.as_ptr().wrapping_byte_add(4 * LINE));
                eight.iter().for_each(|&pair| one(pair));
            }
            rest.iter().for_each(|&pair| one(pair));
        },
    );
}
