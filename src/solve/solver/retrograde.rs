//! The end of a circuit: following changed positions back to their predecessors.
//!
//! Say that P has just become lost in 10. Each predecessor Q then wins in 11, unless it had a
//! quicker win, and is followed in its turn. A predecessor R of Q is only a *suspect*: it is lost
//! if its exits and all its other slides lose too. If the slowest of them leads to a win in 15, R is
//! lost in 16, and waits in the queue until the distances from 12 to 15 have been followed.
//!
//! Changes are taken in order of distance, so each position is settled once. While the losses of
//! one distance are followed only wins are written, and the other way round. So threads need no
//! locks: no decision depends on a cell that another thread may be writing, except to write the
//! same value to it.

use std::collections::BTreeMap;
use std::ops::ControlFlow::{Break, Continue};
use std::ops::Range;

use morris_tb_core::internal::table::Detail;
use rayon::prelude::*;

use crate::Result;
use crate::game::Game;
use crate::index::{Index, Men, Twist};
use crate::solve::kernels::word::Word;
use crate::solve::runtime::workers::{Stage, Workers};
use crate::solve::sheets::cell::Cell;
use crate::solve::sheets::grid::Spot;
use crate::solve::sheets::locator::{Locator, Numbers};
use crate::solve::sheets::shared::{Held, SharedPlane};
use crate::solve::sheets::sheet::Plane;

/// The changes that are followed together. Each step is done for all, so that their reads overlap.
const GROUP: usize = 64;
const TASK: usize = 32 * GROUP;

/// A plane of a circuit.
pub(crate) struct Looping<C> {
    pub cells: Plane<C>,
    /// The worth of each position's best move that leaves the unit, in the opposite plane.
    pub exits: Plane<C>,
}

/// Changed positions by distance and place in the circuit, with the worth that each got.
type Queue<W> = BTreeMap<(u16, usize), (W, Vec<Spot>)>;

/// Positions whose cells are to be read.
struct Lookups<'a, W> {
    locator: &'a Locator<'a>,
    wanted: Vec<(Men, Numbers)>,
    spots: Vec<Spot>,
    worths: Vec<W>,
}

impl<W: Word> Lookups<'_, W> {
    #[inline(always)]
    fn push(&mut self, men: Men) {
        let numbers = self.locator.numbers(men);
        self.locator.prefetch(numbers);
        self.wanted.push((men, numbers));
    }

    #[inline(always)]
    fn read<C: Cell<Word = W>>(&mut self, plane: &SharedPlane<C>, part: Held) {
        self.spots.resize(self.wanted.len(), Spot::default());
        self.worths.resize(self.wanted.len(), W::NO_MOVE);
        for (spot, &(_, numbers)) in self.spots.iter_mut().zip(&self.wanted) {
            *spot = self.locator.spot(&plane.grid, numbers);
            plane.prefetch(part, *spot);
        }
        for (worth, &spot) in self.worths.iter_mut().zip(&self.spots) {
            *worth = plane.get(part, spot);
        }
    }
}

/// A predecessor that may be lost.
#[derive(Clone, Copy, Default)]
struct Suspect<W> {
    men: Men,
    spot: Spot,
    /// Its best move so far.
    best: W,
    /// Where its look-ups end.
    end: u32,
}

/// Follows changes from one plane to the other.
struct Follower<'a, C: Cell> {
    game: &'a Game,
    /// As for [`Cell::parent`].
    waits: bool,
    from: &'a SharedPlane<'a, C>,
    to: &'a SharedPlane<'a, C>,
    /// The worth that the changed positions got.
    worth: C::Word,
    lookups: Lookups<'a, C::Word>,
    suspects: Vec<Suspect<C::Word>>,
    changed: Vec<(C::Word, Spot)>,
}

impl<C: Cell> Follower<'_, C> {
    #[inline(always)]
    fn follow(&mut self, spots: &[Spot]) {
        let lookups = &mut self.lookups;
        lookups.wanted.clear();
        for &spot in spots {
            // A position that has since got a shorter distance has been followed already.
            if C::SLICED || self.from.get(Held::Cells, spot) == self.worth {
                self.game.for_each_unmove(
                    &self.from.position(self.from.men(spot)),
                    #[inline(always)]
                    |before| lookups.push([before.mover(), before.other()]),
                );
            }
        }
        if self.worth > Word::DRAW { self.win() } else { self.lose() }
    }

    /// Gives the predecessors of lost positions their win.
    #[inline(always)]
    fn win(&mut self) {
        let won = C::before(self.worth, self.waits);
        self.lookups.read(self.to, Held::Cells);
        for (&spot, &now) in self.lookups.spots.iter().zip(&self.lookups.worths) {
            if now > won && self.to.set(spot, won) {
                self.changed.push((won, spot));
            }
        }
    }

    /// Finds the predecessors of won positions that have nothing better.
    #[inline(always)]
    fn lose(&mut self) {
        // The bit of such a predecessor tells nothing, as it was not lost until now. Its exit does.
        let (held, suspicious) = if C::SLICED {
            (Held::Exits, Word::NO_MOVE..Word::DRAW)
        } else {
            (Held::Cells, Word::DRAW..C::before(self.worth, self.waits))
        };
        self.lookups.read(self.to, held);
        let Lookups { wanted, spots, worths, .. } = &self.lookups;
        self.suspects.resize(spots.len(), Suspect::default());
        let mut kept = 0;
        for ((&(men, _), &spot), &worth) in wanted.iter().zip(spots).zip(worths) {
            self.suspects[kept] = Suspect { men, spot, best: self.worth, end: 0 };
            kept += usize::from((worth >= suspicious.start) & (worth < suspicious.end));
        }
        self.suspects.truncate(kept);
        // Most suspects have a way out, and one of the first moves finds it.
        self.acquit(0..1);
        self.acquit(1..3);
        self.acquit(3..usize::MAX);
        for suspect in &mut self.suspects {
            self.to.prefetch(Held::Cells, suspect.spot);
            suspect.best = suspect.best.max(self.to.get(Held::Exits, suspect.spot));
        }
        for &Suspect { spot, best, .. } in &self.suspects {
            let lost = C::before(best, self.waits);
            if best < Word::DRAW && self.to.set(spot, lost) {
                self.changed.push((lost, spot));
            }
        }
    }

    /// Looks at some of each suspect's moves within the unit, and drops those that do not lose.
    #[inline(always)]
    fn acquit(&mut self, moves: Range<usize>) {
        let game = self.game;
        let lookups = &mut self.lookups;
        lookups.wanted.clear();
        for suspect in &mut self.suspects {
            let position = self.to.position(suspect.men);
            let [mover, other] = suspect.men;
            let may_close = game.board().lookup().completions(mover);
            let mut seen = 0;
            let _ = game.try_paths(
                &position,
                game.board().points(),
                #[inline(always)]
                |from, to| {
                    let Some(man) = from else { return Continue(()) };
                    if seen >= moves.start
                        && !(may_close.contains(to) && game.captures_owed(&position, from, to) > 0)
                    {
                        lookups.push([other, (mover - man) | to]);
                    }
                    seen += 1;
                    if seen == moves.end { Break(()) } else { Continue(()) }
                },
            );
            suspect.end = lookups.wanted.len() as u32;
        }
        lookups.read(self.from, Held::Cells);
        let mut start = 0;
        let mut kept = 0;
        for number in 0..self.suspects.len() {
            let mut suspect = self.suspects[number];
            while start < suspect.end as usize {
                suspect.best = suspect.best.max(lookups.worths[start]);
                start += 1;
            }
            self.suspects[kept] = suspect;
            kept += usize::from(suspect.best < Word::DRAW);
        }
        self.suspects.truncate(kept);
    }
}

pub(crate) struct Retrograde<'a> {
    pub index: &'a Index,
    pub waits: bool,
    pub locator: &'a Locator<'a>,
    pub workers: &'a Workers<'a>,
}

impl Retrograde<'_> {
    /// Follows the changes to plane `swept` of a circuit until there are none. Gives up, with
    /// `false`, if more than `most` are waiting.
    pub fn run<C: Cell>(
        &self,
        circuit: &mut [Looping<C>],
        swept: usize,
        changed: Vec<Spot>,
        most: usize,
    ) -> Result<bool> {
        let mut planes = Vec::new();
        for Looping { cells, exits } in circuit {
            self.locator.prepare(&cells.grid);
            planes.push(SharedPlane::new(self.index, cells, Some(exits)));
        }
        let found = self.workers.map(Stage::Retrograde, changed.chunks(TASK), |spots, _| {
            let plane = &planes[swept];
            let is_first =
                |spot: &&Spot| plane.twins(**spot).next() == Some(Twist::new(spot.place as usize));
            let with_worth = |&spot: &Spot| (plane.get(Held::Cells, spot), spot);
            Ok(by_worth(spots.iter().filter(is_first).map(with_worth).collect()))
        })?;
        drop(changed);
        let mut queue = Queue::new();
        enqueue(&mut queue, swept, found);
        while let Some(((_, source), (worth, mut spots))) = queue.pop_first() {
            if spots.len() + queue.values().map(|level| level.1.len()).sum::<usize>() > most {
                return Ok(false);
            }
            // The positions of a row have their predecessors on the same few rows.
            if spots.len() > TASK {
                self.sort(&mut spots);
            }
            let next = (source + 1) % planes.len();
            let found = self.workers.map(Stage::Retrograde, spots.chunks(TASK), |spots, _| {
                Ok(by_worth(self.follow(&planes[source], &planes[next], worth, spots)))
            })?;
            enqueue(&mut queue, next, found);
        }
        Ok(true)
    }

    fn sort(&self, spots: &mut [Spot]) {
        self.workers.threads.install(|| spots.par_sort_unstable_by_key(|spot| spot.row));
    }

    /// Gives the positions that change in turn, with their new worth.
    fn follow<C: Cell>(
        &self,
        from: &SharedPlane<C>,
        to: &SharedPlane<C>,
        worth: C::Word,
        spots: &[Spot],
    ) -> Vec<(C::Word, Spot)> {
        let locator = self.locator;
        let mut follower = Follower {
            game: self.index.game(),
            waits: self.waits,
            from,
            to,
            worth,
            lookups: Lookups { locator, wanted: Vec::new(), spots: Vec::new(), worths: Vec::new() },
            suspects: Vec::new(),
            changed: Vec::new(),
        };
        for spots in spots.chunks(GROUP) {
            if !C::SLICED {
                for &spot in spots {
                    from.prefetch(Held::Cells, spot);
                }
            }
            self.workers.cpu.run(
                #[inline(always)]
                || follower.follow(spots),
            );
        }
        follower.changed
    }
}

/// Groups changes by their new worth, so that the one thread that queues them has little to do.
fn by_worth<W: Word>(mut changed: Vec<(W, Spot)>) -> Vec<(W, Vec<Spot>)> {
    changed.sort_by_key(|change| change.0);
    changed
        .chunk_by(|a, b| a.0 == b.0)
        .map(|same| (same[0].0, same.iter().map(|change| change.1).collect()))
        .collect()
}

fn enqueue<W: Word>(queue: &mut Queue<W>, plane: usize, found: Vec<Vec<(W, Vec<Spot>)>>) {
    for (worth, spots) in found.into_iter().flatten() {
        // A cell turns into a draw only when its distance overflows, and then wider cells take over.
        if let Some(plies) = worth.value(Detail::Distances).plies() {
            queue.entry((plies, plane)).or_insert((worth, Vec::new())).1.extend(spots);
        }
    }
}
