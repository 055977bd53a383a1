//! A pair of subspaces of the moving phase, by retrograde analysis, one distance at a time.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use rayon::prelude::*;

use crate::board::{ALL, in_mills, prefetch, singles, slide_ends, slides, spread, squeeze};
use crate::index::{Index, SYMMETRIC};
use crate::table::{Subspace, Table, WIN};

/// While solving, an entry is its plies, plus this for each move that is not yet known to lose.
const OPEN: i16 = 512;
const AHEAD: usize = 16;

struct Side {
    subspace: Subspace,
    table: Table,
    /// By row: a bit for each distance that it may hold.
    due: Vec<[u64; 8]>,
    /// By row, a bit for each column: with the other side to move, these men have just been decided.
    news: Vec<AtomicU64>,
    has_news: Vec<AtomicBool>,
}

/// Takes moves back within one row.
struct Unmover<'a> {
    index: &'a Index,
    waiting: u32,
    flies: bool,
    /// By slide, squeezed as a column is.
    ends: [u32; 64],
}

impl<'a> Unmover<'a> {
    fn new(index: &'a Index, subspace: Subspace, row: usize) -> Self {
        let waiting = index.classes[subspace.other][row].0;
        let ends = std::array::from_fn(|bit| squeeze(slide_ends(bit as u32), !waiting));
        Self { index, waiting, flies: subspace.mover == 3, ends }
    }

    /// Visits the place of each column from which one of the men `moved` came to its point.
    #[inline(always)]
    fn each(&self, column: u32, moved: u32, mut visit: impl FnMut(usize)) {
        let free = !self.waiting;
        let empty = ALL & free & !spread(column, free);
        if self.flies {
            for man in singles(squeeze(moved, free)) {
                singles(squeeze(empty, free))
                    .for_each(|from| visit(self.index.rank(column ^ man ^ from)));
            }
            return;
        }
        let mut left = slides(moved, empty);
        while left != 0 {
            visit(self.index.rank(column ^ self.ends[left.trailing_zeros() as usize & 63]));
            left &= left - 1;
        }
    }
}

fn turned(subspace: Subspace) -> Subspace {
    Subspace { mover: subspace.other, other: subspace.mover, ..subspace }
}

impl Side {
    /// Counts each position's quiet moves, and settles its captures.
    fn new(index: &Index, folder: &str, subspace: Subspace) -> Self {
        let captured = Table::after_capture(index, folder, turned(subspace));
        let flights = 3 * (21 - subspace.other as i16);
        let mut table = Table::new(index, subspace);
        let due: Vec<_> = table
            .rows()
            .map_init(<(Vec<_>, Vec<_>)>::default, |(list, captures), (number, row)| {
                let unmover = Unmover::new(index, subspace, number);
                let free = ALL & !unmover.waiting;
                for (moves, &column) in row.iter_mut().zip(&index.sets[subspace.mover]) {
                    let men = spread(column, free);
                    *moves = if unmover.flies {
                        flights
                    } else {
                        slides(men, free & !men).count_ones() as i16
                    };
                }
                captures.clear();
                captures.resize(row.len(), WIN + 1);
                index.mirror(unmover.waiting, subspace.mover, true, captured.width, list);
                for (place, after) in list.iter().enumerate() {
                    if let Some(later) = list.get(place + AHEAD) {
                        prefetch(captured.entries(), later.entry as usize);
                    }
                    let score = captured.entries()[after.entry as usize];
                    unmover.each(after.column, after.mills, |before| {
                        row[before] -= 1;
                        captures[before] = score.min(captures[before]);
                    });
                }
                let mut due = [0; 8];
                for (entry, &score) in row.iter_mut().zip(captures.iter()) {
                    *entry = match score {
                        ..0 => WIN + score + 1,
                        0 => (*entry + 1) * OPEN,
                        _ => (*entry * OPEN) | (WIN + 1 - score),
                    };
                    due[*entry as usize >> 6 & 7] |= 1 << (*entry & 63);
                }
                due
            })
            .collect();
        let news = (0..due.len() * table.width.div_ceil(64)).map(|_| 0.into()).collect();
        let has_news = due.iter().map(|_| false.into()).collect();
        Self { subspace, table, due, news, has_news }
    }

    /// Tells `other` of every position that is decided in so many plies.
    fn announce(&self, index: &Index, other: &Self, plies: usize) {
        let words = other.table.width.div_ceil(64);
        let class_of = &index.class_of[self.subspace.mover];
        let rows = self.table.entries().par_chunks(self.table.width).enumerate();
        let rows =
            rows.filter(|&(number, _)| self.due[number][plies / 64] >> (plies % 64) & 1 == 1);
        rows.for_each_init(Vec::new, |list, (number, row)| {
            let waiting = index.classes[self.subspace.other][number].0;
            let images = index.images(waiting);
            list.clear();
            for (entries, columns) in row.chunks(32).zip(index.sets[self.subspace.mover].chunks(32))
            {
                let marks = entries
                    .iter()
                    .enumerate()
                    .map(|(bit, &entry)| u32::from(entry == plies as i16) << bit);
                for mark in singles(marks.fold(0, |all, mark| all | mark)) {
                    let men = spread(columns[mark.trailing_zeros() as usize], !waiting);
                    let class = class_of[index.rank(men)];
                    let least = index.image(class, men);
                    let place = |symmetry: u32| {
                        (
                            class as usize >> 5,
                            index.rank(squeeze(images[symmetry as usize & 15], !least)),
                        )
                    };
                    match class & SYMMETRIC {
                        0 => list.push(place(class)),
                        _ => list.extend(
                            (0..16)
                                .filter(|&symmetry| index.image(symmetry, men) == least)
                                .map(place),
                        ),
                    }
                }
            }
            for (place, &(row, column)) in list.iter().enumerate() {
                if let Some(&(row, column)) = list.get(place + AHEAD) {
                    prefetch(&other.news, row * words + column / 64);
                }
                other.news[row * words + column / 64].fetch_or(1 << (column % 64), Relaxed);
                if !other.has_news[row].load(Relaxed) {
                    other.has_news[row].store(true, Relaxed);
                }
            }
        });
    }

    /// A move to a loss wins, and a position loses once all its moves lead to wins.
    fn take_news(&mut self, index: &Index, plies: usize) {
        let subspace = self.subspace;
        let next = plies as i16 + 1;
        let news = self.news.par_chunks_mut(self.table.width.div_ceil(64)).zip(&mut self.has_news);
        self.table.rows().zip(news).zip(&mut self.due).for_each(
            |(((number, row), (news, has_news)), due)| {
                if !std::mem::take(has_news.get_mut()) {
                    return;
                }
                let unmover = Unmover::new(index, subspace, number);
                let mut decides = false;
                for (place, word) in news.iter_mut().enumerate() {
                    let mut word = std::mem::take(word.get_mut());
                    while word != 0 {
                        let column =
                            index.sets[subspace.mover][place * 64 + word.trailing_zeros() as usize];
                        word &= word - 1;
                        let men = spread(column, !unmover.waiting);
                        let quiet = men & !in_mills(men);
                        if plies.is_multiple_of(2) {
                            unmover.each(column, quiet, |before| {
                                decides |= row[before] > next;
                                row[before] = row[before].min(next);
                            });
                        } else {
                            unmover.each(column, quiet, |before| {
                                let entry = row[before];
                                let fewer =
                                    ((entry & -OPEN) - OPEN) | (entry & (OPEN - 1)).max(next);
                                decides |= fewer == next;
                                row[before] = if entry >= OPEN { fewer } else { entry };
                            });
                        }
                    }
                }
                due[(plies + 1) / 64] |= u64::from(decides) << ((plies + 1) % 64);
            },
        );
    }
}

pub fn solve(index: &Index, folder: &str, subspace: Subspace) {
    let mut sides = vec![Side::new(index, folder, subspace)];
    if subspace.mover != subspace.other {
        sides.push(Side::new(index, folder, turned(subspace)));
    }
    for plies in 0..OPEN as usize - 2 {
        sides
            .iter()
            .zip(sides.iter().rev())
            .for_each(|(side, other)| side.announce(index, other, plies));
        sides.iter_mut().for_each(|side| side.take_news(index, plies));
    }
    for side in &mut sides {
        side.table.rows().for_each(|(_, row)| {
            for entry in row {
                let decided = if *entry & 1 == 1 { WIN - *entry } else { *entry - WIN };
                *entry = if *entry >= OPEN { 0 } else { decided };
            }
        });
        side.table.save(index, folder, side.subspace);
    }
}
