//! Numbers for arrangements that are the same for all their symmetric images.
//!
//! An arrangement is read as a number in base 3, with a digit for each point: 0 if it is empty, 1
//! for the mover and 2 for the other side. Its images have such numbers too, and the least stands
//! for them all. A move only adds or takes away a few powers of three.

use crate::game::{MAX_POINTS, PointSet, Position};
use crate::index::{Group, LANES, Twist};

/// One side's men as a sum of powers of three, under each symmetry. There are fewer than 2⁵³
/// arrangements, so floats hold them exactly, and every processor has a vector minimum for those.
type Sums = [f64; LANES];

/// By point: what a man there adds.
pub(super) struct Powers([Sums; MAX_POINTS]);

/// The sums of a position's mover, and of the other side.
#[derive(Clone, Copy)]
pub(super) struct Images([Sums; 2]);

impl Powers {
    pub fn new(group: &Group, points: PointSet) -> Self {
        let mut powers = [[0.0; LANES]; MAX_POINTS];
        for point in points {
            powers[point.index()] = std::array::from_fn(|lane| {
                let image = group.symmetry(Twist::new(lane % group.order())).point(point);
                3u64.pow(image.index() as u32) as f64
            });
        }
        Self(powers)
    }

    pub fn of(&self, position: &Position) -> Images {
        let sums = |men| self.moved([0.0; LANES], PointSet::EMPTY, men);
        Images([sums(position.mover()), sums(position.other())])
    }

    /// The images of `next`, which is one move on from `position`.
    #[inline(always)]
    pub fn after(&self, position: &Position, images: &Images, next: &Position) -> Images {
        let Images([mover, other]) = *images;
        Images([
            self.moved(other, position.other(), next.mover()),
            self.moved(mover, position.mover(), next.other()),
        ])
    }

    #[inline(always)]
    fn moved(&self, mut sums: Sums, before: PointSet, after: PointSet) -> Sums {
        for point in after - before {
            for (sum, power) in sums.iter_mut().zip(&self.0[point.index()]) {
                *sum += power;
            }
        }
        for point in before - after {
            for (sum, power) in sums.iter_mut().zip(&self.0[point.index()]) {
                *sum -= power;
            }
        }
        sums
    }
}

impl Images {
    /// Two arrangements have the same number only if a symmetry joins them.
    #[inline(always)]
    pub fn number(&self) -> u64 {
        let Self([mut both, other]) = *self;
        for (both, other) in both.iter_mut().zip(other) {
            *both += 2.0 * other;
        }
        least(both)
    }
}

#[inline(always)]
fn least(mut sums: Sums) -> u64 {
    for half in [8, 4, 2, 1] {
        for lane in 0..half {
            sums[lane] =
                if sums[lane] < sums[lane + half] { sums[lane] } else { sums[lane + half] };
        }
    }
    sums[0] as i64 as u64
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::index::Index;
    use crate::{Game, Subspace};

    #[test]
    fn each_class_has_one_number_of_its_own() {
        for name in ["standard", "pentagon", "windmill"] {
            let game = Game::named(name).unwrap();
            let index = Index::new(&game);
            let powers = Powers::new(&index.group, game.board().points());
            let before = Subspace::new(2, 2, 3, 3);
            let mut seen = HashSet::new();
            for position in (0..).map_while(|rank| index.unrank(before, rank)) {
                let images = powers.of(&position);
                assert!(seen.insert(images.number()));
                for next in game.moves(&position).into_iter().map(|mv| position.play(mv)) {
                    let entry = index.unrank(Subspace::of(&next), index.rank(&next).unwrap());
                    let found = powers.after(&position, &images, &next);
                    assert_eq!(found.number(), powers.of(&entry.unwrap()).number());
                }
            }
        }
    }
}
