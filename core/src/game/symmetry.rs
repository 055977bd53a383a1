//! Symmetries, and the groups that they form.

use super::{MAX_POINTS, Point, PointSet};

/// The largest group that a board keeps.
pub(super) const LARGEST_GROUP: usize = 48;

/// A permutation of a board's points that keeps its lines and mills.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symmetry(pub(super) [Point; MAX_POINTS]);

impl Symmetry {
    /// The symmetry that moves nothing.
    pub fn identity() -> Self {
        let mut images = [const { Point::new(0).unwrap() }; MAX_POINTS];
        for point in PointSet::first(MAX_POINTS) {
            images[point.index()] = point;
        }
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
        for point in PointSet::first(MAX_POINTS) {
            images[self.point(point).index()] = point;
        }
        Self(images)
    }

    /// A large group of at most `most` elements that some of `candidates` generate, sorted.
    pub(crate) fn subgroup(candidates: &[Self], most: usize) -> Vec<Self> {
        let mut best = vec![Self::identity()];
        for start in 0..candidates.len().min(LARGEST_GROUP) {
            let mut generators = Vec::new();
            let mut group = vec![Self::identity()];
            for candidate in candidates[start..].iter().chain(&candidates[..start]) {
                if group.contains(candidate) {
                    continue;
                }
                generators.push(*candidate);
                if let Some(larger) = generate(&generators, most) {
                    group = larger;
                } else {
                    generators.pop();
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
