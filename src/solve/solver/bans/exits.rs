//! The exits of the men that can have a ban, valued a position at a time.
//!
//! The passes value a swing as if it set no ban. Where that is too much, their result is corrected.
//! And only an exit can be banned, so the second best of them is what a ban leaves.

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use morris_tb_core::internal::graph::{Exit, MoveKind};
use morris_tb_core::internal::table::{Detail, stored_wait};

use super::formations::{Formation, Formations, Found};
use super::ranking::Ranking;
use super::replies::{ReplyCard, ReplyDeck};
use super::{Bans, places};
use crate::Result;
use crate::game::{Ban, Game, Point, PointSet, Position, Subspace};
use crate::solve::kernels::word::Word;
use crate::solve::sheets::cell::Cell;
use crate::solve::sheets::reader::SheetReader;
use crate::solve::sheets::shared::SharedPlane;
use crate::solve::sheets::sheet::Sheet;
use crate::solve::solver::Solver;
use crate::subsets::{self, Numbering, Subsets};

/// An exit, and the sheet that values its moves as if they set no ban.
pub(in crate::solve::solver) type Target<C> = (Exit, Arc<Sheet<C>>);

/// All exits of one subspace.
pub(super) struct Exits<'a, C: Cell> {
    game: &'a Game,
    subspace: Subspace,
    /// The mover's.
    pub formations: Arc<Formations>,
    /// The opponent's men beside a formation.
    others: Arc<Subsets>,
    ways: Vec<Way<'a, C>>,
}

/// The moves of one exit.
struct Way<'a, C: Cell> {
    exit: &'a Exit,
    target: SheetReader<'a, C>,
    /// `None` if there is no swing among them, or they end the game.
    replies: Option<Arc<ReplyDeck>>,
    /// The opponent's men on the cards of those replies.
    left: Arc<Subsets>,
    /// Where the sheet counts waits, the plies that such a move's wait takes beyond its own.
    wait: Option<u16>,
}

/// A move that a formation has where no opposing man is in the way.
struct Path<'a, C: Cell> {
    way: &'a Way<'a, C>,
    from: Option<Point>,
    to: Point,
    /// The men that it leaves.
    moved: PointSet,
    /// If it is a swing whose ban changes a reply: the card of those replies.
    replies: Option<(Found<'a>, &'a ReplyCard)>,
}

impl<'a, C: Cell> Exits<'a, C> {
    pub fn new(solver: &'a Solver, bans: &Bans, subspace: Subspace, all: &'a [Target<C>]) -> Self {
        let game = solver.index.game();
        let points = game.board().size() - usize::from(subspace.mover);
        let way = |(exit, target): &'a Target<C>| {
            let input = exit.input(game).filter(|_| bans.plan.may_swing(subspace, exit));
            Way {
                exit,
                target: SheetReader::new(solver.locator(), target),
                replies: input.map(|input| bans.reply_deck(input)),
                left: bans.subsets.of(points - 1, exit.after(exit.captures).mover.into()),
                wait: (C::DETAIL > solver.input_detail).then_some(exit.is_quiet().into()),
            }
        };
        Self {
            game,
            subspace,
            formations: bans.formations.with(subspace.mover),
            others: bans.subsets.of(points, subspace.other.into()),
            ways: all.iter().map(way).collect(),
        }
    }

    /// Every way to add the opponent's men to a formation, by rank.
    #[inline(always)]
    pub fn others(&self, formation: &Formation) -> Vec<PointSet> {
        subsets::sets(&self.others, self.beside(formation))
    }

    #[inline(always)]
    fn beside(&self, formation: &Formation) -> impl Iterator<Item = Point> {
        self.formations.in_order(self.game.board().points() - formation.men)
    }

    /// Ranks a formation's exits against some of [`Exits::others`], in their order.
    #[inline(always)]
    pub fn rank(&self, formation: &Formation, others: &[PointSet]) -> Vec<Ranking> {
        self.rank_paths(formation, &self.paths(formation), others)
    }

    #[inline(always)]
    fn rank_paths(
        &self,
        formation: &Formation,
        paths: &[Path<C>],
        others: &[PointSet],
    ) -> Vec<Ranking> {
        let mut rankings = vec![Ranking::default(); others.len()];
        for path in paths {
            let places = places(others.iter().map(|other| !other.contains(path.to)));
            let victims = Vec::from_iter(places.iter().map(|&place| others[place as usize]));
            let target = &path.way.target;
            let mut worths = if others.len() == self.others.len() {
                target.card_worths(&victims, |victims| [victims, path.moved])
            } else {
                target.worths(&victims, |victims| [victims, path.moved])
            };
            if let Some((found, card)) = path.replies {
                let open = self.game.board().points() - formation.men - path.to;
                let numbering = Numbering::new(&path.way.left, found.in_order(open));
                for (worth, &victims) in worths.iter_mut().zip(&victims) {
                    *worth = self.best_capture(path.way, card, &numbering, victims, *worth);
                }
            }
            let bannable = path.from.map(|from| Ban { from, to: path.to });
            for (&worth, &place) in worths.iter().zip(&places) {
                rankings[place as usize].add(bannable, worth);
            }
        }
        rankings
    }

    fn paths(&self, formation: &Formation) -> Vec<Path<'_, C>> {
        let board = self.game.board();
        let men = formation.men;
        let hands = [self.subspace.mover_hand, self.subspace.other_hand];
        let alone = Position::from_parts([men, PointSet::EMPTY], hands, Default::default());
        let mut paths = Vec::new();
        let _ = self.game.try_paths(&alone, board.points(), |from, to| {
            let mills = board.mills_at(men - from, to);
            let is_its_way = |Way { exit, .. }: &&Way<C>| {
                from.is_none() == (exit.kind == MoveKind::Place) && exit.allows_mills(mills)
            };
            if let Some(way) = self.ways.iter().find(is_its_way) {
                let replies = from.and_then(|from| self.replies(way, formation, Ban { from, to }));
                paths.push(Path { way, from, to, moved: (men - from) | to, replies });
            }
            Continue(())
        });
        paths
    }

    fn replies(
        &'a self,
        way: &'a Way<C>,
        formation: &Formation,
        Ban { from, to }: Ban,
    ) -> Option<(Found<'a>, &'a ReplyCard)> {
        let deck =
            way.replies.as_ref().filter(|_| formation.swings().contains(&Ban { from, to }))?;
        let has_way_back = "the way back from a swing is a swing too";
        let found = self.formations.find((formation.men - from) | to).expect(has_way_back);
        let number = found.card(Ban { from: to, to: from }).expect(has_way_back);
        Some((found, deck.card(number)?))
    }

    /// The worth of a swing with its ban. It is at most `unbanned`, and mostly that.
    #[inline(always)]
    fn best_capture(
        &self,
        way: &Way<C>,
        card: &ReplyCard,
        numbering: &Numbering,
        victims: PointSet,
        unbanned: u16,
    ) -> u16 {
        let mut best = u16::NO_MOVE;
        if way.exit.captures == 1 {
            for man in self.game.capturable(victims) {
                best = best.max(way.in_sheet(card.worths.get(numbering.rank(victims - man))));
                if best == unbanned {
                    break;
                }
            }
        } else {
            for taken in self.game.capture_sets(victims, way.exit.captures) {
                best = best.max(way.in_sheet(card.worths.get(numbering.rank(victims - taken))));
            }
        }
        best
    }

    /// The opponent's men against which a formation's swing may be worth less than the passes found.
    #[inline(always)]
    fn overrated(&self, formation: &Formation, paths: &[Path<C>]) -> Vec<PointSet> {
        if paths.iter().all(|path| path.replies.is_none()) {
            return Vec::new();
        }
        let numbering = Numbering::new(&self.others, self.beside(formation));
        let mut marks = vec![false; self.others.len()];
        for &Path { way, to, replies, .. } in paths {
            let Some((found, card)) = replies else { continue };
            let Some(changed) = card.changed.as_ref().filter(|_| way.exit.captures == 1) else {
                return self.others(formation);
            };
            let open = self.game.board().points() - formation.men - to;
            for &image in changed {
                let left = found.source(image);
                for taken in open - left {
                    marks[numbering.rank(left | taken)] = true;
                }
            }
        }
        let others = self.others(formation);
        places(marks.into_iter()).iter().map(|&rank| others[rank as usize]).collect()
    }
}

impl<C: Cell> Way<'_, C> {
    /// A reply card's worth, as the sheet counts it.
    #[inline(always)]
    fn in_sheet(&self, worth: u16) -> u16 {
        match self.wait {
            Some(wait) => u16::of(stored_wait(worth.value(Detail::Outcomes).outcome(), wait)),
            None => worth,
        }
    }
}

impl Solver<'_> {
    /// Puts the true worth of the best exit into each of a sheet's positions that has a swing.
    pub(in crate::solve::solver) fn correct_exits<C: Cell>(
        &self,
        bans: &Bans,
        sheet: &mut Sheet<C>,
        targets: &[Target<C>],
    ) -> Result<()> {
        let grid = sheet.grid().clone();
        let exits = Exits::new(self, bans, grid.subspace, targets);
        let locator = self.locator();
        locator.prepare(&grid);
        let shared = |plane| SharedPlane::new(self.index, plane, None);
        let planes = Vec::from_iter(sheet.planes.iter_mut().map(shared));
        self.each_formation(
            &exits.formations,
            #[inline(always)]
            |formation, _: &mut ()| {
                let paths = exits.paths(formation);
                let others = exits.overrated(formation, &paths);
                if others.is_empty() {
                    return;
                }
                let rankings = exits.rank_paths(formation, &paths, &others);
                for (&other, ranking) in others.iter().zip(rankings) {
                    let spot = locator.spot(&grid, locator.numbers([formation.men, other]));
                    for plane in &planes {
                        plane.overwrite(spot, C::Word::from_wide(ranking.best));
                    }
                }
            },
        )?;
        Ok(())
    }
}
