//! Running work units side by side, within the memory budget.
//!
//! Each running unit has a thread of its own that only directs: its passes run on the workers.

use std::collections::HashSet;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use morris_tb_core::internal::graph;
use morris_tb_core::internal::table::Detail;

use super::long_waits::{LONGEST_IN_A_BYTE, Waits};
use super::{Finish, Solver};
use crate::game::Subspace;
use crate::solve::kernels::word::Word;
use crate::solve::plan::Unit;
use crate::solve::runtime::lock::try_lock;
use crate::solve::runtime::workers::{Stage, Workers};
use crate::solve::sheets::cell::{Bits, Cell, Distance};
use crate::solve::sheets::sheet::Sheet;
use crate::solve::transfer::counts::Counts;
use crate::store::{Lock, TableWriter};
use crate::{Error, Result};

/// How far past the first waiting unit to look for one that can start.
const LOOK_AHEAD: usize = 256;
/// A unit is small if its sheets take at most this much for each thread. A larger one keeps all
/// threads busy by itself.
pub(crate) const SMALL_BYTES_A_THREAD: u64 = 64 << 20;
/// The most solved units that wait for the disk, each with its open files.
const MOST_UNFLUSHED: usize = 16;
/// How often to try again for a unit that another build is solving.
const LOCK_POLL: Duration = Duration::from_millis(20);

/// How a unit came to have its files.
#[derive(Clone, Copy)]
pub(crate) enum UnitEnd {
    Written {
        bytes: u64,
    },
    /// Another build in the same folder solved it.
    BuiltElsewhere,
}

/// What a unit's thread tells the scheduler. `place` is the unit's in the build.
enum Message {
    /// The unit needs no more memory or threads, though its files are not yet in place. Unless it
    /// has failed, the units that follow it may start.
    Solved {
        place: usize,
        failed: bool,
    },
    Ended {
        place: usize,
        result: Result<UnitEnd>,
    },
}

/// A solved unit's files, which are finished while its lock is held.
struct Unfinished {
    writers: Vec<TableWriter>,
    _lock: Lock,
}

impl Unfinished {
    fn put_in_place(self, workers: &Workers) -> Result<UnitEnd> {
        let mut bytes = 0;
        for writer in self.writers {
            bytes += writer.finish(&workers.threads)?;
        }
        Ok(UnitEnd::Written { bytes })
    }
}

impl Solver<'_> {
    /// Solves `units`, each of which follows its inputs, and hands each to `ended` once it has its files.
    pub fn run(&self, units: &[Unit], ended: &mut dyn FnMut(&Unit, UnitEnd)) -> Result<()> {
        let mut waiting: Vec<usize> = (0..units.len()).collect();
        let mut unsolved: HashSet<Subspace> =
            units.iter().flat_map(|unit| unit.subspaces.clone()).collect();
        // Units that have started, and are not yet solved or have not yet ended.
        let mut solving = 0;
        let mut open = 0;
        let mut reserved = 0;
        let mut is_solving_large = false;
        let threads = self.workers.threads.current_num_threads();
        let most_small = (self.budget / 8).min(SMALL_BYTES_A_THREAD * threads as u64);
        let is_small = |place: usize| units[place].sheet_bytes <= most_small;
        let mut failure = None;
        let (sender, messages) = mpsc::channel();
        std::thread::scope(|scope| {
            loop {
                while failure.is_none() && solving < threads && open < solving + MOST_UNFLUSHED {
                    let ready = |&place: &usize| {
                        !units[place].inputs.iter().any(|input| unsolved.contains(input))
                    };
                    // A large unit waits for its turn, because out of turn it would push out of
                    // memory the sheets that the units before it need.
                    let is_due = |at, place| is_small(place) || (at == 0 && !is_solving_large);
                    let mut ahead = waiting.iter().take(LOOK_AHEAD).enumerate();
                    let Some((at, &place)) =
                        ahead.find(|&(at, place)| is_due(at, *place) && ready(place))
                    else {
                        break;
                    };
                    if solving > 0 && reserved + units[place].sheet_bytes > self.budget {
                        break;
                    }
                    waiting.remove(at);
                    solving += 1;
                    open += 1;
                    is_solving_large |= !is_small(place);
                    reserved += units[place].sheet_bytes;
                    self.workers.job.working_on(units[place].subspaces[0]);
                    let sender = sender.clone();
                    scope.spawn(move || self.direct(&units[place], place, &sender));
                }
                if open == 0 {
                    break;
                }
                let Ok(message) = messages.recv() else { break };
                match message {
                    Message::Solved { place, failed } => {
                        solving -= 1;
                        is_solving_large &= is_small(place);
                        reserved -= units[place].sheet_bytes;
                        if !failed {
                            for solved in &units[place].subspaces {
                                unsolved.remove(solved);
                            }
                        }
                    }
                    Message::Ended { place, result: Ok(end) } => {
                        open -= 1;
                        for &flushed in &units[place].subspaces {
                            self.unflushed.end(flushed);
                        }
                        ended(&units[place], end);
                    }
                    Message::Ended { result: Err(error), .. } => {
                        open -= 1;
                        // The first real error is the cause; it makes the other units stop.
                        if matches!(failure, None | Some(Error::Stopped)) {
                            self.workers.fail();
                            failure = Some(error);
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
        let result = without_panic(folder, || match solved? {
            Some(files) => files.put_in_place(&self.workers),
            None => Ok(UnitEnd::BuiltElsewhere),
        });
        let _ = sender.send(Message::Ended { place, result });
    }

    /// `None` if another build has solved the unit meanwhile.
    fn lock_and_solve(&self, unit: &Unit, place: usize) -> Result<Option<Unfinished>> {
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
        let longest = self.input_distances_below(unit)?.max(self.prepare_bans(&unit.subspaces)?);
        let fixed = self.index.kind().fixed_distance(self.index.game(), unit.subspaces[0]);
        let writers = if self.detail == Detail::Outcomes || fixed.is_some() {
            self.solve::<Bits>(unit, place, longest)?
        } else if self.may_wait_long(unit.subspaces[0]) {
            match self.iterate_waits(&unit.subspaces, place)? {
                Waits::Narrow(sheets) => self.write(sheets, place)?,
                Waits::Wide(sheets) => self.write(sheets, place)?,
            }
        } else {
            match self.solve::<Distance<u8>>(unit, place, longest)? {
                None => self.solve::<Distance<u16>>(unit, place, longest)?,
                writers => writers,
            }
        };
        let too_long =
            || Error::TooLarge(format!("{} has a win of over 65,000 plies", unit.subspaces[0]));
        Ok(Some(Unfinished { writers: writers.ok_or_else(too_long)?, _lock: lock }))
    }

    /// Whether a subspace's limit table can have waits that a byte does not hold.
    fn may_wait_long(&self, subspace: Subspace) -> bool {
        let game = self.index.game();
        let limit = self.index.kind().distance_limit(game, subspace);
        self.waits
            && graph::loops(game, subspace)
            && limit.is_none_or(|limit| limit > LONGEST_IN_A_BYTE.into())
    }

    /// A number that all the distances that a unit reads are below.
    fn input_distances_below(&self, unit: &Unit) -> Result<usize> {
        if self.input_detail == Detail::Outcomes {
            return Ok(0);
        }
        let mut longest = 0;
        for &input in &unit.inputs {
            let below = match self.unflushed.distances_below(input) {
                Some(below) => below,
                None => self.table(input)?.histogram().map_or(0, <[u64]>::len),
            };
            longest = longest.max(below);
        }
        Ok(longest)
    }

    /// `None` if the distances outgrow `C`. Those of the inputs are all below `inputs_below`.
    fn solve<C: Cell>(
        &self,
        unit: &Unit,
        place: usize,
        inputs_below: usize,
    ) -> Result<Option<Vec<TableWriter>>> {
        if outgrown::<C>(inputs_below) {
            return Ok(None);
        }
        let sheets = if graph::loops(self.index.game(), unit.subspaces[0]) {
            self.iterate::<C>(&unit.subspaces, place)?
        } else {
            vec![self.best_exits::<C>(unit.subspaces[0], Finish::Cell, place)?]
        };
        self.write(sheets, place)
    }

    /// Writes a unit's solved sheets, unless their distances have outgrown `C`.
    fn write<C: Cell>(
        &self,
        mut sheets: Vec<Sheet<C>>,
        place: usize,
    ) -> Result<Option<Vec<TableWriter>>> {
        if !C::SLICED {
            for sheet in &mut sheets {
                self.apply_move_limit(sheet)?;
            }
        }
        let all_counts: Vec<_> = sheets
            .iter()
            .map(|sheet| Counts::of(self.index, &self.workers, sheet))
            .collect::<Result<_>>()?;
        // Distances up to the limit are exact. A longer one needs a successor at the limit.
        if all_counts.iter().any(|counts| outgrown::<C>(counts.distances.len())) {
            return Ok(None);
        }
        self.finish_bans(&sheets, place)?;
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
        let limit = self.index.kind().distance_limit(self.index.game(), sheet.grid().subspace);
        let Some(limit) = limit else { return Ok(()) };
        if 2 * limit + 1 >= C::Word::TOO_LONG.into() {
            // No wait that fits such a cell passes the limit.
            return Ok(());
        }
        self.each_row(Stage::Tally, &mut sheet.planes[0], &|_, row| {
            for word in row.as_flattened_mut() {
                *word = word.within(limit);
            }
        })
    }
}

/// Whether `C` is too small for distances that are all below a number.
pub(super) fn outgrown<C: Cell>(below: usize) -> bool {
    below > C::Word::TOO_LONG.into()
}

/// Even a bug must end the build, and not leave it waiting for a message.
fn without_panic<T>(folder: &Path, work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        Err(Error::io(folder)(io::Error::other("the build ended on a fault in the solver")))
    })
}

#[cfg(test)]
mod tests {
    use morris_tb_core::internal::table::Label;

    use super::*;
    use crate::Game;
    use crate::index::Index;
    use crate::store::Folder;

    #[test]
    fn a_panic_in_finishing_a_file_is_an_error_and_leaves_nothing() {
        let game = Game::named("three").unwrap();
        let root = tempfile::tempdir().unwrap();
        let folder = Folder::new(root.path(), &Index::new(&game)).unwrap();
        std::fs::create_dir(folder.path()).unwrap();
        let subspace = Subspace::new(3, 3, 0, 0);
        let label = Label::new(&Index::new(&game), subspace, Detail::Outcomes);
        let lacks_its_chunks = TableWriter::new(&folder, label, vec![0; 3], true).unwrap();
        let lock = try_lock(&folder, &game, subspace).unwrap().unwrap();
        let job = crate::Job::new();
        let workers = Workers::new(crate::internal::Cpu::all()[0], &job).unwrap();
        let files = Unfinished { writers: vec![lacks_its_chunks], _lock: lock };
        let finish = || files.put_in_place(&workers).map(drop);
        let ended = without_panic(folder.path(), finish);
        assert!(ended.unwrap_err().to_string().contains("fault in the solver"));
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}
