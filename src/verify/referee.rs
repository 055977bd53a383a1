//! The rules, restated from nothing but a board's lines and mills and the rule switches.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use morris_tb_core::internal::table::Detail;

use crate::game::{
    Ban, FullBoard, Game, MAX_POINTS, Outcome, PlacingCapture, Point, PointSet, Position, Rules,
    Subspace, SwingBan, Symmetry,
};

#[derive(Debug)]
pub(super) struct Referee {
    pub rules: Rules,
    /// Whether values observe the move limit. Their distance is then the plies to the next
    /// placement, capture or end.
    pub limited: bool,
    pub points: PointSet,
    pub mills: Vec<PointSet>,
    neighbours: [PointSet; MAX_POINTS],
    /// For each point, the other two points of each mill through it.
    partners: [Vec<PointSet>; MAX_POINTS],
    /// The fewest men that can make a move which sets a ban.
    fewest_to_swing: usize,
}

/// What a turn does before any capture.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Deed {
    Place,
    /// A slide or a flight.
    Move,
    /// Nothing, as the board is full.
    Remove,
}

/// All the moves of a subspace that do the same, and take as many men.
#[derive(Clone)]
pub(super) struct Way {
    pub deed: Deed,
    /// The mills that they close.
    pub mills: RangeInclusive<usize>,
    /// Where they lead before any capture from the board.
    pub target: Subspace,
    /// The men that they take from the board.
    pub captures: u8,
}

impl Way {
    /// Where they lead, or `None` if they end the game.
    pub fn after(&self) -> Option<Subspace> {
        let after = Subspace { mover: self.target.mover - self.captures, ..self.target };
        (!beaten(after)).then_some(after)
    }

    /// Whether they place or capture.
    pub fn is_progress(&self) -> bool {
        self.deed != Deed::Move || self.captures > 0
    }

    /// Whether some of them may set a ban, or be banned.
    pub fn moves_into_mills(&self) -> bool {
        self.deed == Deed::Move && *self.mills.end() > 0
    }
}

/// Whether the mover has lost for lack of men.
#[inline]
pub(super) fn beaten(subspace: Subspace) -> bool {
    subspace.mover_total() < 3
}

impl Referee {
    pub fn new(game: &Game, limited: bool) -> Self {
        let board = game.board();
        let points = board.points();
        let mills = board.mills().to_vec();
        let mut neighbours = [PointSet::EMPTY; MAX_POINTS];
        let mut partners: [Vec<PointSet>; MAX_POINTS] = Default::default();
        for point in points {
            neighbours[point.index()] = board.neighbours(point);
            let through = mills.iter().filter(|mill| mill.contains(point));
            partners[point.index()] = through.map(|&mill| mill - point).collect();
        }
        let rules = *game.rules();
        let mut referee = Self {
            rules,
            limited,
            points,
            mills,
            neighbours,
            partners,
            fewest_to_swing: usize::MAX,
        };
        if rules.swing_ban != SwingBan::Off {
            referee.fewest_to_swing = referee.fewest_men_with_a_swing();
        }
        referee
    }

    /// Such men are in two mills, and one of them is missing from the second.
    fn fewest_men_with_a_swing(&self) -> usize {
        let mut fewest = usize::MAX;
        for &first in &self.mills {
            for &second in &self.mills {
                for missing in second - first {
                    let men = (first | second) - missing;
                    if !self.swings(men).is_empty() {
                        fewest = fewest.min(men.len());
                    }
                }
            }
        }
        fewest
    }

    /// The most mills through one point.
    pub fn most_mills(&self) -> usize {
        self.partners.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// The mills that a man on `point` is in, together with `others`.
    #[inline(always)]
    pub fn mills_with(&self, others: PointSet, point: Point) -> usize {
        self.partners(point).iter().filter(|&&pair| others.contains(pair)).count()
    }

    /// The moves of these men from one mill into another, if no opposing man is in the way.
    pub fn swings(&self, men: PointSet) -> Vec<Ban> {
        let alone = Subspace::new(men.len() as u8, 0, 0, 0);
        let mut swings = Vec::new();
        for from in men.filter(|&from| self.mills_with(men, from) > 0) {
            let ends =
                (self.reach(alone, from) - men).filter(|&to| self.mills_with(men - from, to) > 0);
            swings.extend(ends.map(|to| Ban { from, to }));
        }
        swings
    }

    /// Whether a subspace's mover may have a move that sets a ban.
    pub fn may_swing(&self, subspace: Subspace) -> bool {
        usize::from(subspace.mover) >= self.fewest_to_swing
            && self.may_move(subspace)
            && subspace.on_board() < self.points.len()
    }

    /// Whether these men may not make the move back, if its target is empty.
    #[inline(always)]
    pub fn bars(&self, men: PointSet, back: Ban) -> bool {
        let closes = || men.contains(back.from) && self.mills_with(men - back.from, back.to) > 0;
        match self.rules.swing_ban {
            SwingBan::Always => closes(),
            SwingBan::InMill => closes() && self.mills_with(men, back.from) > 0,
            _ => false,
        }
    }

    #[inline]
    pub fn partners(&self, point: Point) -> &[PointSet] {
        &self.partners[point.index()]
    }

    /// Whether a permutation of the points keeps every line and every mill.
    pub fn is_symmetry(&self, symmetry: &Symmetry) -> bool {
        let keeps_lines = |point: Point| {
            symmetry.set(self.neighbours[point.index()])
                == self.neighbours[symmetry.point(point).index()]
        };
        symmetry.set(self.points) == self.points
            && self.points.into_iter().all(keeps_lines)
            && self.mills.iter().all(|&mill| self.mills.contains(&symmetry.set(mill)))
    }

    #[inline]
    pub fn may_move(&self, subspace: Subspace) -> bool {
        subspace.mover_hand == 0 || self.rules.lasker
    }

    /// Where the mover's man on `from` can go, if those points are empty.
    #[inline]
    pub fn reach(&self, subspace: Subspace, from: Point) -> PointSet {
        let hand_allows = self.rules.fly_in_hand || subspace.mover_hand == 0;
        if self.rules.flying && hand_allows && subspace.mover_total() == 3 {
            self.points - from
        } else {
            self.neighbours[from.index()]
        }
    }

    #[inline]
    pub fn captures(&self, mills: usize, victims: usize) -> usize {
        if self.rules.multiple_mills { mills.min(victims) } else { mills.min(victims).min(1) }
    }

    /// The opposing men in hand that a placement takes before any on the board.
    #[inline]
    fn hand_in_reach(&self, subspace: Subspace) -> u8 {
        if self.rules.placing_capture == PlacingCapture::Hand { subspace.other_hand } else { 0 }
    }

    fn must_remove(&self, subspace: Subspace) -> bool {
        self.rules.full_board == FullBoard::Remove && subspace.on_board() == self.points.len()
    }

    /// The outcome for a mover who has men enough, but no move.
    #[inline]
    pub fn stuck(&self, subspace: Subspace) -> Outcome {
        let full = subspace.on_board() == self.points.len();
        if full && self.rules.full_board == FullBoard::Draw { Outcome::Draw } else { Outcome::Loss }
    }

    /// The longest wait that is no draw.
    pub fn limit(&self, subspace: Subspace) -> usize {
        let Rules { no_progress, endgame_no_progress, .. } = self.rules;
        let in_endgame = subspace.mover == 3 || subspace.other == 3;
        let limits = [no_progress, if in_endgame { endgame_no_progress } else { 0 }];
        limits.into_iter().filter(|&limit| limit > 0).min().map_or(usize::MAX, usize::from)
    }

    /// How much a check at `detail` reads of the position after a move.
    pub fn reads(&self, way: &Way, detail: Detail) -> Detail {
        if self.limited && way.is_progress() { Detail::Outcomes } else { detail }
    }

    /// The kinds of move that a subspace has. Those of one deed come together, by their mills.
    pub fn ways(&self, subspace: Subspace) -> Vec<Way> {
        let Subspace { mover, other, mover_hand, other_hand } = subspace;
        if self.must_remove(subspace) {
            return vec![Way {
                deed: Deed::Remove,
                mills: 0..=0,
                target: subspace.turned(),
                captures: 1,
            }];
        }
        let mut ways = Vec::new();
        let mut add = |deed, target: Subspace, hand: u8| {
            let mills = if target.other < 3 { 0 } else { self.most_mills() };
            let most = self.captures(mills, (other + hand).into()) as u8;
            for men in 0..=most {
                let from_hand = men.min(hand);
                ways.push(Way {
                    deed,
                    mills: men.into()..=if men == most { mills } else { men.into() },
                    target: Subspace { mover_hand: other_hand - from_hand, ..target },
                    captures: men - from_hand,
                });
            }
        };
        let room = subspace.on_board() < self.points.len();
        if room && mover_hand > 0 {
            let target = Subspace::new(other, mover + 1, other_hand, mover_hand - 1);
            add(Deed::Place, target, self.hand_in_reach(subspace));
        }
        if room && mover > 0 && self.may_move(subspace) {
            add(Deed::Move, subspace.turned(), 0);
        }
        ways
    }

    /// The subspaces that this one's moves lead to.
    pub fn inputs(&self, subspace: Subspace) -> Vec<Subspace> {
        self.ways(subspace).iter().filter_map(Way::after).collect()
    }

    /// The further subspaces that decide its values under a swing ban: all that play can reach after
    /// one of its swings, as each reply may set another ban.
    pub fn beyond_swings(&self, subspace: Subspace) -> Vec<Subspace> {
        let mut open = Vec::new();
        if self.may_swing(subspace) {
            let ways = self.ways(subspace);
            open.extend(ways.iter().filter(|way| way.moves_into_mills()).filter_map(Way::after));
        }
        let mut seen = HashSet::new();
        let mut all = Vec::new();
        while let Some(next) = open.pop() {
            if seen.insert(next) {
                all.push(next);
                open.extend(self.inputs(next));
            }
        }
        all
    }

    /// Adds the position after each move. The mover has men enough.
    #[inline]
    pub fn successors(&self, position: &Position, out: &mut Vec<Position>) {
        let subspace = Subspace::of(position);
        let Subspace { mover_hand, other_hand, .. } = subspace;
        let empty = self.points - position.occupied();
        // `hands` are as the move leaves them, and `back` is the way back from a mill that it closes.
        let mut finish = |own: PointSet, hands: [u8; 2], owed: usize, back: Option<Ban>| {
            let own_ban = back.filter(|&back| self.bars(own, back));
            let mut add = |left| {
                let holds = |&ban: &Ban| !own.contains(ban.to) && self.bars(left, ban);
                let after = Position::from_parts([left, own], hands, !position.side());
                out.push(after.with_bans([position.other_ban().filter(holds), own_ban]));
            };
            match owed {
                0 => add(position.other()),
                _ => self.take(position.other(), owed, &mut add),
            }
        };
        if self.must_remove(subspace) {
            finish(position.mover(), [other_hand, mover_hand], 1, None);
        }
        if mover_hand > 0 {
            let hand = self.hand_in_reach(subspace);
            for to in empty {
                let mills = self.mills_with(position.mover(), to);
                let men = self.captures(mills, (subspace.other + hand).into()) as u8;
                let hands = [other_hand - men.min(hand), mover_hand - 1];
                finish(position.mover() | to, hands, men.saturating_sub(hand).into(), None);
            }
        }
        if self.may_move(subspace) {
            for from in position.mover() {
                let staying = position.mover() - from;
                for to in self.reach(subspace, from) & empty {
                    if position.mover_ban() != Some(Ban { from, to }) {
                        let mills = self.mills_with(staying, to);
                        let owed = self.captures(mills, subspace.other.into());
                        let back = (mills > 0).then_some(Ban { from: to, to: from });
                        finish(staying | to, [other_hand, mover_hand], owed, back);
                    }
                }
            }
        }
    }

    /// Visits what can be left of `victims` when `owed` of them are taken, one after another.
    pub fn take(&self, victims: PointSet, owed: usize, visit: &mut dyn FnMut(PointSet)) {
        if owed == 0 {
            return visit(victims);
        }
        for man in self.exposed(victims) {
            self.take(victims - man, owed - 1, visit);
        }
    }

    /// Those of a side's men that may be taken.
    #[inline(always)]
    pub fn exposed(&self, victims: PointSet) -> PointSet {
        let whole = |mill: PointSet| if victims.contains(mill) { mill } else { PointSet::EMPTY };
        let loose = victims - self.mills.iter().copied().map(whole).collect::<PointSet>();
        if self.rules.take_from_mills || loose.is_empty() { victims } else { loose }
    }
}
