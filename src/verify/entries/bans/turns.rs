//! The positions in which the owner is to move.

use std::sync::Arc;

use morris_tb_core::internal::classes::FastMap;

use super::owners::Frames;
use super::replies::Replies;
use super::{Kind, Name};
use crate::game::{Ban, PointSet, Subspace};
use crate::index::Men;
use crate::subsets::{self, Numbering, Subsets};
use crate::verify::entries::batch::{Batch, Target};
use crate::verify::entries::cell::Cell;
use crate::verify::entries::checker::{Checker, finish};
use crate::verify::entries::columns::Columns;
use crate::verify::entries::lanes::{Block, LANES, Shuffle};
use crate::verify::entries::sheet::Sheet;
use crate::verify::referee::{Referee, Way};
use crate::{Result, parallel};

pub(super) const OWNERS_A_TASK: usize = 64;

pub(in crate::verify::entries) struct Turns<C> {
    /// By the least image of the owner's men.
    lists: FastMap<PointSet, Lists<C>>,
    frames: Arc<Frames>,
    /// The opponent's men on all other points, by which the lists go.
    pub(super) opponents: Arc<Subsets>,
}

struct Lists<C> {
    unbanned: Vec<C>,
    banned: Vec<(Ban, Vec<C>)>,
}

impl<C: Cell> Turns<C> {
    /// The list of a least image, under a ban or none.
    pub(super) fn list(&self, men: PointSet, ban: Option<Ban>) -> &[C] {
        let lists = &self.lists[&men];
        let Some(ban) = ban else { return &lists.unbanned };
        let found = lists.banned.iter().find(|(known, _)| *known == ban);
        &found.expect("each ban that can hold has a list").1
    }

    /// Replaces the cells of those positions of a batch that it has.
    pub fn overwrite(&self, batch: &Batch, cells: &mut [Block<C>]) {
        batch.cpu.run(
            #[inline(always)]
            || {
                for (block, &[mover, other]) in
                    cells.iter_mut().zip(&batch.columns.slots(batch.shape).men)
                {
                    let men = mover | batch.mover;
                    let frame = self.frames.of(men);
                    let Some(lists) = self.lists.get(&frame.least) else { continue };
                    let open = batch.referee.points - men;
                    for (cell, &row) in block.iter_mut().zip(&batch.others) {
                        *cell = lists.unbanned[frame.rank(&self.opponents, open, row | other)];
                    }
                }
            },
        );
    }
}

/// Reads single cells of a sheet. It is quick while the row stays the same.
struct Finger<'a, C> {
    sheet: &'a Sheet<C>,
    columns: &'a Columns<'a>,
    half: PointSet,
    row: Option<Row<'a, C>>,
}

struct Row<'a, C> {
    men: Men,
    blocks: &'a [Block<C>],
    shuffle: Shuffle,
}

impl<C: Cell> Finger<'_, C> {
    #[inline(always)]
    fn cell(&mut self, men: Men) -> C {
        let on_row = men.map(|men| men - self.half);
        let Row { blocks, shuffle, .. } = match &self.row {
            Some(row) if row.men == on_row => row,
            _ => {
                let (shape, class, shuffle) = self.columns.locate(on_row);
                self.row.insert(Row { men: on_row, blocks: self.sheet.row(shape, class), shuffle })
            }
        };
        let slot = self.columns.find(men.map(|men| men & self.half));
        blocks[slot / LANES][usize::from(shuffle[slot % LANES])]
    }
}

/// What is needed to list the turns of one subspace.
struct Turner<'a, C> {
    referee: &'a Referee,
    columns: &'a Columns<'a>,
    half: PointSet,
    frames: &'a Frames,
    name: Name,
    opponents: &'a Subsets,
    /// The best of the moves that close no mill, or place.
    unbannable: &'a Sheet<C>,
    /// The ways of the other moves, each with the replies to its swings.
    closing: Vec<(&'a Target<C>, Option<&'a Replies<C>>)>,
}

impl<C: Cell> Turner<'_, C> {
    fn finger<'a>(&'a self, sheet: &'a Sheet<C>) -> Finger<'a, C> {
        Finger { sheet, columns: self.columns, half: self.half, row: None }
    }

    #[inline(always)]
    fn lists(&self, men: PointSet, bans: impl Iterator<Item = Ban>) -> Lists<C> {
        let Name { subspace, detail, .. } = self.name;
        let opponents =
            subsets::sets(self.opponents, self.frames.in_order(self.referee.points - men));
        let mut unbannable = Vec::with_capacity(opponents.len());
        let mut finger = self.finger(self.unbannable);
        for &opponent in &opponents {
            unbannable.push(finger.cell([men, opponent]));
        }
        let mut closing = Vec::new();
        for (path, mills) in self.closing_paths(subspace, men) {
            let way = self.closing.iter().find(|((way, _), _)| way.mills.contains(&mills));
            let &(target, replies) = way.expect("each move has its way");
            closing.push((path, self.worths(men, path, target, replies, &opponents)));
        }
        let list = |ban: Option<Ban>| {
            let mut cells = unbannable.clone();
            for (_, worths) in closing.iter().filter(|(path, _)| Some(*path) != ban) {
                cells.iter_mut().zip(worths).for_each(|(cell, &worth)| *cell = worth.max(*cell));
            }
            finish(self.referee, subspace, detail, &mut cells);
            cells
        };
        Lists { unbanned: list(None), banned: bans.map(|ban| (ban, list(Some(ban)))).collect() }
    }

    /// The slides or flights of these men that close mills, with the number of those.
    fn closing_paths(&self, subspace: Subspace, men: PointSet) -> Vec<(Ban, usize)> {
        let mut paths = Vec::new();
        if !self.closing.is_empty() {
            for from in men {
                for to in self.referee.reach(subspace, from) - men {
                    paths.push((Ban { from, to }, self.referee.mills_with(men - from, to)));
                }
            }
        }
        paths.retain(|&(_, mills)| mills > 0);
        paths
    }

    /// What a move that closes a mill is worth against each opponent.
    #[inline(always)]
    fn worths(
        &self,
        men: PointSet,
        Ban { from, to }: Ban,
        (way, sheet): &Target<C>,
        replies: Option<&Replies<C>>,
        opponents: &[PointSet],
    ) -> Vec<C> {
        let moved = (men - from) | to;
        let back = Ban { from: to, to: from };
        let mut worths = vec![C::NO_MOVE; opponents.len()];
        let legal = worths.iter_mut().zip(opponents).filter(|(_, opponent)| !opponent.contains(to));
        match (sheet, replies) {
            (None, _) => legal.for_each(|(worth, _)| *worth = C::LOST),
            (_, Some(replies)) if self.referee.bars(moved, back) => {
                let frame = self.frames.of(moved);
                let after = &replies.list(frame.least, frame.ban(back)).cells;
                let open = self.referee.points - moved - from;
                let numbering = Numbering::new(&replies.opponents, frame.in_order(open));
                for (worth, &opponent) in legal {
                    *worth = self.best_capture(way, opponent, &numbering, after);
                }
            }
            (Some(sheet), _) => {
                let mut finger = self.finger(sheet);
                for (worth, &opponent) in legal {
                    *worth = finger.cell([opponent, moved]);
                }
            }
        }
        worths
    }

    /// The worth of a swing with its best captures. `after` is the list of the replies to it.
    #[inline(always)]
    fn best_capture(&self, way: &Way, victims: PointSet, numbering: &Numbering, after: &[C]) -> C {
        let mut best = C::NO_MOVE;
        let mut add = |left| best = best.max(after[numbering.rank(left)]);
        if way.captures == 1 {
            self.referee.exposed(victims).for_each(|man| add(victims - man));
        } else {
            self.referee.take(victims, way.captures.into(), &mut add);
        }
        if self.referee.limited && way.is_progress() { best.outcome() } else { best }
    }
}

impl<C: Cell> Checker<'_, C> {
    /// The tables that it follows from are made.
    pub(super) fn turns(&mut self, name: Name) -> Result<Turns<C>> {
        let subspace = name.subspace;
        let targets = self.targets(subspace, name.detail)?;
        let mut plain = targets.clone();
        plain.retain(|(way, _)| !way.moves_into_mills() || way.mills.contains(&0));
        for (way, _) in plain.iter_mut().filter(|(way, _)| way.moves_into_mills()) {
            way.mills = 0..=0;
        }
        let unbannable = self.fill(subspace, &|batch, best| batch.moves(subspace, &plain, best))?;

        let bans = &self.bans;
        let replies = |way: &Way| {
            let name = Name { kind: Kind::Replies, subspace: way.after()?, ..name };
            bans.replies.get(&name).map(Arc::as_ref)
        };
        let closing = targets.iter().filter(|(way, _)| way.moves_into_mills());
        let points = self.referee.points.len() - usize::from(subspace.mover);
        let opponents = bans.subsets.of(points, subspace.other.into());
        let frames = bans.owners.frames.clone();
        let turner = Turner {
            referee: self.referee,
            columns: &self.columns,
            half: self.index.columns.points,
            frames: &frames,
            name,
            opponents: &opponents,
            unbannable: &unbannable,
            closing: closing.map(|target| (target, replies(&target.0))).collect(),
        };
        let owners = bans.owners.with(subspace.mover);
        let mut owners = Vec::from_iter(owners.iter());
        // Owners that are alike on the row half read the same rows.
        owners.sort_by_cached_key(|&(&men, _)| frames.of(men - turner.half).least.bits());
        let Self { cpu, job, .. } = *self;
        let lists = parallel::map(owners.chunks(OWNERS_A_TASK), |owners| {
            job.go_on()?;
            let mut lists = Vec::new();
            cpu.run(
                #[inline(always)]
                || {
                    for &(&men, bans) in owners {
                        lists.push((men, turner.lists(men, bans.iter().copied())));
                    }
                },
            );
            Ok(lists)
        })?;
        self.cache.spares.recycle(unbannable);
        Ok(Turns { lists: lists.into_iter().flatten().collect(), frames, opponents })
    }
}
