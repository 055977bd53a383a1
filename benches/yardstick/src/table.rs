//! Tables in memory and on disk.

use std::collections::HashMap;
use std::fs::{self, File};

use memmap2::{Advice, Mmap, MmapMut};
use rayon::prelude::*;

use crate::board::{in_mills, singles, spread, squeeze};
use crate::index::{Index, choose};

/// A score is `WIN` less the plies for a win, the negative of that for a loss, and 0 for a draw.
pub const WIN: i16 = 1000;
/// On disk an entry is a byte: its plies, or one of these. A long one's score is in a second file.
const DRAW: u8 = 255;
const LONG: u8 = 254;

#[derive(Clone, Copy)]
pub struct Subspace {
    pub mover: usize,
    pub other: usize,
    pub mover_hand: usize,
    pub other_hand: usize,
}

impl Subspace {
    pub fn width(self) -> usize {
        choose(24 - self.other, self.mover)
    }

    fn name(self) -> String {
        format!("{}-{}-{}-{}", self.mover, self.other, self.mover_hand, self.other_hand)
    }
}

pub struct Table {
    memory: MmapMut,
    pub width: usize,
}

/// What one row holds. The lengths are scores, so the least is the longest.
#[derive(Clone, Copy)]
struct Counts {
    wins: u64,
    losses: u64,
    longest_win: i16,
    longest_loss: i16,
}

impl Table {
    pub fn new(index: &Index, subspace: Subspace) -> Self {
        let width = subspace.width();
        let memory = MmapMut::map_anon(index.classes[subspace.other].len() * width * 2).unwrap();
        let _ = memory.advise(Advice::HugePage);
        Self { memory, width }
    }

    pub fn entries(&self) -> &[i16] {
        bytemuck::cast_slice(&self.memory)
    }

    pub fn rows(&mut self) -> impl IndexedParallelIterator<Item = (usize, &mut [i16])> {
        bytemuck::cast_slice_mut(&mut self.memory).par_chunks_mut(self.width).enumerate()
    }

    pub fn load(index: &Index, folder: &str, subspace: Subspace) -> Self {
        let stored = Stored::open(folder, subspace);
        let mut table = Self::new(index, subspace);
        table.rows().for_each(|(number, row)| stored.read(number, row));
        table
    }

    /// The scores just after the waiting side has closed a mill, once it has taken its best man.
    pub fn after_capture(index: &Index, folder: &str, subspace: Subspace) -> Self {
        let mut table = Self::new(index, subspace);
        let fewer = Subspace { mover: subspace.mover.saturating_sub(1), ..subspace };
        let stored = (fewer.mover + fewer.mover_hand >= 3).then(|| Stored::open(folder, fewer));
        let fill = |below: &mut Vec<i16>, (number, row): (usize, &mut [i16])| {
            let waiting = index.classes[subspace.other][number].0;
            if in_mills(waiting) == 0 {
                return;
            }
            let Some(stored) = &stored else { return row.fill(-WIN) };
            stored.read(number, below);
            if subspace.mover == 0 {
                return row.copy_from_slice(below);
            }
            for (score, &column) in row.iter_mut().zip(&index.sets[subspace.mover]) {
                let loose = column & !squeeze(in_mills(spread(column, !waiting)), !waiting);
                let victims = singles(if loose == 0 { column } else { loose });
                *score = victims.map(|man| below[index.rank(column ^ man)]).min().unwrap();
            }
        };
        table.rows().for_each_init(|| vec![0; fewer.width()], fill);
        table
    }

    pub fn save(&self, index: &Index, folder: &str, subspace: Subspace) {
        let mut bytes = vec![0; self.entries().len()];
        let rows = bytes.par_chunks_mut(self.width).zip(self.entries().par_chunks(self.width));
        let counts: Vec<Counts> = rows
            .zip(&index.classes[subspace.other])
            .map(|((bytes, row), class)| pack(bytes, row, class.1))
            .collect();
        let mut long = String::new();
        for (row, counts) in counts.iter().enumerate() {
            if WIN - counts.longest_win.min(counts.longest_loss) >= LONG.into() {
                for entry in
                    (row * self.width..(row + 1) * self.width).filter(|&entry| bytes[entry] == LONG)
                {
                    long += &format!("{entry} {}\n", self.entries()[entry]);
                }
            }
        }
        let name = subspace.name();
        fs::write(format!("{folder}/{name}"), bytes).unwrap();
        fs::write(format!("{folder}/{name}.long"), long).unwrap();

        let wins: u64 = counts.iter().map(|row| row.wins).sum();
        let losses: u64 = counts.iter().map(|row| row.losses).sum();
        let draws = (choose(24, subspace.other) * self.width) as u64 - wins - losses;
        let win = WIN - counts.iter().map(|row| row.longest_win).min().unwrap();
        let loss = WIN - counts.iter().map(|row| row.longest_loss).min().unwrap();
        println!("{name}\t{wins}\t{losses}\t{draws}\t{win}\t{loss}");
    }
}

fn pack(bytes: &mut [u8], row: &[i16], fixing: u32) -> Counts {
    const NONE: i16 = WIN + 1;
    let mut wins = 0u32;
    let mut losses = 0u32;
    let mut longest_win = NONE;
    let mut longest_loss = NONE;
    for (byte, &score) in bytes.iter_mut().zip(row) {
        *byte = if score == 0 { DRAW } else { (WIN - score.abs()).min(LONG.into()) as u8 };
        wins += u32::from(score > 0);
        losses += u32::from(score < 0);
        longest_win = longest_win.min(if score > 0 { score } else { NONE });
        longest_loss = longest_loss.min(if score < 0 { -score } else { NONE });
    }
    let images = u64::from(16 / fixing);
    Counts {
        wins: u64::from(wins) * images,
        losses: u64::from(losses) * images,
        longest_win,
        longest_loss,
    }
}

struct Stored {
    bytes: Mmap,
    long: HashMap<usize, i16>,
}

impl Stored {
    fn open(folder: &str, subspace: Subspace) -> Self {
        let path = format!("{folder}/{}", subspace.name());
        let long = fs::read_to_string(format!("{path}.long")).unwrap();
        let pairs = long.lines().map(|line| line.split_once(' ').unwrap());
        Self {
            // SAFETY: nothing writes a table once it is saved.
            bytes: unsafe { Mmap::map(&File::open(path).unwrap()) }.unwrap(),
            long: pairs
                .map(|(entry, score)| (entry.parse().unwrap(), score.parse().unwrap()))
                .collect(),
        }
    }

    fn read(&self, number: usize, row: &mut [i16]) {
        let first = number * row.len();
        let bytes = &self.bytes[first..first + row.len()];
        for (score, &byte) in row.iter_mut().zip(bytes) {
            let plies = i16::from(byte);
            let decided = if byte % 2 == 1 { WIN - plies } else { plies - WIN };
            *score = if byte == DRAW { 0 } else { decided };
        }
        if !self.long.is_empty() && bytes.contains(&LONG) {
            for place in (0..row.len()).filter(|&place| bytes[place] == LONG) {
                row[place] = self.long[&(first + place)];
            }
        }
    }
}
