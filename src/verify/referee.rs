//! The rules, restated from nothing but a board's lines and mills and the rule switches.

use morris_tb_core::internal::table::Detail;

use crate::game::{
    FullBoard, Game, MAX_POINTS, Outcome, Point, PointSet, Position, Rules, Subspace, Symmetry,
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
}

/// All the placements of a subspace, or all its slides or flights.
pub(super) struct Way {
    pub places: bool,
    /// Where they lead before any capture.
    pub target: Subspace,
    /// The most men that one of them can take.
    pub captures: u8,
}

impl Way {
    /// Where they lead with so many captures, or `None` if that ends the game.
    pub fn after(&self, captures: u8) -> Option<Subspace> {
        let after = Subspace { mover: self.target.mover - captures, ..self.target };
        (!beaten(after)).then_some(after)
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
        Self { rules: *game.rules(), limited, points, mills, neighbours, partners }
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
    fn may_move(&self, subspace: Subspace) -> bool {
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
    fn captures(&self, mills: usize, victims: usize) -> usize {
        if self.rules.multiple_mills { mills.min(victims) } else { mills.min(victims).min(1) }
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
    pub fn reads(&self, way: &Way, captures: u8, detail: Detail) -> Detail {
        if self.limited && (way.places || captures > 0) { Detail::Outcomes } else { detail }
    }

    /// The kinds of move that a subspace has.
    pub fn ways(&self, subspace: Subspace) -> Vec<Way> {
        let Subspace { mover, other, mover_hand, other_hand } = subspace;
        let most_mills = self.partners.iter().map(Vec::len).max().unwrap_or(0);
        let way = |places, target: Subspace| {
            let mills = if target.other < 3 { 0 } else { most_mills };
            Way { places, target, captures: self.captures(mills, other.into()) as u8 }
        };
        let mut ways = Vec::new();
        let room = subspace.on_board() < self.points.len();
        if room && mover_hand > 0 {
            ways.push(way(true, Subspace::new(other, mover + 1, other_hand, mover_hand - 1)));
        }
        if room && mover > 0 && self.may_move(subspace) {
            ways.push(way(false, subspace.turned()));
        }
        ways
    }

    /// The subspaces whose values decide those of this one.
    pub fn inputs(&self, subspace: Subspace) -> Vec<Subspace> {
        let ways = self.ways(subspace);
        ways.iter().flat_map(|way| (0..=way.captures).filter_map(|n| way.after(n))).collect()
    }

    /// Adds the position after each move. The mover has men enough.
    #[inline]
    pub fn successors(&self, position: &Position, out: &mut Vec<Position>) {
        let subspace = Subspace::of(position);
        let empty = self.points - position.occupied();
        let mut arrive = |staying: PointSet, hand: u8, ends: PointSet| {
            for to in ends {
                let mills = self.partners(to).iter().filter(|&&pair| staying.contains(pair));
                let owed = self.captures(mills.count(), subspace.other.into());
                let mut add = |left| {
                    let men = [left, staying | to];
                    let hands = [subspace.other_hand, hand];
                    out.push(Position::from_parts(men, hands, !position.side()));
                };
                match owed {
                    0 => add(position.other()),
                    _ => self.take(position.other(), owed, &mut add),
                }
            }
        };
        if subspace.mover_hand > 0 {
            arrive(position.mover(), subspace.mover_hand - 1, empty);
        }
        if self.may_move(subspace) {
            for from in position.mover() {
                let ends = self.reach(subspace, from) & empty;
                arrive(position.mover() - from, subspace.mover_hand, ends);
            }
        }
    }

    /// Visits what can be left of `victims` when `owed` of them are taken, one after another.
    fn take(&self, victims: PointSet, owed: usize, visit: &mut dyn FnMut(PointSet)) {
        if owed == 0 {
            return visit(victims);
        }
        let closed = self.mills.iter().copied().filter(|&mill| victims.contains(mill));
        let loose = victims - closed.collect::<PointSet>();
        for man in if self.rules.take_from_mills || loose.is_empty() { victims } else { loose } {
            self.take(victims - man, owed - 1, visit);
        }
    }
}
