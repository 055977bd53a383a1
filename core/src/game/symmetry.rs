//! A board's symmetries, found from its lines and mills.

use super::{Board, MAX_POINTS, Point, PointSet};

/// The largest group that a board keeps.
const MOST: usize = 48;
/// The search gives up after this many steps or finds, so that no board can stall it.
const MOST_STEPS: usize = 200_000;
const MOST_FINDS: usize = 256;

/// A permutation of a board's points that keeps its lines and mills.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symmetry([Point; MAX_POINTS]);

impl Symmetry {
    /// The symmetry that moves nothing.
    pub fn identity() -> Self {
        let mut images = [const { Point::new(0).unwrap() }; MAX_POINTS];
        PointSet::first(MAX_POINTS).for_each(|point| images[point.index()] = point);
        Self(images)
    }

    /// The image of a point.
    #[inline]
    pub fn point(&self, point: Point) -> Point {
        self.0[point.index()]
    }

    /// The image of a set.
    #[inline]
    pub fn set(&self, points: PointSet) -> PointSet {
        points.map(|point| self.point(point)).collect()
    }

    /// The symmetry that applies `first`, and then this one.
    pub fn after(&self, first: &Self) -> Self {
        Self(first.0.map(|point| self.point(point)))
    }

    /// The symmetry that undoes this one.
    pub fn inverse(&self) -> Self {
        let mut images = self.0;
        PointSet::first(MAX_POINTS).for_each(|point| images[self.point(point).index()] = point);
        Self(images)
    }

    /// A large group of at most `most` elements that some of `candidates` generate, sorted.
    pub(crate) fn subgroup(candidates: &[Self], most: usize) -> Vec<Self> {
        let mut best = vec![Self::identity()];
        for start in 0..candidates.len().min(MOST) {
            let (mut generators, mut group) = (Vec::new(), vec![Self::identity()]);
            for candidate in candidates[start..].iter().chain(&candidates[..start]) {
                if group.contains(candidate) {
                    continue;
                }
                generators.push(*candidate);
                match generate(&generators, most) {
                    Some(larger) => group = larger,
                    None => drop(generators.pop()),
                }
            }
            if group.len() > best.len() {
                best = group;
            }
            if best.len() >= most.min(candidates.len()) {
                break;
            }
        }
        best.sort();
        best
    }
}

/// The group that `generators` generate, unless it has more than `most` elements.
fn generate(generators: &[Symmetry], most: usize) -> Option<Vec<Symmetry>> {
    let mut group = vec![Symmetry::identity()];
    let mut next = 0;
    while let Some(&element) = group.get(next) {
        for generator in generators {
            let product = generator.after(&element);
            if !group.contains(&product) {
                group.push(product);
            }
        }
        if group.len() > most {
            return None;
        }
        next += 1;
    }
    Some(group)
}

pub(super) fn find(board: &Board) -> Vec<Symmetry> {
    // Taking next the point most tied to those already placed makes wrong guesses fail early.
    let (mut order, mut placed) = (Vec::new(), PointSet::EMPTY);
    while let Some(point) = (board.points() - placed).max_by_key(|&point| {
        (board.neighbours(point) & placed).len() + board.mills_at(placed, point)
    }) {
        order.push(point);
        placed |= point;
    }
    let mut search = Search { board, partial: Symmetry::identity(), found: Vec::new(), steps: 0 };
    search.extend(&order, PointSet::EMPTY, PointSet::EMPTY);
    search.found.sort();
    Symmetry::subgroup(&search.found, MOST)
}

struct Search<'a> {
    board: &'a Board,
    partial: Symmetry,
    found: Vec<Symmetry>,
    steps: usize,
}

impl Search<'_> {
    /// Tries every image for the first of `rest`, given that `placed` is mapped onto `used`.
    fn extend(&mut self, rest: &[Point], placed: PointSet, used: PointSet) {
        let Some((&point, rest)) = rest.split_first() else {
            self.found.push(self.partial);
            return;
        };
        let board = self.board;
        let (neighbours, partners) = (board.neighbours(point), board.mill_partners(point));
        let mapped_neighbours = self.partial.set(neighbours & placed);
        for image in board.points() - used {
            if self.steps >= MOST_STEPS || self.found.len() >= MOST_FINDS {
                return;
            }
            let fits = board.neighbours(image) & used == mapped_neighbours
                && board.neighbours(image).len() == neighbours.len()
                && board.mill_partners(image).len() == partners.len()
                && partners
                    .iter()
                    .filter(|&&pair| placed.contains(pair))
                    .all(|&pair| board.mill_partners(image).contains(&self.partial.set(pair)));
            if fits {
                self.steps += 1;
                self.partial.0[point.index()] = image;
                self.extend(rest, placed | point, used | image);
            }
        }
    }
}
