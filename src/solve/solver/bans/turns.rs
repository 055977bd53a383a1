//! The owner's turn: what a position is worth when one of its moves is banned.
//!
//! Only a move that closes a mill can be banned, and that is an exit. So the exits are valued one by
//! one for each formation, and a card gets the best but for its ban. The best of them all replaces what
//! the passes have found, as those know no bans. Once the unit is solved, the other moves are added.

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use morris_tb_core::internal::graph::{self, Exit, MOST_MILLS, MoveKind};
use morris_tb_core::internal::table::{Detail, stored_wait};

use super::Bans;
use super::card::{Card, Measure};
use super::formations::{Formation, Formations};
use super::replies::ReplyDeck;
use crate::Result;
use crate::game::{Ban, Game, Point, PointSet, Position, Subspace};
use crate::solve::kernels::word::Word;
use crate::solve::runtime::workers::Stage;
use crate::solve::sheets::cell::Cell;
use crate::solve::sheets::reader::SheetReader;
use crate::solve::sheets::shared::SharedPlane;
use crate::solve::sheets::sheet::Sheet;
use crate::solve::solver::Solver;
use crate::subsets::{self, Numbering, Subsets};

/// The formations that a thread takes at a time.
pub(super) const FORMATIONS_A_TASK: usize = 64;

/// The cards of one formation. Their ranks are those of the opponent's men on all other points.
pub(super) struct Cards {
    /// In the order of the formation's bans.
    pub banned: Vec<Card>,
    /// With no ban.
    pub free: Card,
}

/// By formation, the worth of the best exit so far.
pub(crate) struct ExitCards(Vec<Cards>);

/// By formation, the worths of positions with the owner to move. The card with no ban is filled in only
/// where the formation may be freed.
pub(super) struct TurnDeck {
    pub cards: Vec<Cards>,
    pub distances_below: usize,
}

impl ExitCards {
    pub fn new(bans: &Bans, subspace: Subspace) -> Self {
        let no_move = || Card::Same(u16::NO_MOVE);
        let blank = |formation: &Formation| Cards {
            banned: formation.bans.iter().map(|_| no_move()).collect(),
            free: no_move(),
        };
        Self(bans.formations.with(subspace.mover).list.iter().map(blank).collect())
    }
}

/// The moves of one exit.
struct ExitMoves<'a, C: Cell> {
    game: &'a Game,
    subspace: Subspace,
    exit: &'a Exit,
    /// The opponent's men beside a formation.
    others: &'a Subsets,
    /// It values all of them but the swings.
    target: SheetReader<'a, C>,
    /// `None` if there is no swing among them, or they end the game.
    swings: Option<Swings<'a>>,
}

/// What values the swings of an exit.
struct Swings<'a> {
    formations: &'a Formations,
    replies: &'a ReplyDeck,
    /// The opponent's men that are left, on the points that the swing leaves them.
    left: &'a Subsets,
    /// Where the sheet counts waits, the plies that such a move's wait takes beyond its own.
    wait: Option<u16>,
}

impl<C: Cell> ExitMoves<'_, C> {
    /// Raises a formation's cards by all the moves that their bans allow.
    #[inline(always)]
    fn raise(&self, formation: &Formation, cards: &mut Cards) {
        let men = formation.men;
        let paths = self.paths(men);
        if paths.is_empty() {
            return;
        }
        let others = subsets::sets(self.others, self.game.board().points() - men);
        let mut moves = Vec::new();
        for (from, to) in paths {
            let ban = from.map(|from| Ban { from, to });
            let mut worths = vec![u16::NO_MOVE; others.len()];
            let ranks = ranks_without(&others, to);
            let moved = (men - from) | to;
            match (&self.swings, ban.filter(|ban| formation.swings().contains(ban))) {
                (Some(swings), Some(swing)) => {
                    self.value_swing(swings, moved, swing, &others, &ranks, &mut worths)
                }
                _ => {
                    for rank in ranks {
                        worths[rank] = self.target.worth([others[rank], moved]);
                    }
                }
            }
            moves.push((ban, worths));
        }
        let bans = formation.bans.iter().map(Some).chain([None]);
        for (card, ban) in cards.banned.iter_mut().chain([&mut cards.free]).zip(bans) {
            let mut best = card.worths(others.len());
            for (_, worths) in moves.iter().filter(|(own, _)| ban.is_none() || own.as_ref() != ban)
            {
                best.iter_mut().zip(worths).for_each(|(best, &worth)| *best = worth.max(*best));
            }
            *card = Card::new(&best);
        }
    }

    /// The paths that these men have where no opposing man is in the way.
    fn paths(&self, men: PointSet) -> Vec<(Option<Point>, Point)> {
        let board = self.game.board();
        let hands = [self.subspace.mover_hand, self.subspace.other_hand];
        let alone = Position::from_parts([men, PointSet::EMPTY], hands, Default::default());
        let mut paths = Vec::new();
        let _ = self.game.try_paths(&alone, board.points(), |from, to| {
            let mills = board.mills_at(men - from, to).min(MOST_MILLS);
            if from.is_none() == (self.exit.kind == MoveKind::Place)
                && self.exit.mills.contains(&mills)
            {
                paths.push((from, to));
            }
            Continue(())
        });
        paths
    }

    /// Sets the worths at `ranks` to those of a swing, which leaves the men `moved`.
    #[inline(always)]
    fn value_swing(
        &self,
        swings: &Swings,
        moved: PointSet,
        swing: Ban,
        others: &[PointSet],
        ranks: &[usize],
        worths: &mut [u16],
    ) {
        let found = swings.formations.of(moved);
        let card = swings.replies.card(&found, Ban { from: swing.to, to: swing.from });
        let after = card.worths.worths(swings.left.len());
        let open = self.game.board().points() - moved - swing.from;
        let numbering = Numbering::new(swings.left, found.in_order(open));
        for &rank in ranks {
            let victims = others[rank];
            let mut best = u16::NO_MOVE;
            if self.exit.captures == 1 {
                for man in self.game.capturable(victims) {
                    best = best.max(after[numbering.rank(victims - man)]);
                    if best == u16::LOST {
                        break;
                    }
                }
            } else {
                for taken in self.game.capture_sets(victims, self.exit.captures) {
                    best = best.max(after[numbering.rank(victims - taken)]);
                }
            }
            worths[rank] = match swings.wait {
                Some(wait) => u16::of(stored_wait(best.value(Detail::Outcomes).outcome(), wait)),
                None => best,
            };
        }
    }
}

/// The ranks of those sets that leave at least one of some points empty.
#[inline(always)]
fn ranks_without(sets: &[PointSet], points: impl Into<PointSet>) -> Vec<usize> {
    let points = points.into();
    let mut ranks = vec![0; sets.len()];
    let mut count = 0;
    for (rank, set) in sets.iter().enumerate() {
        // A branch here could not be predicted.
        ranks[count] = rank;
        count += usize::from(!set.contains(points));
    }
    ranks.truncate(count);
    ranks
}

impl Solver<'_> {
    /// The ways to add a subspace's other side to one of its mover's formations.
    fn others(&self, bans: &Bans, subspace: Subspace) -> Arc<Subsets> {
        let points = self.index.game().board().size() - usize::from(subspace.mover);
        bans.subsets.of(points, subspace.other.into())
    }

    /// Calls `work` with each formation of a subspace's mover, and its cards.
    fn each_formation<T: Send>(
        &self,
        bans: &Bans,
        subspace: Subspace,
        cards: &mut [Cards],
        work: impl Fn(&Formation, &mut Cards) -> T + Sync,
    ) -> Result<Vec<T>> {
        let formations = bans.formations.with(subspace.mover);
        let tasks =
            formations.list.chunks(FORMATIONS_A_TASK).zip(cards.chunks_mut(FORMATIONS_A_TASK));
        let results = self.workers.map(Stage::Ban, tasks, |(formations, cards), _| {
            let mut results = Vec::new();
            self.workers.cpu.run(
                #[inline(always)]
                || {
                    for (formation, cards) in formations.iter().zip(cards) {
                        results.push(work(formation, cards));
                    }
                },
            );
            Ok(results)
        })?;
        Ok(results.into_iter().flatten().collect())
    }

    /// Raises the cards by the moves of one exit. `target` values those moves as if there were no bans.
    pub(in crate::solve::solver) fn add_exit_to_cards<C: Cell>(
        &self,
        bans: &Bans,
        subspace: Subspace,
        exit: &Exit,
        target: &Sheet<C>,
        cards: &mut ExitCards,
    ) -> Result<()> {
        let game = self.index.game();
        let formations = bans.formations.with(subspace.mover);
        let points = game.board().size() - usize::from(subspace.mover) - 1;
        let left = bans.subsets.of(points, exit.after(exit.captures).mover.into());
        let input = exit.input(game).filter(|_| bans.plan.may_swing(subspace, exit));
        let replies = input.map(|input| bans.reply_deck(input));
        let wait = (C::DETAIL > self.input_detail).then_some(exit.is_quiet().into());
        let swings = replies.as_deref().map(|replies| Swings {
            formations: &formations,
            replies,
            left: &left,
            wait,
        });
        let others = &self.others(bans, subspace);
        let target = SheetReader::new(self.locator(), target);
        let moves = ExitMoves { game, subspace, exit, others, target, swings };
        self.each_formation(
            bans,
            subspace,
            &mut cards.0,
            #[inline(always)]
            |formation, cards| moves.raise(formation, cards),
        )?;
        Ok(())
    }

    /// Puts the true worth of the best exit into each of a sheet's positions that has a swing.
    pub(in crate::solve::solver) fn correct_exits<C: Cell>(
        &self,
        bans: &Bans,
        sheet: &mut Sheet<C>,
        cards: &mut ExitCards,
    ) -> Result<()> {
        let grid = sheet.grid().clone();
        let locator = self.locator();
        locator.prepare(&grid);
        let shared = |plane| SharedPlane::new(self.index, plane, None);
        let planes = Vec::from_iter(sheet.planes.iter_mut().map(shared));
        let subsets = self.others(bans, grid.subspace);
        let points = self.index.game().board().points();
        self.each_formation(
            bans,
            grid.subspace,
            &mut cards.0,
            #[inline(always)]
            |formation, cards| {
                let others = subsets::sets(&subsets, points - formation.men);
                let worths = std::mem::replace(&mut cards.free, Card::Same(u16::NO_MOVE))
                    .worths(others.len());
                let targets: PointSet = formation.swings().iter().map(|swing| swing.to).collect();
                for rank in ranks_without(&others, targets) {
                    let spot = locator.spot(&grid, locator.numbers([formation.men, others[rank]]));
                    for plane in &planes {
                        plane.overwrite(spot, C::Word::from_wide(worths[rank]));
                    }
                }
            },
        )?;
        Ok(())
    }

    /// The turn deck of one of a solved unit's subspaces. There are no `exits` if its mover cannot move
    /// a man, and a ban then bars nothing.
    pub(super) fn turn_deck<C: Cell>(
        &self,
        bans: &Bans,
        subspace: Subspace,
        exits: Option<ExitCards>,
        sheets: &[Sheet<C>],
    ) -> Result<TurnDeck> {
        let game = self.index.game();
        let sheet_of = |wanted| {
            let sheet = sheets.iter().find(|sheet| sheet.grid().subspace == wanted);
            sheet.expect("a solved unit has a sheet for each of its subspaces")
        };
        let mut best_slides = None;
        if graph::loops(game, subspace) {
            best_slides = Some(self.best_slides(subspace, sheet_of(subspace.turned()))?);
        }
        let best_slides = best_slides.as_ref().map(|sheet| SheetReader::new(self.locator(), sheet));
        let solved = SheetReader::new(self.locator(), sheet_of(subspace));
        let can_move = exits.is_some();
        let mut cards = exits.unwrap_or_else(|| ExitCards::new(bans, subspace)).0;
        let subsets = self.others(bans, subspace);
        let measure = Measure::of(self, subspace);
        let distances_below = self.each_formation(
            bans,
            subspace,
            &mut cards,
            #[inline(always)]
            |formation, cards| {
                let men = formation.men;
                let others = subsets::sets(&subsets, game.board().points() - men);
                let mut distances_below = 0;
                if formation.may_be_freed {
                    cards.free = Card::new(&solved.worths(men, &others));
                }
                let slides = match &best_slides {
                    Some(best_slides) => best_slides.worths(men, &others),
                    None => vec![u16::NO_MOVE; others.len()],
                };
                for card in &mut cards.banned {
                    let mut worths = card.worths(others.len());
                    for (worth, &slide) in worths.iter_mut().zip(&slides) {
                        *worth = measure.parent(slide.max(*worth));
                    }
                    if !can_move {
                        worths = solved.worths(men, &others);
                    }
                    distances_below = distances_below.max(measure.distances_below(&worths));
                    *card = Card::new(&worths);
                }
                distances_below
            },
        )?;
        Ok(TurnDeck { cards, distances_below: distances_below.into_iter().max().unwrap_or(0) })
    }
}
