//! Running work units side by side, within the memory budget.
//!
//! Each running unit has a thread of its own that only directs: its passes run in rayon's pool.

use std::collections::HashSet;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use super::build::Event;
use super::cell::Cell;
use super::lock::Lock;
use super::plan::Unit;
use super::solver::{Finish, Solver};
use super::unit;
use crate::index::Subspace;
use crate::table::{Detail, Writer};
use crate::{Error, Result};

/// How far past the first waiting unit to look for one that can start.
const LOOK_AHEAD: usize = 256;
/// The most solved units that wait for the disk, each with its open files.
const MOST_LANDING: usize = 16;
/// How often to try again for a unit that another build is solving.
const LOCK_POLL: Duration = Duration::from_millis(20);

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
        let (mut solving, mut open, mut reserved, mut failure) = (0, 0, 0, None);
        let (sender, messages) = mpsc::channel();
        std::thread::scope(|scope| {
            loop {
                while failure.is_none()
                    && solving < rayon::current_num_threads()
                    && open < solving + MOST_LANDING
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
                    (solving, open, reserved) =
                        (solving + 1, open + 1, reserved + units[place].sheet_bytes);
                    observe(Event::Started(&units[place]));
                    let sender = sender.clone();
                    scope.spawn(move || self.direct(&units[place], place, &sender));
                }
                match (open > 0).then(|| messages.recv().ok()).flatten() {
                    None => break,
                    Some(Message::Solved { place, failed }) => {
                        (solving, reserved) = (solving - 1, reserved - units[place].sheet_bytes);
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
                                    .for_each(|&landed| self.landing.end(landed));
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
        let work = std::panic::AssertUnwindSafe(|| self.lock_and_solve(unit, place));
        let solved = std::panic::catch_unwind(work);
        let _ = sender.send(Message::Solved { place, failed: !matches!(solved, Ok(Ok(_))) });
        let (result, panic) = match solved {
            Ok(solved) => (solved.and_then(|solved| solved.map(put_in_place).transpose()), None),
            Err(panic) => (Err(Error::Stopped), Some(panic)),
        };
        // Even a bug must end the build, and not leave it waiting.
        let _ = sender.send(Message::Ended(place, result));
        if let Some(panic) = panic {
            std::panic::resume_unwind(panic);
        }
    }

    /// `None` if another build has solved the unit meanwhile.
    fn lock_and_solve(&self, unit: &Unit, place: usize) -> Result<Option<(Vec<Writer>, Lock)>> {
        let lock = loop {
            self.workers.go_on()?;
            match Lock::try_take(self.folder, self.index.game(), unit.subspaces[0])? {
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
        for &input in &unit.inputs {
            longest = longest.max(match self.landing.distances_below(input) {
                Some(below) => below,
                None => self.table(input)?.histogram().map_or(0, <[u64]>::len),
            });
        }
        let writers = match self.solve::<u8>(unit, place, longest)? {
            Some(writers) => Some(writers),
            None => self.solve::<u16>(unit, place, longest)?,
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
        let outgrown =
            |below: usize| self.detail == Detail::Distances && below > C::TOO_LONG.into();
        if outgrown(inputs_below) {
            return Ok(None);
        }
        let sheets = match unit::loops(self.index.game(), unit.subspaces[0]) {
            true => self.iterate::<C>(&unit.subspaces, place)?,
            false => vec![self.best_exits(unit.subspaces[0], Finish::Cell, place)?],
        };
        let tallies: Vec<_> =
            sheets.iter().map(|sheet| self.tally(sheet)).collect::<Result<_>>()?;
        // Distances up to the limit are exact. A longer one needs a successor at the limit.
        if tallies.iter().any(|tally| outgrown(tally.distances.len())) {
            return Ok(None);
        }
        let mut writers = Vec::new();
        for (sheet, tally) in sheets.into_iter().zip(&tallies) {
            writers.extend(self.store(&sheet, tally)?);
            self.landing.begin(sheet.grid.subspace, tally.distances.len());
            self.stock.offer(&Arc::new(sheet), place);
        }
        Ok(Some(writers))
    }
}

/// Finishes a unit's files while its lock is held. Gives their bytes.
fn put_in_place((writers, _lock): (Vec<Writer>, Lock)) -> Result<u64> {
    writers.into_iter().map(Writer::finish).sum()
}
