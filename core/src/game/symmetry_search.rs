//! Finds a board's symmetries from its lines and mills.

use super::symmetry::LARGEST_GROUP;
use super::{Point, PointSet, Symmetry};

/// The search gives up after this many steps or finds, so that no board can stall it.
const MOST_STEPS: usize = 200_000;
const MOST_FINDS: usize = 256;

/// For each of `points`, `neighbours` has those next to it, and `partners` the other two points of
/// each of its mills.
pub(super) fn find(
    points: PointSet,
    neighbours: &[PointSet],
    partners: &[Vec<PointSet>],
) -> Vec<Symmetry> {
    // Taking next the point most tied to those already placed makes wrong guesses fail early.
    let mut order = Vec::new();
    let mut placed = PointSet::EMPTY;
    let ties = |point: Point, placed: PointSet| {
        let mills = partners[point.index()].iter().filter(|&&pair| placed.contains(pair));
        (neighbours[point.index()] & placed).len() + mills.count()
    };
    while let Some(point) = (points - placed).max_by_key(|&point| ties(point, placed)) {
        order.push(point);
        placed |= point;
    }
    let partial = Symmetry::identity();
    let mut finder =
        SymmetryFinder { points, neighbours, partners, partial, found: Vec::new(), steps: 0 };
    finder.extend(&order, PointSet::EMPTY, PointSet::EMPTY);
    finder.found.sort();
    Symmetry::subgroup(&finder.found, LARGEST_GROUP)
}

struct SymmetryFinder<'a> {
    points: PointSet,
    neighbours: &'a [PointSet],
    partners: &'a [Vec<PointSet>],
    /// The images that have been chosen so far.
    partial: Symmetry,
    found: Vec<Symmetry>,
    steps: usize,
}

impl SymmetryFinder<'_> {
    /// Tries every image for the first of `rest`, given that `placed` is mapped onto `used`.
    fn extend(&mut self, rest: &[Point], placed: PointSet, used: PointSet) {
        let Some((&point, rest)) = rest.split_first() else {
            self.found.push(self.partial);
            return;
        };
        let neighbours = self.neighbours[point.index()];
        let partners = &self.partners[point.index()];
        let mapped_neighbours = self.partial.set(neighbours & placed);
        for image in self.points - used {
            if self.steps >= MOST_STEPS || self.found.len() >= MOST_FINDS {
                return;
            }
            let image_neighbours = self.neighbours[image.index()];
            let image_partners = &self.partners[image.index()];
            let fits = image_neighbours & used == mapped_neighbours
                && image_neighbours.len() == neighbours.len()
                && image_partners.len() == partners.len()
                && partners
                    .iter()
                    .filter(|&&pair| placed.contains(pair))
                    .all(|&pair| image_partners.contains(&self.partial.set(pair)));
            if fits {
                self.steps += 1;
                self.partial.0[point.index()] = image;
                self.extend(rest, placed | point, used | image);
            }
        }
    }
}
