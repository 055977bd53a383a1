//! The reply to a swing: what a position is worth when the side that is not to move has a ban.
//!
//! A ban only hurts its owner. So the replier has at least what the sheet gives it, and more only by a
//! reply that leads to an exception of a turn deck. Those replies are found by taking moves back.

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use morris_tb_core::internal::graph::{self, Exit, MoveKind};

use super::card::{Card, Measure};
use super::crossings::{Crossing, Crossings};
use super::formations::{Formation, Formations, Found};
use super::raised::Raised;
use super::turns::TurnDeck;
use super::{Bans, places};
use crate::Result;
use crate::game::{Ban, Game, PointSet};
use crate::solve::sheets::cell::Cell;
use crate::solve::sheets::reader::SheetReader;
use crate::solve::sheets::sheet::Sheet;
use crate::solve::solver::Solver;
use crate::subsets::{self, Subsets};

pub(super) struct ReplyDeck {
    cards: Vec<Option<ReplyCard>>,
    /// On the cards of the replier.
    crossings: Crossings,
    pub distances_below: usize,
}

/// The replies to one formation with one ban.
pub(super) struct ReplyCard {
    /// Their ranks are those of the replier's men, on all other points but the one that the ban is about.
    pub worths: Card,
    /// The replier's men where the ban changes the worth. `None` if that is over a quarter of them.
    pub changed: Option<Box<[PointSet]>>,
}

impl ReplyDeck {
    /// `None` if the ban changes none of its worths.
    #[inline(always)]
    pub fn card(&self, number: usize) -> Option<&ReplyCard> {
        self.cards[number].as_ref()
    }
}

/// One kind of reply, and the subspace that it leads to. There the owner is to move.
struct Way {
    exit: Exit,
    /// The owner's.
    formations: Arc<Formations>,
    turns: Arc<TurnDeck>,
    /// If such a reply can be a swing, the deck with the crossings that it leads to.
    after_swing: Option<Arc<ReplyDeck>>,
}

/// What a reply's captures leave of the owner's men, where those can still have a ban.
struct Remnant<'a> {
    way: &'a Way,
    found: Found<'a>,
}

impl Remnant<'_> {
    /// Whether a ban changes nothing for these men.
    #[inline(always)]
    fn is_plain(&self, ban: Ban) -> bool {
        let Some(card) = self.found.card(ban) else { return true };
        let has_crossings = |deck: &Arc<ReplyDeck>| !deck.crossings.on(card).is_empty();
        self.way.turns.exceptions(card).len() == 0
            && !self.way.after_swing.as_ref().is_some_and(has_crossings)
    }
}

/// The replies in one subspace.
struct Replies<'a, C: Cell> {
    game: &'a Game,
    measure: Measure,
    ways: Vec<Way>,
    solved: SheetReader<'a, C>,
    owners: &'a Formations,
    repliers: &'a Formations,
    /// The replier's men on a card.
    subsets: &'a Subsets,
    /// On the cards of the owner, with the worths that the replier's ban alone gives.
    crossings: Crossings,
}

/// What a task makes of some formations.
#[derive(Default)]
struct Made {
    cards: Vec<Option<ReplyCard>>,
    crossings: Vec<Crossing>,
    distances_below: usize,
}

impl<C: Cell> Replies<'_, C> {
    #[inline(always)]
    fn add_cards(&self, owner: &Formation, made: &mut Made) {
        let mut remnants = Vec::new();
        for way in &self.ways {
            for taken in self.game.capture_sets(owner.men, way.exit.captures) {
                let found = way.formations.find(owner.men - taken);
                remnants.extend(found.map(|found| Remnant { way, found }));
            }
        }
        for (number, &ban) in (owner.first_card..).zip(owner.swings()) {
            let crossings = self.crossings.on(number);
            if crossings.is_empty() && remnants.iter().all(|remnant| remnant.is_plain(ban)) {
                made.cards.push(None);
                continue;
            }
            let open = self.game.board().points() - owner.men - ban.to;
            let mut raised = Raised::new(self.subsets, self.owners.in_order(open));
            for remnant in &remnants {
                self.take_back(remnant, ban, open, &mut raised);
            }
            let card = self.card(owner.men, ban, crossings, &raised, made);
            made.cards.push(card);
        }
        // The other bans do not come straight from a swing.
        made.cards.extend((owner.swings().len()..owner.bans.len()).map(|_| None));
    }

    /// Raises the positions from which a reply leads to an exception of a remnant. Before that reply,
    /// the replier's men were all on `open` points.
    #[inline(always)]
    fn take_back(&self, remnant: &Remnant, ban: Ban, open: PointSet, raised: &mut Raised) {
        let Remnant { way: Way { exit, turns, after_swing, .. }, found } = remnant;
        let Some(card) = found.card(ban) else { return };
        let board = self.game.board();
        let open_image = found.image(open);
        for (image, worth) in turns.exceptions(card) {
            if open_image.contains(image) {
                self.take_back_moves(exit, found.source(image), worth, open, raised);
            }
        }
        let Some(deck) = after_swing else { return };
        for crossing in deck.crossings.on(card) {
            if !open_image.contains(crossing.men | crossing.ban.to) {
                continue;
            }
            let men = found.source(crossing.men);
            let Ban { from: to, to: from } = found.ban_source(crossing.ban);
            let reaches = exit.kind == MoveKind::Fly || board.neighbours(from).contains(to);
            if reaches && exit.allows_mills(board.mills_at(men, to)) {
                let worth = self.measure.after_progress(crossing.worth);
                raised.add_closing((men - to) | from, Ban { from, to }, worth);
            }
        }
    }

    /// Raises the positions from which a move of an exit, but for a swing, leaves the replier `men`.
    #[inline(always)]
    fn take_back_moves(
        &self,
        exit: &Exit,
        men: PointSet,
        worth: u16,
        open: PointSet,
        raised: &mut Raised,
    ) {
        let board = self.game.board();
        let worth = if exit.is_quiet() { worth } else { self.measure.after_progress(worth) };
        let empty = open - men;
        let in_mills = board.in_mills(men);
        if exit.allows_mills(0) {
            let loose = men - in_mills;
            match exit.kind {
                MoveKind::Place => loose.for_each(|to| raised.add(men - to, worth)),
                MoveKind::Slide => {
                    let _ = board.lookup().try_steps(
                        loose,
                        empty,
                        #[inline(always)]
                        |to, from| {
                            raised.add((men - to) | from, worth);
                            Continue(())
                        },
                    );
                }
                MoveKind::Fly => {
                    for to in loose {
                        empty.for_each(|from| raised.add((men - to) | from, worth));
                    }
                }
                MoveKind::Remove => {}
            }
        }
        if *exit.mills.end() == 0 {
            return;
        }
        for to in in_mills {
            if !exit.allows_mills(board.mills_at(men, to)) {
                continue;
            }
            let origins = match exit.kind {
                MoveKind::Slide => empty & board.neighbours(to),
                MoveKind::Fly => empty,
                MoveKind::Place | MoveKind::Remove => PointSet::EMPTY,
            };
            for from in origins.filter(|&from| !self.game.is_swing(men, to, from)) {
                raised.add_closing((men - to) | from, Ban { from, to }, worth);
            }
            if exit.kind == MoveKind::Place {
                raised.add(men - to, worth);
            }
        }
    }

    /// The card of the owner's men with a ban. It also hands back the card's crossings.
    #[inline(always)]
    fn card(
        &self,
        owner: PointSet,
        ban: Ban,
        crossings: &[Crossing],
        raised: &Raised,
        made: &mut Made,
    ) -> Option<ReplyCard> {
        let open = self.game.board().points() - owner - ban.to;
        let repliers = subsets::sets(self.subsets, self.owners.in_order(open));
        let free = self.solved.card_worths(&repliers, |men| [men, owner]);
        let mut worths = raised.best();
        self.measure.to_parents(&mut worths);
        worths.iter_mut().zip(&free).for_each(|(worth, &free)| *worth = free.min(*worth));

        // A ban on the replier's only best move matters, be it best with the owner's ban or without.
        let without = crossings.iter().map(|one| (raised.rank(one.men), one.ban, one.worth));
        let with = raised.best_closings().map(|(rank, own)| (rank, own, free[rank]));
        for (rank, own, worth_alone) in without.chain(with) {
            let worth = worth_alone.min(self.measure.parent(raised.best_but(rank, own)));
            if worth > worths[rank]
                && let Some(found) = self.repliers.find(repliers[rank])
            {
                for twin in found.twins() {
                    Crossing::file(&mut made.crossings, twin, own, (owner, ban), worth);
                }
            }
        }
        made.distances_below = made.distances_below.max(self.measure.distances_below(&worths));
        let ranks = places(worths.iter().zip(&free).map(|(worth, free)| worth != free));
        let list = || ranks.iter().map(|&rank| repliers[rank as usize]).collect();
        let changed = (4 * ranks.len() <= repliers.len()).then(list);
        (!ranks.is_empty()).then(|| ReplyCard { worths: Card::new(&worths), changed })
    }
}

impl Solver<'_> {
    /// The reply deck of one of a solved unit's subspaces. The unit has its turn decks.
    pub(super) fn reply_deck<C: Cell>(&self, bans: &Bans, sheet: &Sheet<C>) -> Result<ReplyDeck> {
        let game = self.index.game();
        let subspace = sheet.grid().subspace;
        // A reply that ends the game is as good without the ban.
        let way = |exit: Exit| {
            let input = exit.input(game)?;
            Some(Way {
                formations: bans.formations.with(input.mover),
                turns: bans.turn_deck(input),
                after_swing: bans.plan.may_swing(subspace, &exit).then(|| bans.reply_deck(input)),
                exit,
            })
        };
        let target = subspace.turned();
        let slides = graph::movement(game, subspace).map(|kind| Exit {
            kind,
            mills: 0..=0,
            target,
            captures: 0,
        });
        let owners = &*bans.formations.with(subspace.other);
        let repliers = &*bans.formations.with(subspace.mover);
        let points = game.board().size() - usize::from(subspace.other) - 1;
        let replies = Replies {
            game,
            measure: Measure::of(self, subspace),
            ways: slides.into_iter().chain(graph::exits(game, subspace)).filter_map(way).collect(),
            solved: SheetReader::new(self.locator(), sheet),
            owners,
            repliers,
            subsets: &bans.subsets.of(points, subspace.mover.into()),
            crossings: self.swung_into(&bans.turn_deck(subspace), repliers, owners)?,
        };
        let made = self.each_formation(
            owners,
            #[inline(always)]
            |owner, made| replies.add_cards(owner, made),
        )?;
        drop(replies);
        let distances_below = made.iter().map(|made: &Made| made.distances_below).max();
        let (cards, crossings): (Vec<_>, _) =
            made.into_iter().map(|made| (made.cards, made.crossings)).unzip();
        Ok(ReplyDeck {
            cards: cards.into_iter().flatten().collect(),
            crossings: self.sorted_crossings(crossings),
            distances_below: distances_below.unwrap_or(0),
        })
    }
}
