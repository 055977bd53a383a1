//! A table's rows are the classes of the waiting side's men under the symmetries. Its columns are the
//! mover's men, squeezed into the points that are left.

use crate::board::{ALL, image, in_mills, singles, spread, squeeze};

/// In an entry of `class_of`: the set has symmetries of its own.
pub const SYMMETRIC: u32 = 16;

pub struct Index {
    /// By symmetry, by byte of a set.
    images: Vec<[[u32; 256]; 3]>,
    /// By set: its place among the sets of its size.
    ranks: Vec<u32>,
    /// By size.
    pub sets: Vec<Vec<u32>>,
    /// By size: the least set of each class, and how many symmetries fix it.
    pub classes: Vec<Vec<(u32, u32)>>,
    /// By size, by rank: 32 times the class, [`SYMMETRIC`], and a symmetry that leads to the least set.
    pub class_of: Vec<Vec<u32>>,
}

/// A column of one table, and the entry with the same men in the table of the other side.
pub struct Mirrored {
    pub column: u32,
    pub mills: u32,
    pub entry: u32,
}

pub fn choose(all: usize, some: usize) -> usize {
    (0..some).fold(1, |ways, taken| ways * (all - taken) / (taken + 1))
}

impl Index {
    pub fn new(most_men: usize) -> Self {
        let tables = |symmetry| {
            let of = |set| singles(set).map(|man| 1 << image(symmetry, man.trailing_zeros())).sum();
            std::array::from_fn(|square| {
                std::array::from_fn(|byte| of((byte as u32) << (8 * square)))
            })
        };
        let mut index = Self {
            images: (0..16).map(tables).collect(),
            ranks: vec![0; 1 << 24],
            sets: vec![Vec::new(); most_men + 1],
            classes: Vec::new(),
            class_of: Vec::new(),
        };
        for set in 0..=ALL {
            if let Some(list) = index.sets.get_mut(set.count_ones() as usize) {
                index.ranks[set as usize] = list.len() as u32;
                list.push(set);
            }
        }
        (0..=most_men).for_each(|size| index.add_classes(size));
        index
    }

    fn add_classes(&mut self, size: usize) {
        let mut classes = Vec::new();
        let mut class_of: Vec<u32> = Vec::new();
        for &set in &self.sets[size] {
            let images = self.images(set);
            let (least, symmetry) = images.into_iter().zip(0..).min().unwrap();
            if least == set {
                let fixing = images.iter().filter(|&&image| image == set).count() as u32;
                class_of.push((classes.len() as u32) << 5 | if fixing > 1 { SYMMETRIC } else { 0 });
                classes.push((set, fixing));
            } else {
                class_of.push(class_of[self.rank(least)] & !15 | symmetry);
            }
        }
        self.classes.push(classes);
        self.class_of.push(class_of);
    }

    /// Only the low four bits of `symmetry` count.
    pub fn image(&self, symmetry: u32, set: u32) -> u32 {
        let tables = &self.images[symmetry as usize & 15];
        let [outer, middle, inner, _] = set.to_le_bytes().map(usize::from);
        tables[0][outer] | tables[1][middle] | tables[2][inner]
    }

    pub fn images(&self, set: u32) -> [u32; 16] {
        std::array::from_fn(|symmetry| self.image(symmetry as u32, set))
    }

    pub fn rank(&self, set: u32) -> usize {
        // SAFETY: a set has 24 bits, and every such number has a rank.
        unsafe { *self.ranks.get_unchecked(set as usize) as usize }
    }

    /// Lists the ways to add so many `men` to a row's, in the order of their columns. `width` is that
    /// of the table in which those men wait.
    pub fn mirror(
        &self,
        waiting: u32,
        men: usize,
        mills_only: bool,
        width: usize,
        out: &mut Vec<Mirrored>,
    ) {
        let images = self.images(waiting);
        let class_of = &self.class_of[men];
        out.clear();
        for &column in &self.sets[men][..choose(24 - waiting.count_ones() as usize, men)] {
            let men = spread(column, !waiting);
            let mills = in_mills(men);
            if mills_only && mills == 0 {
                continue;
            }
            let class = class_of[self.rank(men)];
            let place = self.rank(squeeze(images[class as usize & 15], !self.image(class, men)));
            out.push(Mirrored {
                column,
                mills,
                entry: ((class >> 5) as usize * width + place) as u32,
            });
        }
    }
}
