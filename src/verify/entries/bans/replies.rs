//! The positions in which the owner has just swung, and the opponent replies.

use std::sync::Arc;

use morris_tb_core::internal::classes::FastMap;

use super::owners::{BansByMen, Frame, Frames};
use super::turns::{OWNERS_A_TASK, Turns};
use super::{Kind, Name};
use crate::game::{Ban, Point, PointSet};
use crate::subsets::{self, Numbering, Subsets};
use crate::verify::entries::cell::Cell;
use crate::verify::entries::checker::{Checker, finish};
use crate::verify::referee::{Deed, Referee, Way};
use crate::{Result, parallel};

pub(super) struct Replies<C> {
    /// By the least image of the owner's men, and its ban.
    lists: FastMap<(PointSet, Ban), List<C>>,
    /// The opponent's men, by which the lists go. They leave the point empty that the owner has left.
    pub opponents: Arc<Subsets>,
}

pub(super) struct List<C> {
    pub cells: Vec<C>,
    /// Where a ban on the opponent too would change a cell: its rank, that ban, and the other cell.
    /// They are in the order of their ranks, and no rank has two.
    both_banned: Vec<(u32, Ban, C)>,
}

impl<C: Cell> Replies<C> {
    #[inline(always)]
    pub fn list(&self, men: PointSet, ban: Ban) -> &List<C> {
        &self.lists[&(men, ban)]
    }
}

impl<C: Cell> List<C> {
    /// A cell, if the side to move may not make this move.
    #[inline(always)]
    fn cell_with(&self, rank: usize, ban: Ban) -> C {
        let found = self
            .both_banned
            .binary_search_by_key(&(rank, ban), |&(rank, ban, _)| (rank as usize, ban));
        found.map_or(self.cells[rank], |at| self.both_banned[at].2)
    }
}

/// One way of replying, with the tables after it. It has no turns if it ends the game.
struct Onward<'a, C> {
    way: Way,
    turns: Option<&'a Turns<C>>,
    replies: Option<&'a Replies<C>>,
}

/// What a reply's captures can leave of the owner's men.
struct Left<'a> {
    men: PointSet,
    frame: Frame<'a>,
    numbering: Numbering<'a>,
}

/// What is needed to list the replies of one subspace.
struct Replier<'a, C> {
    referee: &'a Referee,
    frames: &'a Frames,
    name: Name,
    opponents: &'a Subsets,
    ways: Vec<Onward<'a, C>>,
    /// The bans that the replying side can have.
    own_bans: &'a BansByMen,
    /// Each place that a man can come from, with the points that it reaches on an empty board.
    paths: Vec<(Option<Point>, PointSet)>,
}

/// One owner with one ban. By way, it has what can be left, with the list of the owner's next turn.
struct Owner<'a, C> {
    men: PointSet,
    ban: Ban,
    next: Vec<Vec<(&'a Left<'a>, &'a [C])>>,
}

impl<C: Cell> Replier<'_, C> {
    #[inline(always)]
    fn add_lists(&self, men: PointSet, lists: &mut Vec<((PointSet, Ban), List<C>)>) {
        let swings = self.referee.swings(men);
        if swings.is_empty() {
            return;
        }
        let left = Vec::from_iter(self.ways.iter().map(|onward| self.left(men, onward)));
        for ban in swings {
            let mut next = Vec::new();
            for (onward, left) in self.ways.iter().zip(&left) {
                let list = |left: &Left| {
                    let ban = self.referee.bars(left.men, ban).then(|| left.frame.ban(ban));
                    onward.turns.map(|turns| turns.list(left.frame.least, ban))
                };
                next.push(left.iter().filter_map(|left| Some((left, list(left)?))).collect());
            }
            lists.push(((men, ban), self.list(&Owner { men, ban, next })));
        }
    }

    fn left<'a>(&'a self, men: PointSet, onward: &Onward<'a, C>) -> Vec<Left<'a>> {
        let mut all = Vec::new();
        if let Some(turns) = onward.turns {
            self.referee.take(men, onward.way.captures.into(), &mut |men| {
                let frame = self.frames.of(men);
                let numbering =
                    Numbering::new(&turns.opponents, frame.in_order(self.referee.points - men));
                all.push(Left { men, frame, numbering });
            });
        }
        all
    }

    #[inline(always)]
    fn list(&self, owner: &Owner<C>) -> List<C> {
        let Name { subspace, detail, .. } = self.name;
        let open = self.referee.points - owner.men - owner.ban.to;
        let opponents = subsets::sets(self.opponents, self.frames.in_order(open));
        let mut cells = vec![C::NO_MOVE; opponents.len()];
        // The moves that close a mill: the rank, the move and its worth.
        let mut closing = Vec::new();
        for &(from, ends) in self.paths.iter().filter(|(from, _)| open.contains(*from)) {
            for to in ends - owner.men {
                self.add_move(owner, from, to, &opponents, &mut cells, &mut closing);
            }
        }
        closing.sort_unstable_by_key(|&(rank, _, worth)| (rank, worth));
        let mut both_banned = Vec::new();
        for moves in closing.chunk_by(|a, b| a.0 == b.0) {
            let Some((&(rank, best_move, best), lesser)) = moves.split_last() else { continue };
            let without =
                lesser.last().map_or(C::NO_MOVE, |lesser| lesser.2).max(cells[rank as usize]);
            cells[rank as usize] = best.max(without);
            if best > without && self.can_be_banned(opponents[rank as usize], best_move) {
                let mut cell = [without];
                finish(self.referee, subspace, detail, &mut cell);
                both_banned.push((rank, best_move, cell[0]));
            }
        }
        finish(self.referee, subspace, detail, &mut cells);
        both_banned.shrink_to_fit();
        List { cells, both_banned }
    }

    /// Makes one move wherever it is legal. It raises `cells`, or is added to `closing`.
    #[inline(always)]
    fn add_move(
        &self,
        owner: &Owner<C>,
        from: Option<Point>,
        to: Point,
        opponents: &[PointSet],
        cells: &mut [C],
        closing: &mut Vec<(u32, Ban, C)>,
    ) {
        let deed = if from.is_some() { Deed::Move } else { Deed::Place };
        let way_of = |mills| {
            let fits =
                |onward: &Onward<C>| onward.way.deed == deed && onward.way.mills.contains(&mills);
            self.ways.iter().position(fits).expect("each move has its way")
        };
        let without_mill = way_of(0);
        let pairs = self.referee.partners(to).iter().copied();
        let pairs = Vec::from_iter(pairs.filter(|&pair| (pair & (owner.men | from)).is_empty()));
        let touched = PointSet::from(from) | to;
        for (first, some) in (0..).step_by(64).zip(opponents.chunks(64)) {
            // Bit n of each is about the nth of these opponents.
            let legal = matching(some, touched, from.into());
            let closes = pairs.iter().fold(0, |any, &pair| any | matching(some, pair, pair));
            for at in ones(legal & !closes) {
                let worth = self.worth(owner, without_mill, some[at] ^ touched);
                cells[first + at] = cells[first + at].max(worth);
            }
            for at in ones(legal & closes) {
                let moved = some[at] ^ touched;
                let way = way_of(self.referee.mills_with(moved, to));
                match from {
                    Some(from) => {
                        let back = Ban { from: to, to: from };
                        let worth = match self.ways[way].replies {
                            Some(replies) if self.referee.bars(moved, back) => {
                                self.worth_of_swing(owner, way, replies, moved, back)
                            }
                            _ => self.worth(owner, way, moved),
                        };
                        closing.push(((first + at) as u32, Ban { from, to }, worth));
                    }
                    None => {
                        cells[first + at] = cells[first + at].max(self.worth(owner, way, moved))
                    }
                }
            }
        }
    }

    /// The worth of a reply that sets no ban, and leaves its side these men.
    #[inline(always)]
    fn worth(&self, owner: &Owner<C>, way: usize, moved: PointSet) -> C {
        let worths = owner.next[way].iter().map(|(left, list)| list[left.numbering.rank(moved)]);
        self.by_way(way, worths.max().unwrap_or(C::LOST))
    }

    /// The same for one that bans the way `back`. The two sides then change roles.
    #[inline(always)]
    fn worth_of_swing(
        &self,
        owner: &Owner<C>,
        way: usize,
        replies: &Replies<C>,
        moved: PointSet,
        back: Ban,
    ) -> C {
        let frame = self.frames.of(moved);
        let list = replies.list(frame.least, frame.ban(back));
        let open = self.referee.points - moved - back.to;
        let mut best = C::NO_MOVE;
        for (left, _) in &owner.next[way] {
            best =
                best.max(list.cell_with(
                    frame.rank(&replies.opponents, open, left.men),
                    frame.ban(owner.ban),
                ));
        }
        self.by_way(way, best)
    }

    /// A placement or capture ends a wait.
    #[inline(always)]
    fn by_way(&self, way: usize, worth: C) -> C {
        if self.referee.limited && self.ways[way].way.is_progress() {
            worth.outcome()
        } else {
            worth
        }
    }

    #[inline(always)]
    fn can_be_banned(&self, men: PointSet, path: Ban) -> bool {
        let frame = self.frames.of(men);
        self.own_bans.get(&frame.least).is_some_and(|bans| bans.contains(&frame.ban(path)))
    }
}

/// A bit for each of up to 64 sets, which says whether it has just `men` on some points.
#[inline(always)]
fn matching(sets: &[PointSet], points: PointSet, men: PointSet) -> u64 {
    sets.iter().enumerate().fold(0, |bits, (at, &set)| bits | u64::from(set & points == men) << at)
}

/// The places of the bits that are set.
#[inline(always)]
fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

impl<C: Cell> Checker<'_, C> {
    /// The tables that it follows from are made.
    pub(super) fn replies(&self, name: Name) -> Result<Replies<C>> {
        let Self { referee, bans, cpu, job, .. } = self;
        let subspace = name.subspace;
        let onward = |way: Way| {
            let after = |kind| way.after().map(|subspace| Name { kind, subspace, ..name });
            let turns = after(Kind::Turns).map(|name| &*bans.turns[&name]);
            let may_swing = way.moves_into_mills() && referee.may_swing(subspace);
            let replies =
                after(Kind::Replies).filter(|_| may_swing).map(|name| &*bans.replies[&name]);
            Onward { way, turns, replies }
        };
        let ways = Vec::from_iter(referee.ways(subspace).into_iter().map(onward));
        let has = |deed| ways.iter().any(|onward| onward.way.deed == deed);
        let mut paths = Vec::from_iter(has(Deed::Place).then_some((None, referee.points)));
        if has(Deed::Move) {
            paths.extend(referee.points.map(|from| (Some(from), referee.reach(subspace, from))));
        }
        let points = referee.points.len() - usize::from(subspace.other) - 1;
        let opponents = bans.subsets.of(points, subspace.mover.into());
        let replier = Replier {
            referee,
            frames: &bans.owners.frames,
            name,
            opponents: &opponents,
            ways,
            own_bans: &bans.owners.with(subspace.mover),
            paths,
        };
        let owners = Vec::from_iter(bans.owners.with(subspace.other).keys().copied());
        let lists = parallel::map(owners.chunks(OWNERS_A_TASK), |owners| {
            job.go_on()?;
            let mut lists = Vec::new();
            cpu.run(
                #[inline(always)]
                || {
                    for &men in owners {
                        replier.add_lists(men, &mut lists);
                    }
                },
            );
            Ok(lists)
        })?;
        Ok(Replies { lists: lists.into_iter().flatten().collect(), opponents })
    }
}
