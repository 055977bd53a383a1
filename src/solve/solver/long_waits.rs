//! Limit tables whose waits may outgrow a byte.
//!
//! A byte holds a win's wait up to 125 plies, and a loss's up to 126. The sweeps make a draw of any
//! longer one, and all the other values are exact, because a wait follows from shorter ones alone.
//! Longer waits are very rare. So the unit is settled in bytes first. Then its planes are widened to
//! 16 bits, and the retrograde stage goes on from the losses at which the bytes stopped.

use morris_tb_core::internal::table::stored_wait;

use super::retrograde::Looping;
use super::{ROWS_A_TASK, Solver};
use crate::Result;
use crate::game::{Outcome, Subspace};
use crate::index::LANES;
use crate::solve::kernels::word::{Word, wide_worth};
use crate::solve::runtime::workers::Stage;
use crate::solve::sheets::cell::{Cell, Distance};
use crate::solve::sheets::grid::Spot;
use crate::solve::sheets::sheet::{Plane, Sheet};

/// The longest wait that a byte holds for both a win and a loss.
pub(super) const LONGEST_IN_A_BYTE: u16 = 125;

type Narrow = Distance<u8>;
type Wide = Distance<u16>;

/// A unit's sheets, in the smallest cells that hold its waits.
pub(crate) enum Waits {
    Narrow(Vec<Sheet<Narrow>>),
    Wide(Vec<Sheet<Wide>>),
}

impl Solver<'_> {
    /// As [`Solver::iterate`], for waits of any length.
    pub fn iterate_waits(&self, members: &[Subspace], user: usize) -> Result<Waits> {
        // Whole words have one circuit.
        let mut narrow = Vec::new();
        self.each_circuit::<Narrow>(members, user, &mut |circuit| narrow = circuit)?;

        let mut unfollowed = Vec::new();
        for plane in &narrow {
            unfollowed.push(self.longest_losses(&plane.cells)?);
        }
        if unfollowed.iter().all(Vec::is_empty) {
            return Ok(Waits::Narrow(sheets(narrow)));
        }

        let mut wide = Vec::new();
        for Looping { cells, exits } in narrow {
            wide.push(Looping { cells: self.widen(cells)?, exits: self.widen(exits)? });
        }
        for (plane, losses) in unfollowed.into_iter().enumerate() {
            self.retrograde().run(&mut wide, plane, losses, usize::MAX)?;
        }
        Ok(Waits::Wide(sheets(wide)))
    }

    /// The losses whose predecessors win too slowly for a byte.
    fn longest_losses(&self, plane: &Plane<Narrow>) -> Result<Vec<Spot>> {
        let longest = u8::of(stored_wait(Outcome::Loss, LONGEST_IN_A_BYTE));
        let is_long = |byte: u8| (byte > u8::DRAW) & (byte <= longest);
        let lanes = self.index.group.order();
        let rows = plane.rows();
        let tasks = rows.chunks(ROWS_A_TASK).enumerate();
        let found = self.workers.map(Stage::Retrograde, tasks, |(task, rows), _| {
            let mut spots = Vec::new();
            for (number, row) in (task * ROWS_A_TASK..).zip(rows) {
                let bytes = row.as_flattened();
                // Unlike `any`, this becomes vector code.
                if !bytes.iter().fold(false, |seen, &byte| seen | is_long(byte)) {
                    continue;
                }
                for (place, &byte) in bytes.iter().enumerate() {
                    if is_long(byte) && place % LANES < lanes {
                        spots.push(Spot { row: number as u32, place: place as u32 });
                    }
                }
            }
            Ok(spots)
        })?;
        Ok(found.concat())
    }

    fn widen(&self, narrow: Plane<Narrow>) -> Result<Plane<Wide>> {
        let mut wide = self.plane::<Wide>(&narrow.grid, narrow.number)?;
        let rows = narrow.rows();
        self.each_row(Stage::Retrograde, &mut wide, &|number, row| {
            let bytes = rows[number].as_flattened();
            for (word, &byte) in row.as_flattened_mut().iter_mut().zip(bytes) {
                *word = wide_worth(byte);
            }
        })?;
        Ok(wide)
    }
}

fn sheets<C: Cell>(circuit: Vec<Looping<C>>) -> Vec<Sheet<C>> {
    circuit.into_iter().map(|plane| Sheet { planes: vec![plane.cells] }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_stops_at_the_losses_that_are_followed_again() {
        let win_after = |wait| u8::of(stored_wait(Outcome::Loss, wait)).parent_by_waits();
        let longest_win = u8::of(stored_wait(Outcome::Win, LONGEST_IN_A_BYTE));
        assert_eq!(win_after(LONGEST_IN_A_BYTE - 1), longest_win);
        assert_eq!(win_after(LONGEST_IN_A_BYTE), u8::DRAW);
    }
}
