//! Running work units side by side, within the memory budget.
//!
//! Each running unit has a thread of its own that only directs: its passes run on the workers.

use std::collections::HashSet;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use super::cell::{Bits, Cell, Distance};
use super::counts::Counts;
use super::lock::try_lock;
use super::plan::Unit;
use super::sheet::Sheet;
use super::solver::{Finish, Solver};
use super::unit;
use super::word::Word;
use super::workers::{Stage, Workers};
use crate::game::Subspace;
use crate::store::{Detail, Lock, Writer, fixed_wait, stored_wait};
use crate::{Error, Outcome, Result};

/// How far past the first waiting unit to look for one that can start.
const LOOK_AHEAD: usize = 256;
/// The most solved units that wait for the disk, each with its open files.
const MOST_UNFLUSHED: usize = 16;
/// How often to try again for a unit that another build is solving.
const LOCK_POLL: Duration = Duration::from_millis(20);

/// What a running build tells its caller.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// Work on a unit begins.
    Started(&'a Unit),
    /// A unit's files, of so many bytes, are in place.
    Built(&'a Unit, u64),
    /// Another build in the same folder has solved a unit.
    Found(&'a Unit),
}

enum Message {
    /// The unit needs no more memory or threads, though its files are not yet in place. Unless it
    /// has failed, the units that follow it may start.
    Solved { place: usize, failed: bool },
    /// The bytes written, or `None` if another build did the work.
    Ended(usize, Result<Option<u64>>),
}

impl Solver<'_> {
    /// Solves `units`, which are in the order of a plan.
    pub fn run(&self, units: &[Unit], observe: &mut dyn FnMut(Event)) -> Result<()> {
        let mut waiting: Vec<usize> = (0..units.len()).collect();
        let mut unsolved: HashSet<Subspace> =
            units.iter().flat_map(|unit| unit.subspaces.clone()).collect();
        // Units that have started, and are not yet solved or have not yet ended.
        let mut solving = 0;
        let mut open = 0;
        let mut reserved = 0;
        let mut failure = None;
        let (sender, messages) = mpsc::channel();
        std::thread::scope(|scope| {
            loop {
                while failure.is_none()
                    && solving < self.workers.threads.current_num_threads()
                    && open < solving + MOST_UNFLUSHED
                {
                    let ready = |&place: &usize| {
                        !units[place].inputs.iter().any(|input| unsolved.contains(input))
                    };
                    // A large unit waits for its turn, because out of turn it would push out of
                    // memory the sheets that the units before it need.
                    let small = |&place: &usize| units[place].sheet_bytes <= self.budget / 8;
                    let mut ahead = waiting.iter().take(LOOK_AHEAD).enumerate();
                    let Some((at, &place)) =
                        ahead.find(|&(at, place)| (at == 0 || small(place)) && ready(place))
                    else {
                        break;
                    };
                    if solving > 0 && reserved + units[place].sheet_bytes > self.budget {
                        break;
                    }
                    waiting.remove(at);
                    solving += 1;
                    open += 1;
                    reserved += units[place].sheet_bytes;
                    observe(Event::Started(&units[place]));
                    let sender = sender.clone();
                    scope.spawn(move || self.direct(&units[place], place, &sender));
                }
                match (open > 0).then(|| messages.recv().ok()).flatten() {
                    None => break,
                    Some(Message::Solved { place, failed }) => {
                        solving -= 1;
                        reserved -= units[place].sheet_bytes;
                        if !failed {
                            units[place]
                                .subspaces
                                .iter()
                                .for_each(|solved| _ = unsolved.remove(solved));
                        }
                    }
                    Some(Message::Ended(place, result)) => {
                        open -= 1;
                        match result {
                            Ok(bytes) => {
                                units[place]
                                    .subspaces
                                    .iter()
                                    .for_each(|&flushed| self.unflushed.end(flushed));
                                observe(bytes.map_or(Event::Found(&units[place]), |b| {
                                    Event::Built(&units[place], b)
                                }));
                            }
                            // The first real error is the cause; it makes the other units stop.
                            Err(error) if matches!(failure, None | Some(Error::Stopped)) => {
                                self.workers.fail();
                                failure = Some(error);
                            }
                            Err(_) => {}
                        }
                    }
                }
            }
        });
        failure.map_or(Ok(()), Err)
    }

    fn direct(&self, unit: &Unit, place: usize, sender: &mpsc::Sender<Message>) {
        let folder = self.folder.path();
        let solved = without_panic(folder, || self.lock_and_solve(unit, place));
        let _ = sender.send(Message::Solved { place, failed: solved.is_err() });
        let finish = || solved?.map(|files| put_in_place(files, &self.workers)).transpose();
        let ended = without_panic(folder, finish);
        let _ = sender.send(Message::Ended(place, ended));
    }

    /// `None` if another build has solved the unit meanwhile.
    fn lock_and_solve(&self, unit: &Unit, place: usize) -> Result<Option<(Vec<Writer>, Lock)>> {
        let lock = loop {
            self.workers.go_on()?;
            match try_lock(self.folder, self.index.game(), unit.subspaces[0])? {
                Some(lock) => break lock,
                None => std::thread::sleep(LOCK_POLL),
            }
        };
        let exists = |&subspace: &Subspace| {
            self.detail.files().all(|d| self.folder.path_of(subspace, d).exists())
        };
        if unit.subspaces.iter().all(exists) {
            return Ok(None);
        }
        let mut longest = 0;
        for &input in unit.inputs.iter().filter(|_| self.input_detail == Detail::Distances) {
            longest = longest.max(match self.unflushed.distances_below(input) {
                Some(below) => below,
                None => self.table(input)?.histogram().map_or(0, <[u64]>::len),
            });
        }
        let has_fixed_wait = fixed_wait(self.index.game(), unit.subspaces[0]).is_some();
        let needs_no_waits = self.waits && has_fixed_wait;
        let writers = if self.detail == Detail::Outcomes || needs_no_waits {
            self.solve::<Bits>(unit, place, longest)?
        } else {
            match self.solve::<Distance<u8>>(unit, place, longest)? {
                None => self.solve::<Distance<u16>>(unit, place, longest)?,
                writers => writers,
            }
        };
        let too_long =
            || Error::TooLarge(format!("{} has a win of over 65,000 plies", unit.subspaces[0]));
        Ok(Some((writers.ok_or_else(too_long)?, lock)))
    }

    /// `None` if the distances outgrow `C`. Those of the inputs are all below `inputs_below`.
    fn solve<C: Cell>(
        &self,
        unit: &Unit,
        place: usize,
        inputs_below: usize,
    ) -> Result<Option<Vec<Writer>>> {
        let outgrown = |below: usize| below > C::Word::TOO_LONG.into();
        if outgrown(inputs_below) {
            return Ok(None);
        }
        let mut sheets = match unit::loops(self.index.game(), unit.subspaces[0]) {
            true => self.iterate::<C>(&unit.subspaces, place)?,
            false => vec![self.best_exits::<C>(unit.subspaces[0], Finish::Cell, place)?],
        };
        for sheet in sheets.iter_mut().filter(|_| !C::SLICED) {
            self.apply_move_limit(sheet)?;
        }
        let all_counts: Vec<_> = sheets
            .iter()
            .map(|sheet| Counts::of(self.index, &self.workers, sheet))
            .collect::<Result<_>>()?;
        // Distances up to the limit are exact. A longer one needs a successor at the limit.
        if all_counts.iter().any(|counts| outgrown(counts.distances.len())) {
            return Ok(None);
        }
        let mut writers = Vec::new();
        for (sheet, counts) in sheets.into_iter().zip(&all_counts) {
            writers.extend(self.transfer.store(&self.workers, self.folder, &sheet, counts)?);
            self.unflushed.begin(sheet.grid().subspace, counts.distances.len());
            if C::DETAIL == self.input_detail {
                self.cache.offer(&Arc::new(sheet), place);
            }
        }
        Ok(Some(writers))
    }

    /// In a limit table, makes a draw of each wait that passes the limit. A wait follows from
    /// shorter ones alone, so this can come last.
    fn apply_move_limit<C: Cell>(&self, sheet: &mut Sheet<C>) -> Result<()> {
        let limit = self.index.limits().and(sheet.grid().subspace.move_limit(self.index.game()));
        let Some(limit) = limit.filter(|&limit| 2 * limit + 1 < C::Word::TOO_LONG.into()) else {
            return Ok(());
        };
        let [win, loss] =
            [Outcome::Win, Outcome::Loss].map(|end| C::Word::of(stored_wait(end, limit as u16)));
        self.each_row(Stage::Tally, &mut sheet.planes[0], &|_, row| {
            for word in row.as_flattened_mut() {
                *word = if *word > win && *word < loss { Word::DRAW } else { *word };
            }
        })
    }
}

/// Finishes a unit's files while its lock is held. Gives their bytes.
fn put_in_place((writers, _lock): (Vec<Writer>, Lock), workers: &Workers) -> Result<u64> {
    writers.into_iter().map(|writer| writer.finish(&workers.threads)).sum()
}

/// Even a bug must end the build, and not leave it waiting for a message.
fn without_panic<T>(folder: &Path, work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        Err(Error::io(folder)(io::Error::other("the build ended on a fault in the solver")))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Game;
    use crate::index::Index;
    use crate::store::{Folder, Label};

    #[test]
    fn a_panic_in_finishing_a_file_is_an_error_and_leaves_nothing() {
        let game = Game::named("three").unwrap();
        let root = tempfile::tempdir().unwrap();
        let folder = Folder::new(root.path(), &Index::new(&game)).unwrap();
        std::fs::create_dir(folder.path()).unwrap();
        let subspace = Subspace::new(3, 3, 0, 0);
        let label = Label::new(&Index::new(&game), subspace, Detail::Outcomes);
        let lacks_its_chunks = Writer::new(&folder, label, vec![0; 3], true).unwrap();
        let lock = try_lock(&folder, &game, subspace).unwrap().unwrap();
        let stop = crate::Job::new();
        let workers = Workers::new(crate::solve::Cpu::all()[0], &stop).unwrap();
        let finish = || put_in_place((vec![lacks_its_chunks], lock), &workers);
        let ended = without_panic(folder.path(), finish);
        assert!(ended.unwrap_err().to_string().contains("fault in the solver"));
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}
