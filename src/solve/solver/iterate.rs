//! Solving a unit with slides, in which play can go round in circles.
//!
//! Every position starts as a draw, or as the win that an exit gives it. Sweeps then recompute each
//! plane from the one that its slides lead to. A value only moves away from the draw, and towards
//! a shorter distance, so the order of the updates does not matter to the result. Once a sweep
//! changes few cells, the work turns retrograde. Until then it skips no rows, because nearly every
//! row leads to one that has changed.
//!
//! Planes that feed each other form a *circuit*, which is solved apart from the others:
//!
//! | Unit | With distances | With outcomes |
//! |---|---|---|
//! | A and B | A, B | A lost, B not won; then B lost, A not won |
//! | A alone | A | A lost, A not won |
//!
//! Each sweep carries news back by one ply. A *round* of sweeps touches every cell once, and on a
//! board of two colours it has four of them: see [`Solver::round`].

use super::retrograde::{Looping, Retrograde};
use super::sweep::Changes;
use super::{Finish, Solver};
use crate::Result;
use crate::game::Subspace;
use crate::index::Parities;
use crate::solve::passes::steps::Action;
use crate::solve::sheets::cell::Cell;
use crate::solve::sheets::sheet::Sheet;

/// Sweeps go on while they change more than one in this many of the cells that they touch.
fn sparse<C: Cell>() -> u64 {
    if C::SLICED { 6000 } else { 750 }
}

impl Solver<'_> {
    /// Solves one subspace that is its own pair, or the two of a pair.
    pub fn iterate<C: Cell>(&self, members: &[Subspace], user: usize) -> Result<Vec<Sheet<C>>> {
        let mut planes = Vec::new();
        self.each_circuit(members, user, &mut |circuit| {
            planes.extend(circuit.into_iter().map(|plane| plane.cells));
        })?;
        planes.sort_by_key(|plane| plane.number);
        let sheet = |&member: &Subspace| Sheet {
            planes: planes.extract_if(.., |plane| plane.grid.subspace == member).collect(),
        };
        Ok(members.iter().map(sheet).collect())
    }

    /// Settles the circuits of a unit, one after another, and hands each to `settled`.
    pub(super) fn each_circuit<C: Cell>(
        &self,
        members: &[Subspace],
        user: usize,
        settled: &mut dyn FnMut(Vec<Looping<C>>),
    ) -> Result<()> {
        let mut exits = Vec::new();
        for &member in members {
            exits.extend(self.best_exits::<C>(member, Finish::Worth, user)?.planes);
        }
        // The plane that an exit can make a win comes second, as only that one starts from its exits.
        exits.sort_by_key(|plane| C::opposite(plane.number));
        while !exits.is_empty() {
            let first = exits.remove(0);
            let feeder = (first.grid.subspace.turned(), C::opposite(first.number));
            let second =
                exits.iter().position(|plane| (plane.grid.subspace, plane.number) == feeder);
            let mut circuit = Vec::new();
            for exits in [first].into_iter().chain(second.map(|at| exits.remove(at))) {
                let cells = self.plane(&exits.grid, C::opposite(exits.number))?;
                circuit.push(Looping { cells, exits });
            }
            self.settle(&mut circuit)?;
            settled(circuit);
        }
        Ok(())
    }

    /// The positions that each sweep of a round recomputes. The circuit's planes take turns, and
    /// each sweep reads only what the one before it wrote.
    ///
    /// Say that White slides in plane A, and Black moves in B. White's slides change White's parity,
    /// and Black's moves keep it. So play goes from A even to B odd, A odd, B even and back, and the
    /// sweeps go against that order. A plane that feeds itself has such a cycle in its quarters.
    fn round<C: Cell>(&self, circuit: &[Looping<C>]) -> Vec<Parities> {
        use Parities as P;
        let changes_parity = |plane: &Looping<C>| {
            !self.index.dark.is_empty() && self.action(plane.cells.grid.subspace) == Action::Slide
        };
        match Vec::from_iter(circuit.iter().map(changes_parity))[..] {
            [true] => vec![P::BOTH_EVEN, P::ONLY_MOVER_ODD, P::BOTH_ODD, P::ONLY_OTHER_ODD],
            [true, _] => vec![P::MOVER_EVEN, P::OTHER_EVEN, P::MOVER_ODD, P::OTHER_ODD],
            [_, true] => vec![P::OTHER_EVEN, P::MOVER_ODD, P::OTHER_ODD, P::MOVER_EVEN],
            _ => vec![P::ALL; circuit.len()],
        }
    }

    fn settle<C: Cell>(&self, circuit: &mut [Looping<C>]) -> Result<()> {
        let round = self.round(circuit);
        let planes = circuit.len();
        // The first sweep reads only what stands for the last one's result.
        self.seed(&mut circuit[planes - 1], round[round.len() - 1])?;
        let grid = circuit[0].cells.grid.clone();
        let mut spare = (planes == 1).then(|| self.plane(&grid, 0)).transpose()?;
        let touched = grid.cells() * planes as u64 / round.len() as u64;
        let few = (touched / sparse::<C>()) as usize + 64;
        // Until a round is over, a sweep's changes do not tell all that is out of date.
        let mut unswept = round.len();
        for (turn, &parities) in round.iter().enumerate().cycle() {
            unswept = unswept.saturating_sub(1);
            let changes = Changes::new(if unswept == 0 { few } else { 0 });
            let changed = match (&mut *circuit, &mut spare) {
                ([alone], Some(spare)) if parities == Parities::ALL => {
                    self.sweep_alone(alone, spare, &changes)?
                }
                ([alone], Some(spare)) => {
                    // The quarters lie by turns in the two planes, so that none is read as it is written.
                    std::mem::swap(&mut alone.cells, spare);
                    self.sweep(alone, parities, spare, &changes)?
                }
                ([a, b], _) if turn % 2 == 0 => self.sweep(a, parities, &b.cells, &changes)?,
                ([a, b], _) => self.sweep(b, parities, &a.cells, &changes)?,
                _ => unreachable!("a circuit has one plane or two"),
            };
            if !changes.are_listed() {
                continue;
            }
            if let Some(spare) = &spare
                && parities != Parities::ALL
            {
                let in_spare = round[(turn + 1) % 4] | round[(turn + 3) % 4];
                self.copy(spare, in_spare, &mut circuit[0].cells)?;
            }
            if self.retrograde().run(circuit, turn % planes, changed, 2 * few)? {
                break;
            }
            unswept = round.len();
        }
        Ok(())
    }

    pub(super) fn retrograde(&self) -> Retrograde<'_> {
        Retrograde {
            index: self.index,
            waits: self.waits,
            locator: self.locator(),
            workers: &self.workers,
        }
    }
}
