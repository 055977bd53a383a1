//! Positions up to symmetry.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasherDefault, Hasher};

use crate::game::{Ban, Board, Point, PointSet, Position, Symmetry};

const LANES: usize = 16;

/// A hash map for keys of a few words.
pub type FastMap<K, V> = HashMap<K, V, BuildHasherDefault<WordHasher>>;
/// A hash set for keys of a few words.
pub type FastSet<K> = HashSet<K, BuildHasherDefault<WordHasher>>;

/// What symmetric positions share, whichever colour is to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Class {
    /// The mover's and the other side's men, in the least image.
    pub men: [PointSet; 2],
    pub hands: [u8; 2],
    /// Their bans, in the same image.
    pub bans: [Option<Ban>; 2],
}

/// Finds the least image of an arrangement under a board's symmetries.
#[derive(Clone, Debug)]
pub struct Classes {
    symmetries: Vec<Symmetry>,
    inverses: Vec<Symmetry>,
    /// For each 16 symmetries, each byte of a set and each value of that byte, the 16 images.
    /// Spare lanes repeat the identity.
    images: Vec<Vec<[[u32; LANES]; 256]>>,
}

impl Classes {
    pub fn new(board: &Board) -> Self {
        Self::under(board, board.symmetries().to_vec())
    }

    /// Under only some of the board's symmetries, which are a group with the identity first.
    pub fn under(board: &Board, symmetries: Vec<Symmetry>) -> Self {
        let of_byte = |group: &[Symmetry], byte: usize| {
            std::array::from_fn(|value| {
                let set = PointSet::from_bits((value as u32) << (8 * byte));
                std::array::from_fn(|lane| group.get(lane).map_or(set, |s| s.set(set)).bits())
            })
        };
        let of_group = |group| (0..board.size().div_ceil(8)).map(|b| of_byte(group, b)).collect();
        let images = symmetries.chunks(LANES).map(of_group).collect();
        Self { images, inverses: symmetries.iter().map(Symmetry::inverse).collect(), symmetries }
    }

    /// The least image of two sets, and the number of the first symmetry that gives it.
    #[inline]
    pub fn least(&self, men: [PointSet; 2]) -> ([PointSet; 2], usize) {
        let mut least = u64::MAX;
        let mut which = 0;
        for (group, tables) in self.images.iter().enumerate() {
            let mut high = [0; LANES];
            let mut low = [0; LANES];
            for (byte, table) in tables.iter().enumerate() {
                let row = |set: PointSet| &table[usize::from((set.bits() >> (8 * byte)) as u8)];
                high.iter_mut().zip(row(men[0])).for_each(|(image, part)| *image |= part);
                low.iter_mut().zip(row(men[1])).for_each(|(image, part)| *image |= part);
            }
            for (lane, (high, low)) in high.into_iter().zip(low).enumerate() {
                let image = u64::from(high) << 32 | u64::from(low);
                which = std::hint::select_unpredictable(image < least, group * LANES + lane, which);
                least = least.min(image);
            }
        }
        ([(least >> 32) as u32, least as u32].map(PointSet::from_bits), which)
    }

    /// A set's image under the symmetry of this number.
    #[inline]
    pub fn image(&self, which: usize, set: PointSet) -> PointSet {
        let parts = self.images[which / LANES].iter().zip(set.bits().to_le_bytes());
        parts
            .map(|(table, byte)| PointSet::from_bits(table[usize::from(byte)][which % LANES]))
            .collect()
    }

    /// The point that the symmetry of this number takes to `image`.
    #[inline]
    pub fn source(&self, which: usize, image: Point) -> Point {
        self.inverses[which].point(image)
    }

    /// The symmetry of this number.
    #[inline]
    pub fn symmetry(&self, which: usize) -> &Symmetry {
        &self.symmetries[which]
    }

    #[inline]
    pub fn of(&self, position: &Position) -> Class {
        let (men, which) = self.least([position.mover(), position.other()]);
        let mut bans = [None; 2];
        if position.has_ban() {
            let turned = position.image(self.symmetry(which));
            let images = self.keeping(men).map(|symmetry| turned.image(symmetry));
            bans = images.map(|image| [image.mover_ban(), image.other_ban()]).min().unwrap_or(bans);
        }
        Class { men, hands: [position.mover_hand(), position.other_hand()], bans }
    }

    /// The symmetries that leave both sets as they are.
    pub fn keeping(&self, men: [PointSet; 2]) -> impl Iterator<Item = &Symmetry> {
        self.symmetries.iter().filter(move |s| men.iter().all(|&set| s.set(set) == set))
    }

    /// How many distinct images a position has.
    pub fn size(&self, position: &Position) -> usize {
        let keeping = self.keeping([position.mover(), position.other()]);
        self.symmetries.len() / keeping.filter(|&kept| position.image(kept) == *position).count()
    }
}

/// One folded multiplication a word. SipHash would take most of a matchbox game's time.
#[derive(Clone, Copy, Default)]
pub struct WordHasher(u64);

impl Hasher for WordHasher {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.write_u32(byte.into());
        }
    }

    #[inline]
    fn write_u32(&mut self, word: u32) {
        let product = u128::from(self.0 ^ u64::from(word)) * 0x9e37_79b9_7f4a_7c15;
        self.0 = product as u64 ^ (product >> 64) as u64;
    }

    #[inline]
    fn write_usize(&mut self, word: usize) {
        self.write_u32(word as u32);
    }
}
