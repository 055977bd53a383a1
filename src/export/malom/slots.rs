//! The order of the positions in a sector's file.
//!
//! Malom numbers the points by rings, from the outside and clockwise. A *seed* is a set of the
//! mover's men that is the least of its 16 images. Each seed has a slot for every set of the other
//! side's men on the points that it leaves free, in rising order.

use rayon::prelude::*;

use crate::game::{Board, PointSet};
use crate::index::Men;
use crate::{Error, Result, Subspace};

const POINTS: &str = "a4 a7 d7 g7 g4 g1 d1 a1 b4 b6 d6 f6 f4 f2 d2 b2 c4 c5 d5 e5 e4 e3 d3 c3";
const SIZE: usize = 24;

pub struct Slots {
    /// By Malom's number.
    points: Vec<PointSet>,
    /// In rising order, by their number of men.
    seeds: Vec<Vec<u32>>,
}

impl Slots {
    pub fn new(board: &Board) -> Result<Self> {
        let point = |name| {
            board
                .point(name)
                .map(PointSet::from)
                .ok_or_else(|| Error::input("the board is not Malom's"))
        };
        let is_wanted = |&set: &u32| set.count_ones() <= 12 && is_seed(set);
        let all: Vec<u32> = (0..1 << SIZE).into_par_iter().filter(is_wanted).collect();
        let mut seeds = vec![Vec::new(); 13];
        for seed in all {
            seeds[seed.count_ones() as usize].push(seed);
        }
        Ok(Self { points: POINTS.split(' ').map(point).collect::<Result<_>>()?, seeds })
    }

    pub fn seeds(&self, sector: Subspace) -> &[u32] {
        &self.seeds[usize::from(sector.mover)]
    }

    pub fn count(&self, sector: Subspace) -> u64 {
        let free = (SIZE - usize::from(sector.mover)) as u64;
        let choices =
            (0..u64::from(sector.other)).fold(1, |ways, taken| ways * (free - taken) / (taken + 1));
        self.seeds(sector).len() as u64 * choices
    }

    /// The other side's sets, each as bits for the free points alone.
    pub fn others(sector: Subspace) -> Vec<u32> {
        let all = 0..1u32 << (SIZE - usize::from(sector.mover));
        all.filter(|set| set.count_ones() == u32::from(sector.other)).collect()
    }

    /// The men in each slot of a seed.
    pub fn men(&self, seed: u32, others: &[u32]) -> Vec<Men> {
        let with = |taken: u32| {
            (0..SIZE).filter(move |bit| seed >> bit & 1 == taken).map(|bit| self.points[bit])
        };
        let mover: PointSet = with(1).collect();
        let free: Vec<_> = with(0).collect();
        // For each byte of a set, the points that it stands for.
        let mut bytes = [[PointSet::EMPTY; 256]; 3];
        for (table, points) in bytes.iter_mut().zip(free.chunks(8)) {
            for byte in 1..1usize << points.len() {
                table[byte] = table[byte & (byte - 1)] | points[byte.trailing_zeros() as usize];
            }
        }
        let other = |set: u32| {
            let [low, middle, high, _] = set.to_le_bytes().map(usize::from);
            bytes[0][low] | bytes[1][middle] | bytes[2][high]
        };
        others.iter().map(|&set| [mover, other(set)]).collect()
    }
}

/// A ring is a byte, so a quarter turn rotates each byte by two bits.
fn is_seed(set: u32) -> bool {
    let [outer, middle, inner, _] = set.to_le_bytes();
    let rings = [outer, middle, inner];
    let mirrored = rings.map(|ring| ring.reverse_bits().rotate_left(1));
    let is_no_less = |[a, b, c]: [u8; 3]| {
        u32::from_le_bytes([a, b, c, 0]).min(u32::from_le_bytes([c, b, a, 0])) >= set
    };
    [rings, mirrored]
        .into_iter()
        .all(|rings| (0..4).all(|turns| is_no_less(rings.map(|ring| ring.rotate_left(2 * turns)))))
}
