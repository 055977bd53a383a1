//! The reply to a swing: what a position is worth when the side that is not to move has a ban.
//!
//! The replier may have a ban too, from its own last move. That changes the worth only if it bars the
//! one best reply. So a card lists, beside its worths, the *second best* where that can happen.

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use morris_tb_core::internal::graph::{self, Exit, MOST_MILLS, MoveKind};

use super::Bans;
use super::card::{Card, Measure};
use super::formations::{Formation, Formations, Found};
use super::turns::{FORMATIONS_A_TASK, TurnDeck};
use crate::Result;
use crate::game::{Ban, Game, Point, PointSet, Position, Subspace};
use crate::solve::kernels::word::Word;
use crate::solve::runtime::workers::Stage;
use crate::solve::solver::Solver;
use crate::subsets::{self, Numbering, Subsets, code_among};

pub(super) struct ReplyDeck {
    /// By formation, and then by its swings, each of which may be the banned one.
    cards: Vec<Vec<ReplyCard>>,
    pub distances_below: usize,
}

/// Its ranks are those of the replier's men, on all other points but the one that the ban is about.
pub(super) struct ReplyCard {
    pub worths: Card,
    /// In the order of their ranks.
    seconds: Box<[SecondBest]>,
}

/// What a position is worth if its best move is banned.
struct SecondBest {
    rank: u32,
    ban: Ban,
    worth: u16,
}

impl ReplyDeck {
    /// The card of men that have just swung.
    #[inline(always)]
    pub fn card(&self, owner: &Found, ban: Ban) -> &ReplyCard {
        &self.cards[owner.number]
            [owner.place_of(ban).expect("the way back from a swing is one too")]
    }
}

impl ReplyCard {
    /// The worth of a position in which the replier may not make a move.
    #[inline(always)]
    fn worth_with(&self, rank: usize, ban: Ban) -> u16 {
        match self.seconds.binary_search_by_key(&rank, |second| second.rank as usize) {
            Ok(at) if self.seconds[at].ban == ban => self.seconds[at].worth,
            _ => self.worths.get(rank),
        }
    }
}

/// One kind of reply, with what values it.
struct Way {
    exit: Exit,
    /// `None` if it ends the game.
    next: Option<Next>,
}

/// The subspace that a kind of reply leads to, in which the owner is to move.
struct Next {
    /// The owner's.
    formations: Arc<Formations>,
    turns: Arc<TurnDeck>,
    /// The replier's men, beside one of those formations.
    repliers: Arc<Subsets>,
    /// If such a reply can be a swing: the deck for its ban, and the owner's men on those cards.
    after_swing: Option<(Arc<ReplyDeck>, Arc<Subsets>)>,
}

/// What a reply's captures leave of the owner's men.
struct Remnant<'a> {
    men: PointSet,
    found: Found<'a>,
    turns: &'a TurnDeck,
    numbering: Numbering<'a>,
}

impl<'a> Remnant<'a> {
    /// The card of the owner's next turn.
    fn card(&self, ban: Ban) -> &'a Card {
        let cards = &self.turns.cards[self.found.number];
        self.found.place_of(ban).map_or(&cards.free, |place| &cards.banned[place])
    }
}

/// The best of some replies, and the next best.
struct Ranking {
    best: u16,
    /// The best reply, if it closes a mill and no other is as good.
    only: Option<Ban>,
    second: u16,
}

impl Ranking {
    #[inline(always)]
    fn add(&mut self, worth: u16, closing: Option<Ban>) {
        if worth > self.best {
            *self = Self { best: worth, only: closing, second: self.best };
        } else {
            self.second = self.second.max(worth);
        }
    }
}

/// The replies in one subspace.
struct Replies<'a> {
    game: &'a Game,
    hands: [u8; 2],
    measure: Measure,
    /// The first is that of the slides or flights that close no mill, if the replier has such moves.
    ways: Vec<Way>,
    /// The replier's men on a card.
    repliers: Arc<Subsets>,
    /// The replier's.
    formations: Arc<Formations>,
}

/// The replies to one formation under one ban.
struct Against<'a> {
    replies: &'a Replies<'a>,
    owner: PointSet,
    ban: Ban,
    /// By way, all that its captures can leave, and the card of each.
    remnants: &'a [Vec<Remnant<'a>>],
    cards: Vec<Vec<&'a Card>>,
    /// The worths of the first way's card, if it is quiet.
    after_slides: Vec<u16>,
}

impl Replies<'_> {
    /// A formation's cards, and a number that their distances are below.
    #[inline(always)]
    fn cards(&self, formation: &Formation) -> (Vec<ReplyCard>, usize) {
        let mut cards = Vec::new();
        let mut distances_below = 0;
        if formation.swings().is_empty() {
            return (cards, distances_below);
        }
        let owner = formation.men;
        let remnants = Vec::from_iter(self.ways.iter().map(|way| self.remnants(owner, way)));
        for &ban in formation.swings() {
            let against = Against::new(self, owner, ban, &remnants);
            let repliers =
                subsets::sets(&self.repliers, self.game.board().points() - owner - ban.to);
            let mut worths = Vec::with_capacity(repliers.len());
            let mut seconds = Vec::new();
            for (rank, &men) in (0..).zip(&repliers) {
                let Ranking { best, only, second } = against.rank(men);
                worths.push(best);
                if let Some(ban) = only
                    && self.measure.parent(second) != self.measure.parent(best)
                    && self.formations.find(men).is_some_and(|found| found.place_of(ban).is_some())
                {
                    let worth = self.measure.parent(second);
                    distances_below = distances_below.max(self.measure.distances_below(&[worth]));
                    seconds.push(SecondBest { rank, ban, worth });
                }
            }
            worths.iter_mut().for_each(|worth| *worth = self.measure.parent(*worth));
            distances_below = distances_below.max(self.measure.distances_below(&worths));
            cards.push(ReplyCard { worths: Card::new(&worths), seconds: seconds.into() });
        }
        (cards, distances_below)
    }

    #[inline(always)]
    fn remnants<'a>(&self, owner: PointSet, way: &'a Way) -> Vec<Remnant<'a>> {
        let mut remnants = Vec::new();
        let Some(next) = &way.next else { return remnants };
        for taken in self.game.capture_sets(owner, way.exit.captures) {
            let men = owner - taken;
            let found = next.formations.of(men);
            let numbering =
                Numbering::new(&next.repliers, found.in_order(self.game.board().points() - men));
            remnants.push(Remnant { men, found, turns: &next.turns, numbering });
        }
        remnants
    }
}

impl<'a> Against<'a> {
    #[inline(always)]
    fn new(replies: &'a Replies, owner: PointSet, ban: Ban, remnants: &'a [Vec<Remnant>]) -> Self {
        let cards_of =
            |remnants: &'a Vec<Remnant>| Vec::from_iter(remnants.iter().map(|left| left.card(ban)));
        let cards = Vec::from_iter(remnants.iter().map(cards_of));
        let after_slides = match &replies.ways[0] {
            Way { exit, next: Some(next) } if exit.is_quiet() => {
                cards[0][0].worths(next.repliers.len())
            }
            _ => Vec::new(),
        };
        Self { replies, owner, ban, remnants, cards, after_slides }
    }

    /// Ranks the replies of these men.
    #[inline(always)]
    fn rank(&self, men: PointSet) -> Ranking {
        let game = self.replies.game;
        let position =
            Position::from_parts([men, self.owner], self.replies.hands, Default::default());
        // Most replies are slides to a point that completes no mill, and those take a short way.
        let has_only_slides = position.mover_hand() == 0;
        let empty = game.empty(&position);
        let plain = if has_only_slides {
            empty - game.board().lookup().completions(men)
        } else {
            PointSet::EMPTY
        };
        let mut best = u16::NO_MOVE;
        let _ = game.try_paths(
            &position,
            plain,
            #[inline(always)]
            |from, to| {
                let rank = self.remnants[0][0].numbering.rank((men - from) | to);
                best = best.max(self.after_slides[rank]);
                Continue(())
            },
        );
        let mut ranking = Ranking { best, only: None, second: u16::NO_MOVE };
        if plain != empty && best != u16::LOST {
            let _ = game.try_paths(
                &position,
                empty - plain,
                #[inline(always)]
                |from, to| {
                    self.add(&mut ranking, men, from, to);
                    Continue(())
                },
            );
        }
        ranking
    }

    /// Adds a reply of any kind, with its best captures.
    #[inline(always)]
    fn add(&self, ranking: &mut Ranking, men: PointSet, from: Option<Point>, to: Point) {
        let Replies { game, ways, measure, .. } = self.replies;
        let mills = game.board().mills_at(men - from, to).min(MOST_MILLS);
        let is_its_way = |way: &Way| {
            (way.exit.kind == MoveKind::Place) == from.is_none() && way.exit.mills.contains(&mills)
        };
        let number = ways.iter().position(is_its_way).expect("each move has its exit, or loops");
        let closing = from.filter(|_| mills > 0).map(|from| Ban { from, to });
        let Way { exit, next: Some(next) } = &ways[number] else {
            return ranking.add(u16::LOST, closing);
        };
        let moved = (men - from) | to;
        let mut worth = u16::NO_MOVE;
        for (left, card) in self.remnants[number].iter().zip(&self.cards[number]) {
            worth = worth.max(card.get(left.numbering.rank(moved)));
        }
        if !exit.is_quiet() {
            worth = measure.after_progress(worth);
        }
        // The replier's own ban can only make the move worse, so it matters only in a good one.
        if worth > ranking.second.max(u16::WON)
            && let Some(Ban { from, to }) = closing
            && let Some((deck, owners)) = &next.after_swing
            && game.is_swing(men, from, to)
        {
            let back = Ban { from: to, to: from };
            worth = measure.after_progress(self.after_swing(number, deck, owners, moved, back));
        }
        ranking.add(worth, closing);
    }

    /// The worth of a reply that leaves both sides with a ban. The two then change roles.
    #[inline(always)]
    fn after_swing(
        &self,
        way: usize,
        deck: &ReplyDeck,
        owners: &Subsets,
        moved: PointSet,
        back: Ban,
    ) -> u16 {
        let found = self.replies.formations.of(moved);
        let card = deck.card(&found, back);
        let open = found.image(self.replies.game.board().points() - moved - back.to);
        let mut worth = u16::NO_MOVE;
        for left in &self.remnants[way] {
            let rank = owners.rank(code_among(open, found.image(left.men)));
            worth = worth.max(card.worth_with(rank, found.ban_image(self.ban)));
        }
        worth
    }
}

impl Solver<'_> {
    /// The reply deck of one of a solved unit's subspaces. The unit has its turn decks.
    pub(super) fn reply_deck(&self, bans: &Bans, subspace: Subspace) -> Result<ReplyDeck> {
        let game = self.index.game();
        let points = game.board().size();
        let way = |exit: Exit| {
            let next = exit.input(game).map(|input| {
                let [owner, replier] = [input.mover, input.other].map(usize::from);
                let after_swing =
                    || (bans.reply_deck(input), bans.subsets.of(points - replier - 1, owner));
                Next {
                    formations: bans.formations.with(input.mover),
                    turns: bans.turn_deck(input),
                    repliers: bans.subsets.of(points - owner, replier),
                    after_swing: bans.plan.may_swing(subspace, &exit).then(after_swing),
                }
            });
            Way { exit, next }
        };
        let target = subspace.turned();
        let slides = graph::movement(game, subspace).map(|kind| Exit {
            kind,
            mills: 0..=0,
            target,
            captures: 0,
        });
        let replies = Replies {
            game,
            hands: [subspace.mover_hand, subspace.other_hand],
            measure: Measure::of(self, subspace),
            ways: slides.into_iter().chain(graph::exits(game, subspace)).map(way).collect(),
            repliers: bans
                .subsets
                .of(points - usize::from(subspace.other) - 1, subspace.mover.into()),
            formations: bans.formations.with(subspace.mover),
        };
        let owners = bans.formations.with(subspace.other);
        let made =
            self.workers.map(Stage::Ban, owners.list.chunks(FORMATIONS_A_TASK), |owners, _| {
                let mut made = Vec::new();
                self.workers.cpu.run(
                    #[inline(always)]
                    || {
                        for owner in owners {
                            made.push(replies.cards(owner));
                        }
                    },
                );
                Ok(made)
            })?;
        let (cards, distances_below): (_, Vec<_>) = made.into_iter().flatten().unzip();
        Ok(ReplyDeck { cards, distances_below: distances_below.into_iter().max().unwrap_or(0) })
    }
}
