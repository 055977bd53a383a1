//! How a board is cut into halves, and a half into quartets. Both are part of the file format.

use std::cmp::Reverse;

use super::half::{HALF_POINTS, QUARTET_POINTS};
use super::{Group, LANES};
use crate::game::{Board, Point, PointSet, Symmetry};

/// The group to index by, and the points of the column half.
///
/// The halves are unions of orbits, near equal in size. Where the orbits are too large for that,
/// a smaller group is used.
pub(super) fn split(board: &Board) -> (Group, PointSet) {
    let mut most = LANES;
    loop {
        let group = Group::new(Symmetry::subgroup(board.symmetries(), most));
        let columns = column_half(board, &group);
        let small = columns.len();
        let large = board.size() - columns.len();
        if most == 1 || (large <= HALF_POINTS && large <= 2 * small + 2) {
            return (group, columns);
        }
        most = (group.order() - 1).max(1);
    }
}

/// The largest union of orbits within half the board. Among equals it takes the points with the
/// fewest lines: they sway the value least, so neighbouring columns are alike and compress well.
fn column_half(board: &Board, group: &Group) -> PointSet {
    // The cheapest union of each size.
    let mut best: Vec<Option<(isize, PointSet)>> = vec![None; board.size() / 2 + 1];
    best[0] = Some((0, PointSet::EMPTY));
    for orbit in group.orbits(board.points()) {
        let Some(point) = orbit.last() else { continue };
        let ties =
            board.mill_partners(point).iter().filter(|&&pair| (pair & orbit).len() == 1).count();
        let cost =
            orbit.len() as isize * (64 * board.neighbours(point).len() as isize - ties as isize);
        for size in (orbit.len()..best.len()).rev() {
            if let Some((before, points)) = best[size - orbit.len()]
                && best[size].is_none_or(|(known, _)| before + cost < known)
            {
                best[size] = Some((before + cost, points | orbit));
            }
        }
    }
    best.into_iter().flatten().next_back().map_or(PointSet::EMPTY, |(_, points)| points)
}

/// Cuts a half into quartets, four points that share mills, such as the corners of one square.
pub(super) fn quartets(board: &Board, half: PointSet) -> Vec<PointSet> {
    let ties = |point: Point, quartet: PointSet| {
        let pairs = board.mill_partners(point).iter().map(|&pair| pair & half);
        pairs.filter(|&part| part.len() == 1 && quartet.contains(part)).count()
    };
    let mut quartets = Vec::new();
    let mut left = half;
    while !left.is_empty() {
        let mut quartet = PointSet::EMPTY;
        for _ in 0..QUARTET_POINTS {
            quartet |= (left - quartet).min_by_key(|&point| Reverse(ties(point, quartet)));
        }
        left = left - quartet;
        quartets.push(quartet);
    }
    quartets
}
