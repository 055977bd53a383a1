//! Move ordering: the stored move, captures, blocks, killers, and then what has cut off most.

use std::ops::ControlFlow::Continue;

use super::scale::MAX_PLY;
use crate::engine::eval::Assessment;
use crate::game::{Game, Move, Point, PointSet, Position};

const STORED: u32 = 1 << 21;
const CAPTURE: u32 = 1 << 19;
const BLOCK: u32 = 1 << 18;
const KILLER: u32 = 1 << 16;
/// Credit stays within this, either way.
const CREDIT: i32 = 1 << 14;

/// A move and its rank, as one number that sorts by rank. From the low bit up it holds 32 bits of
/// captures, 5 of the end, 5 of the origin, and the rank. A placement has its end as its origin.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ranked(u64);

impl Ranked {
    #[inline(always)]
    fn new(rank: u32, path: usize, captures: PointSet) -> Self {
        Self(u64::from(rank) << 42 | (path as u64) << 32 | u64::from(captures.bits()))
    }

    #[inline(always)]
    fn path(self) -> usize {
        (self.0 >> 32) as usize & 1023
    }

    /// Its points. [`Game::completed`] makes a move of them that can be played.
    #[inline(always)]
    pub fn mv(self) -> Move {
        let point = |index: usize| Point::new(index & 31).unwrap_or_else(|| unreachable!());
        let from = point(self.path() >> 5);
        let to = point(self.path());
        Move::new((from != to).then_some(from), to, PointSet::from_bits(self.0 as u32))
    }

    /// A short, nonzero name for the move: its path, and its first capture or else 32.
    #[inline(always)]
    pub fn code(self) -> u32 {
        (self.path() as u32) << 7 | (self.0 as u32).trailing_zeros() << 1 | 1
    }

    /// Whether it is none of the moves that are tried early.
    #[inline(always)]
    pub fn is_ordinary(self) -> bool {
        self.0 >> 42 < u64::from(KILLER)
    }
}

#[inline(always)]
fn path(from: Option<Point>, to: Point) -> usize {
    from.unwrap_or(to).index() << 5 | to.index()
}

/// The moves of every node on the current line, each node's after its parent's.
pub struct Order {
    list: Vec<Ranked>,
    killers: [[usize; 2]; MAX_PLY],
    /// By the parity of the ply, and by path.
    credit: [[i16; 1024]; 2],
}

impl Order {
    pub fn new() -> Self {
        let list = Vec::with_capacity(512);
        Self { list, killers: [[usize::MAX; 2]; MAX_PLY], credit: [[0; 1024]; 2] }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.list.len()
    }

    #[inline(always)]
    pub fn truncate(&mut self, len: usize) {
        self.list.truncate(len);
    }

    /// Lists the move of this code if it is legal and quiet, and gives its path.
    #[inline(always)]
    pub fn push_stored(&mut self, game: &Game, position: &Position, stored: u32) -> Option<usize> {
        let ranked = Ranked::new(STORED, stored as usize >> 7 & 1023, PointSet::EMPTY);
        (ranked.code() == stored && game.is_quiet_move(position, ranked.mv())).then(|| {
            self.list.push(ranked);
            ranked.path()
        })
    }

    /// Lists the captures. Best is to take a man that is about to make a mill, then one that
    /// blocks a mill of the mover, then one that could close or move at all.
    #[inline(always)]
    pub fn push_captures(
        &mut self,
        game: &Game,
        position: &Position,
        assessment: &Assessment,
        stored: u32,
    ) {
        let lookup = game.board().lookup();
        let victims = position.other();
        let capturable = game.capturable(victims);
        let mobile = lookup.near(game.empty(position));
        let _ = game.try_paths(
            position,
            assessment.chances,
            #[inline(always)]
            |from, to| {
                let threats = assessment.threats - to;
                let kinds = [
                    mobile,
                    lookup.near(threats),
                    lookup.completions((position.mover() - from) | to),
                    lookup.completions(victims | threats),
                ];
                let mut push = |men: PointSet| {
                    let bit = |n: usize| u32::from(!(kinds[n] & men).is_empty()) << n;
                    let rank = CAPTURE
                        | bit(0)
                        | bit(1)
                        | bit(2)
                        | bit(3)
                        | u32::from(threats != assessment.threats) << 4;
                    let ranked = Ranked::new(rank, path(from, to), men);
                    let first = STORED * u32::from(ranked.code() == stored);
                    self.list.push(Ranked::new(rank | first, ranked.path(), men));
                };
                let toll = game.toll(position, from, to);
                match toll.board {
                    0 if toll.hand == 0 => {}
                    0 => push(PointSet::EMPTY),
                    1 => capturable.for_each(|man| push(man.into())),
                    owed => game.capture_sets(victims, owed).into_iter().for_each(push),
                }
                Continue(())
            },
        );
    }

    /// Lists the moves that capture nothing, but for the one with the path `tried`.
    #[inline(always)]
    pub fn push_quiet(
        &mut self,
        game: &Game,
        position: &Position,
        assessment: &Assessment,
        ply: usize,
        tried: Option<usize>,
    ) {
        let killers = self.killers[ply];
        let credit = &self.credit[ply & 1];
        let _ = game.try_paths(
            position,
            game.board().points(),
            #[inline(always)]
            |from, to| {
                let path = path(from, to);
                if Some(path) == tried
                    || (assessment.chances.contains(to) && game.is_capture(position, from, to))
                {
                    return Continue(());
                }
                let rank = (i32::from(credit[path]) + CREDIT) as u32
                    + BLOCK * u32::from(assessment.threats.contains(to))
                    + KILLER * (2 * u32::from(path == killers[0]) + u32::from(path == killers[1]));
                self.list.push(Ranked::new(rank, path, PointSet::EMPTY));
                Continue(())
            },
        );
    }

    /// The quiet move that last cut off at this ply. It may not be legal now.
    #[inline(always)]
    pub fn killer(&self, ply: usize) -> Move {
        Ranked::new(0, self.killers[ply][0] & 1023, PointSet::EMPTY).mv()
    }

    #[inline(always)]
    pub fn set_killer(&mut self, ply: usize, mv: Move) {
        let Some(to) = mv.to() else { return };
        let killers = &mut self.killers[ply];
        let path = path(mv.from(), to);
        if killers[0] != path {
            *killers = [path, killers[0]];
        }
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Ranked {
        self.list[index]
    }

    /// Brings the best of the moves from `index` on to that place.
    #[inline(always)]
    pub fn promote(&mut self, index: usize) {
        let Some((best, rest)) = self.list[index..].split_first_mut() else { return };
        let mut top = best.0;
        for other in rest {
            let lesser = top.min(other.0);
            top = top.max(other.0);
            other.0 = lesser;
        }
        best.0 = top;
    }

    /// Notes that the move at `index` cut off, where those from `first` up to it did not.
    #[inline(always)]
    pub fn reward(&mut self, first: usize, index: usize, ply: usize, depth: i32) {
        let best = self.list[index];
        if !best.mv().captures().is_empty() {
            return;
        }
        self.set_killer(ply, best.mv());
        let amount = (16 * depth * depth).min(CREDIT / 8);
        for &tried in &self.list[first..=index] {
            let credit = &mut self.credit[ply & 1][tried.path()];
            let change = if tried == best { amount } else { -amount };
            *credit += (change - i32::from(*credit) * amount / CREDIT) as i16;
        }
    }
}
