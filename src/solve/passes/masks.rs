//! The lanes in which a link and a step make a move.
//!
//! A link takes a row X to h·X′, and a step takes a column Y to k·Y′. So lane g of (X, Y) leads to
//! lane h⁻¹·g·k of (X′, Y′). The kernel shuffles by h first, which gives in lane j the position
//! h·X′ ∪ j·Y′. Masks are worked out for those lanes, with points named as Y′ sees them.
//!
//! For example, a link of the standard board lifts the mover's man from d7, and leaves one on a4.
//! A step puts a man on the corner that Y′ calls a7, and the mover has Y′'s a1 as well. In lane j
//! those corners are j·a7 and j·a1.
//!
//! - The two make a slide where j·a7 is next to d7: where j takes d7 or a4, the neighbours of a7,
//!   to the link's end. That is `end[d7] | end[a4]`, four of the 16 lanes.
//! - The slide closes the mill a7 a4 a1 where j takes a4 to one of the link's own men. That is
//!   `own[a4]`, and holds in one of those four.
//!
//! So a sweep, which wants no mill, gets three lanes, and the pass of the captures gets the fourth.
//! All steps that arrive on a7 beside a1 are of one *kind*, and share these masks.

use std::ops::RangeInclusive;

use bytemuck::Zeroable;
use morris_tb_core::internal::graph::MOST_MILLS;

use super::steps::StepKind;
use crate::game::{MAX_POINTS, PointSet};
use crate::index::{Index, LANES, Twist};
use crate::solve::kernels::word::Word;
use crate::solve::kernels::{Shuffle, Simd};
use crate::solve::sheets::grid::lane_twist;

/// The shuffles of a board.
pub(crate) struct Geometry {
    /// By twist h: lane j takes lane h⁻¹·j.
    pub link_shuffles: [Shuffle; LANES],
    /// By twist k: lane g takes lane g·k.
    pub step_shuffles: [Shuffle; LANES],
    /// For each point q of the row half: lane j takes the place of j·q in that half.
    point_shuffles: Vec<Shuffle>,
    rows: PointSet,
    /// Each mill's points on the row half.
    mills: Vec<PointSet>,
}

impl Geometry {
    pub fn new(index: &Index) -> Self {
        let group = &index.group;
        let rows = index.rows.points;
        let shuffles = |source: &dyn Fn(Twist, Twist) -> Twist| {
            std::array::from_fn(|twist| {
                std::array::from_fn(|lane| {
                    source(lane_twist(group, twist), lane_twist(group, lane)).index() as u8
                })
            })
        };
        let places = |point| {
            std::array::from_fn(|lane| {
                let image = group.symmetry(lane_twist(group, lane)).point(point);
                (rows & PointSet::first(image.index())).len() as u8
            })
        };
        Self {
            link_shuffles: shuffles(&|twist, lane| group.product(group.inverse(twist), lane)),
            step_shuffles: shuffles(&|twist, lane| group.product(lane, twist)),
            point_shuffles: rows.map(places).collect(),
            rows,
            mills: index.game().board().mills().iter().map(|&mill| mill & rows).collect(),
        }
    }
}

/// Up to eight links in one group of a vector. Each has a bit in every byte.
#[derive(Clone, Copy, Default)]
pub(crate) struct LinkSet {
    /// By place in the row half: the links that have a man of the mover there.
    own: [u8; LANES],
    /// The same for the links that end there.
    end: [u8; LANES],
    present: u8,
}

impl LinkSet {
    /// `own` and `end` have a bit for each place.
    pub fn insert(&mut self, bit: usize, own: u16, end: u16) {
        for place in 0..LANES {
            self.own[place] |= u8::from(own >> place & 1 == 1) << bit;
            self.end[place] |= u8::from(end >> place & 1 == 1) << bit;
        }
        self.present |= 1 << bit;
    }
}

/// Works out masks. In each of its vectors, a bit stands for one link of a [`LinkSet`] in one lane.
pub(crate) struct Masks<'a, W: Word, S: Simd<W>> {
    simd: S,
    geometry: &'a Geometry,
    /// How many mills the man must be in for a move to count.
    mills: RangeInclusive<usize>,
    present: S::Vector,
    /// By point of the row half: where it stands for a man of the mover.
    own: [S::Vector; MAX_POINTS],
    /// The same for the link's end.
    end: [S::Vector; MAX_POINTS],
    /// By mill: where it holds the man, and its points on the row half are the mover's.
    closed: Vec<S::Vector>,
    at_least: [S::Vector; MOST_MILLS + 2],
}

impl<'a, W: Word, S: Simd<W>> Masks<'a, W, S> {
    #[inline(always)]
    pub fn new(simd: S, geometry: &'a Geometry, mills: RangeInclusive<usize>) -> Self {
        Self {
            simd,
            geometry,
            mills,
            present: Zeroable::zeroed(),
            own: Zeroable::zeroed(),
            end: Zeroable::zeroed(),
            closed: vec![Zeroable::zeroed(); geometry.mills.len()],
            at_least: Zeroable::zeroed(),
        }
    }

    /// Turns to other links, with a set for each group. With `has_the_man`, the man whose mills count
    /// is at their end.
    #[inline(always)]
    pub fn set_links(&mut self, sets: &[LinkSet], has_the_man: bool) {
        let simd = self.simd;
        let geometry = self.geometry;
        let own = simd.join(|group| W::widen(sets[group].own));
        let end = simd.join(|group| W::widen(sets[group].end));
        self.present = simd.join(|group| [sets[group].present.into(); LANES]);
        for (point, &places) in geometry.rows.zip(&geometry.point_shuffles) {
            let places = simd.repeat(W::widen(places));
            self.own[point.index()] = simd.shuffle(own, places);
            self.end[point.index()] = simd.shuffle(end, places);
        }
        for (number, &mill) in geometry.mills.iter().enumerate() {
            let mut closed = if has_the_man { self.ends_in(mill) } else { self.present };
            for point in mill {
                closed = simd.and(closed, self.own[point.index()]);
            }
            self.closed[number] = closed;
        }
    }

    /// Where the links make a move with a step of this kind.
    #[inline(always)]
    pub fn of(&mut self, kind: &StepKind) -> S::Vector {
        let simd = self.simd;
        let mut any_mill = S::Vector::zeroed();
        for &mill in &kind.mills {
            any_mill = simd.or(any_mill, self.closed[usize::from(mill)]);
        }
        let counted = match (*self.mills.start(), *self.mills.end()) {
            (0, MOST_MILLS) => self.present,
            (0, 0) => simd.not(any_mill),
            (1, MOST_MILLS) => any_mill,
            (least, most) => self.count(&kind.mills, least, most),
        };
        let adjacent = match kind.across {
            Some(across) => self.ends_in(across),
            None => self.present,
        };
        simd.and(counted, adjacent)
    }

    #[inline(always)]
    fn ends_in(&self, points: PointSet) -> S::Vector {
        let mut any = S::Vector::zeroed();
        for point in points {
            any = self.simd.or(any, self.end[point.index()]);
        }
        any
    }

    /// Where `least` to `most` of some mills are closed.
    #[inline(always)]
    fn count(&mut self, mills: &[u16], least: usize, most: usize) -> S::Vector {
        let simd = self.simd;
        let at_least = &mut self.at_least;
        let highest = if most == MOST_MILLS { least } else { most + 1 };
        at_least[0] = self.present;
        at_least[1..=highest].fill(Zeroable::zeroed());
        for &mill in mills {
            for count in (1..=highest).rev() {
                let one_more = simd.and(at_least[count - 1], self.closed[usize::from(mill)]);
                at_least[count] = simd.or(at_least[count], one_more);
            }
        }
        simd.and(at_least[least], simd.not(at_least[most + 1]))
    }
}
