//! The arrangements of men on one half of the board: their ranks and their classes.
//!
//! A half is cut into quartets of points. Arrangements are ordered by the number of men in each
//! quartet, and then count through the quartets like the digits of a number. That keeps like positions
//! at steady distances, which compress well, and it needs no `pext`.
//!
//! Take the corners of the standard board, whose quartets are the three squares, with two of the
//! mover's men and none of the other side's. The *spreads*, or ways to share them out, are:
//!
//! | Men on the outer, middle and inner square | Arrangements | Ranks |
//! |---|---|---|
//! | 2, 0, 0 | 6 | 0 to 5 |
//! | 1, 1, 0 | 4 × 4 | 6 to 21 |
//! | 0, 2, 0 | 6 | 22 to 27 |
//! | 1, 0, 1 | 4 × 4 | 28 to 43 |
//! | 0, 1, 1 | 4 × 4 | 44 to 59 |
//! | 0, 0, 2 | 6 | 60 to 65 |
//!
//! Men on g7 and b2 are in the second spread. g7 is arrangement 1 of the outer square, and b2 is
//! arrangement 2 of the middle one, so with strides of 1 and 4 the rank is 6 + 1 + 4 × 2 = 15.

use std::sync::OnceLock;

use super::{Group, LANES, Twist, Twists, parity};
use crate::game::PointSet;

pub(super) const QUARTET_POINTS: usize = 4;
const QUARTETS: usize = 4;
pub(super) const HALF_POINTS: usize = QUARTETS * QUARTET_POINTS;

/// The mover's men and the other side's.
pub type Men = [PointSet; 2];

/// How many men each side has on a half.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Shape(u16);

impl Shape {
    /// The length of an array by [`Shape::index`].
    pub const COUNT: usize = (HALF_POINTS + 1).pow(2);

    /// Neither number is above 16.
    #[inline]
    pub fn new(mover: usize, other: usize) -> Self {
        Self((mover * (HALF_POINTS + 1) + other) as u16)
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// The arrangements with a given number of men in each quartet.
#[derive(Clone, Copy, Default)]
struct Spread {
    first: u32,
    strides: [u16; QUARTETS],
    shape: Shape,
}

/// What the men in one quartet add to the number of the spread, and their rank in the quartet.
#[derive(Clone, Copy, Default)]
struct Digit {
    spread: u16,
    rank: u16,
}

/// One arrangement that stands for all its images.
#[derive(Clone, Copy)]
pub struct Class {
    pub men: Men,
    /// The twists that leave `men` as they are.
    pub stabiliser: Twists,
}

/// The classes of one shape, sorted by their parities and then by stabiliser.
pub struct Classes {
    pub list: Vec<Class>,
    /// So many from the start are asymmetric.
    pub plain: usize,
    /// By rank: the class, then four bits for the twist that carries its men there.
    by_rank: Vec<u32>,
}

impl Classes {
    #[inline]
    pub fn find(&self, rank: usize) -> (usize, Twist) {
        let found = self.by_rank[rank] as usize;
        (found >> 4, Twist::new(found))
    }
}

pub struct Half {
    pub points: PointSet,
    pub orbits: Vec<PointSet>,
    group: Group,
    /// The points whose parities sort the classes.
    dark: PointSet,
    /// By twist, by byte of a set: the turned points, with one quartet in the low bits of each byte.
    codes: Vec<[[u32; 256]; 4]>,
    /// By quartet, by its byte: the mover's men in the high four bits, the other side's in the low.
    digits: [[Digit; 256]; QUARTETS],
    /// By quartet, by numbers of men: the arrangements of that quartet alone.
    parts: [Vec<Vec<Men>>; QUARTETS],
    spreads: Vec<Spread>,
    /// By twist, by shape: how many arrangements the twist leaves as they are.
    fixed: Vec<[u32; Shape::COUNT]>,
    arrangements: Vec<OnceLock<Vec<Men>>>,
    classes: Vec<OnceLock<Classes>>,
}

impl Half {
    pub(super) fn new(group: &Group, mut quartets: Vec<PointSet>, dark: PointSet) -> Self {
        quartets.resize(QUARTETS, PointSet::EMPTY);
        let points = quartets.iter().copied().collect();
        let mut half = Self {
            points,
            orbits: group.orbits(points),
            group: group.clone(),
            dark,
            codes: group.twists().map(|twist| codes(group, twist, &quartets)).collect(),
            digits: [[Digit::default(); 256]; QUARTETS],
            parts: Default::default(),
            spreads: Vec::new(),
            fixed: group.twists().map(|twist| fixed(group, twist, points)).collect(),
            arrangements: (0..Shape::COUNT).map(|_| OnceLock::new()).collect(),
            classes: (0..Shape::COUNT).map(|_| OnceLock::new()).collect(),
        };
        let mut spreads = 1;
        for (number, quartet) in quartets.into_iter().enumerate() {
            half.fill_quartet(number, quartet, spreads);
            spreads *= half.parts[number].len();
        }
        let mut counts = [0; Shape::COUNT];
        half.spreads = (0..spreads).map(|number| half.spread(number, &mut counts)).collect();
        half
    }

    fn fill_quartet(&mut self, number: usize, quartet: PointSet, weight: usize) {
        let size = quartet.len();
        let subset = |bits: usize| -> PointSet {
            quartet
                .enumerate()
                .filter(|(i, _)| bits >> i & 1 == 1)
                .map(|(_, point)| point)
                .collect()
        };
        let with =
            |men: usize| (0usize..1 << size).filter(move |bits| bits.count_ones() as usize == men);
        for (mover, other) in (0..=size).flat_map(|m| (0..=size - m).rev().map(move |o| (m, o))) {
            let mut part = Vec::new();
            let spread = (self.parts[number].len() * weight) as u16;
            for (a, b) in with(mover).flat_map(|a| with(other).map(move |b| (a, b))) {
                if a & b == 0 {
                    self.digits[number][a << 4 | b] = Digit { spread, rank: part.len() as u16 };
                    part.push([subset(a), subset(b)]);
                }
            }
            self.parts[number].push(part);
        }
    }

    fn parts_of(&self, mut spread: usize) -> [&[Men]; QUARTETS] {
        self.parts.each_ref().map(|parts| {
            let part = &parts[spread % parts.len()];
            spread /= parts.len();
            part.as_slice()
        })
    }

    fn spread(&self, number: usize, counts: &mut [u32; Shape::COUNT]) -> Spread {
        let parts = self.parts_of(number);
        let men = |side: usize| parts.iter().map(|part| part[0][side].len()).sum();
        let shape = Shape::new(men(0), men(1));
        // Four outcomes share a byte, so a quartet whose count divides by four varies fastest.
        let mut order: [usize; QUARTETS] = std::array::from_fn(|quartet| quartet);
        order.sort_by_key(|&quartet| {
            (!parts[quartet].len().is_multiple_of(4), parts[quartet].len())
        });
        let mut strides = [0; QUARTETS];
        let mut count = 1;
        for quartet in order {
            strides[quartet] = count;
            count *= parts[quartet].len() as u16;
        }
        let first = counts[shape.index()];
        counts[shape.index()] += u32::from(count);
        Spread { first, strides, shape }
    }

    /// The shape and the rank of the image of `men` under `twist`. Men off this half are ignored.
    #[inline(always)]
    pub fn rank(&self, twist: Twist, men: Men) -> (Shape, usize) {
        let codes = &self.codes[twist.index()];
        let code = |set: PointSet| {
            let [a, b, c, d] = set.bits().to_le_bytes().map(usize::from);
            codes[0][a] | codes[1][b] | codes[2][c] | codes[3][d]
        };
        let bytes = (code(men[0]) << 4 | code(men[1])).to_le_bytes();
        let digit = |quartet: usize| self.digits[quartet][usize::from(bytes[quartet])];
        let digits = [digit(0), digit(1), digit(2), digit(3)];
        let spread = &self.spreads[digits.iter().map(|d| usize::from(d.spread)).sum::<usize>()];
        let within =
            digits.iter().zip(spread.strides).map(|(d, s)| usize::from(d.rank) * usize::from(s));
        (spread.shape, spread.first as usize + within.sum::<usize>())
    }

    /// The shape and class of `men`, and the twist that carries the class's men to them.
    #[inline(always)]
    pub fn classify(&self, men: Men) -> (Shape, usize, Twist) {
        let (shape, rank) = self.rank(Twist::IDENTITY, men);
        let (class, twist) = self.classes(shape).find(rank);
        (shape, class, twist)
    }

    /// How many arrangements of a shape `twist` leaves as they are; for the identity, all.
    pub fn fixed(&self, twist: Twist, shape: Shape) -> u64 {
        self.fixed[twist.index()][shape.index()].into()
    }

    /// The number of arrangements of a shape that differ under the subgroup `twists` (Burnside).
    pub fn distinct(&self, twists: Twists, shape: Shape) -> usize {
        twists.map(|twist| self.fixed(twist, shape) as usize).sum::<usize>() / twists.size()
    }

    /// The arrangements of a shape, by rank.
    pub fn arrangements(&self, shape: Shape) -> &[Men] {
        self.arrangements[shape.index()].get_or_init(|| self.list_arrangements(shape))
    }

    fn list_arrangements(&self, shape: Shape) -> Vec<Men> {
        let mut all = Vec::with_capacity(self.distinct(Twists::IDENTITY, shape));
        for (number, spread) in self.spreads.iter().enumerate().filter(|(_, s)| s.shape == shape) {
            let mut parts: Vec<_> = spread.strides.into_iter().zip(self.parts_of(number)).collect();
            parts.sort_by_key(|&(stride, _)| stride);
            let first = all.len();
            all.push([PointSet::EMPTY; 2]);
            for (_, part) in parts {
                let faster = all.split_off(first);
                for slow in part {
                    all.extend(faster.iter().map(|fast| [fast[0] | slow[0], fast[1] | slow[1]]));
                }
            }
        }
        all
    }

    #[inline(always)]
    pub fn classes(&self, shape: Shape) -> &Classes {
        self.classes[shape.index()].get_or_init(|| self.list_classes(shape))
    }

    /// How many of the men stand in each orbit, as one number.
    pub fn men_by_orbit(&self, men: PointSet) -> usize {
        self.orbits.iter().fold(0, |key, &orbit| key * (orbit.len() + 1) + (men & orbit).len())
    }

    fn list_classes(&self, shape: Shape) -> Classes {
        const UNSEEN: u32 = u32::MAX;
        let all = self.list_arrangements(shape);
        let group = &self.group;
        let twists = self.group.twists();
        let mut found = Vec::new();
        let mut by_rank = vec![UNSEEN; all.len()];
        for (rank, &men) in all.iter().enumerate() {
            if by_rank[rank] != UNSEEN {
                continue;
            }
            let mut images = [0; LANES];
            for twist in twists {
                images[twist.index()] = self.rank(twist, men).1;
            }
            let mut stabiliser = Twists::IDENTITY;
            let mut chosen = Twist::IDENTITY;
            if images[1..group.order()].contains(&rank) {
                // The least stabiliser in the orbit keeps the kinds of symmetric row few.
                let own: Twists = twists.filter(|twist| images[twist.index()] == rank).collect();
                let choices = twists.map(|twist| (group.conjugate(own, twist), twist));
                (stabiliser, chosen) = choices.fold((own, chosen), Ord::min);
            }
            for twist in twists {
                let image = images[group.product(twist, chosen).index()];
                by_rank[image] = (found.len() << 4 | twist.index()) as u32;
            }
            found.push(Class { men: all[images[chosen.index()]], stabiliser });
        }
        // Classes with as many men in each orbit have as many moves, which suits the solver's batches.
        let mut order: Vec<usize> = (0..found.len()).collect();
        order.sort_by_cached_key(|&old| {
            let Class { men, stabiliser } = found[old];
            (parity::kind(self.dark, men), stabiliser, men.map(|men| self.men_by_orbit(men)))
        });
        let mut numbers = vec![0; found.len()];
        for (new, &old) in (0..).zip(&order) {
            numbers[old] = new;
        }
        for entry in &mut by_rank {
            *entry = numbers[*entry as usize >> 4] << 4 | *entry & 15;
        }
        let list: Vec<Class> = order.into_iter().map(|old| found[old]).collect();
        let plain = list.iter().take_while(|class| class.stabiliser == Twists::IDENTITY).count();
        Classes { list, plain, by_rank }
    }
}

fn codes(group: &Group, twist: Twist, quartets: &[PointSet]) -> [[u32; 256]; 4] {
    let mut codes = [[0; 256]; 4];
    let back = group.symmetry(group.inverse(twist));
    for (number, &quartet) in quartets.iter().enumerate() {
        for (place, point) in quartet.enumerate() {
            let source = back.point(point).index();
            codes[source / 8][1 << (source % 8)] = 1 << (8 * number + place);
        }
    }
    for table in &mut codes {
        for byte in 1..256 {
            let rest = byte & (byte - 1);
            table[byte] = table[rest] | table[byte ^ rest];
        }
    }
    codes
}

/// An arrangement is fixed when each cycle of the twist is all the mover's, the other's or empty.
fn fixed(group: &Group, twist: Twist, mut left: PointSet) -> [u32; Shape::COUNT] {
    let mut counts = [0; Shape::COUNT];
    let mut covered = 0;
    counts[0] = 1;
    while let Some(first) = left.next() {
        let next =
            |&point: &_| Some(group.symmetry(twist).point(point)).filter(|&next| next != first);
        let cycle: PointSet = std::iter::successors(Some(first), next).collect();
        let before = counts;
        for (mover, other) in (0..=covered).flat_map(|m| (0..=covered - m).map(move |o| (m, o))) {
            let ways = before[Shape::new(mover, other).index()];
            counts[Shape::new(mover + cycle.len(), other).index()] += ways;
            counts[Shape::new(mover, other + cycle.len()).index()] += ways;
        }
        left = left - cycle;
        covered += cycle.len();
    }
    counts
}
