//! One work unit solved again in memory, for a player who has its outcomes but no distances.
//!
//! The inputs are read as outcomes, so a move that leaves the unit ends the count. The result is
//! the distance to the next placement or capture, or to the end of the game.

use std::fmt;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use morris_tb_core::engine::{ProgressSolver, ProgressTable};

use super::cell::{Cell, Lanes};
use super::grid::Grid;
use super::solver::Solver;
use super::{Cpu, Plan, Scope, unit};
use crate::index::{Index, LANES, Turn};
use crate::table::{Detail, Folder};
use crate::{Error, Position, Result, Subspace, Tables, Value};

/// The most memory that a unit may need.
const MOST_BYTES: u64 = 2 << 30;

/// Solves a unit from the outcomes in the tables' folder.
#[derive(Debug)]
pub(crate) struct InMemorySolver;

impl ProgressSolver for InMemorySolver {
    fn solve(
        &self,
        tables: &Tables,
        subspace: Subspace,
        stop: &AtomicBool,
    ) -> Result<Box<dyn ProgressTable>> {
        let game = tables.game();
        let scope = Scope { only: Some(subspace), ..Scope::default() };
        let plan = Plan::new(game, scope, Detail::Distances).ok();
        let plan = plan.filter(|plan| unit::loops(game, subspace) && plan.memory() <= MOST_BYTES);
        let Some((plan, folder)) = plan.zip(tables.folder()) else {
            return Err(Error::TooLarge(format!("{subspace} cannot be solved in memory")));
        };
        Ok(Box::new(Headway::solve(plan, subspace, folder, stop)?))
    }
}

/// Distances to progress for one subspace.
struct Headway {
    index: Index,
    grid: Grid,
    rows: Vec<Vec<Lanes<u8>>>,
}

impl Headway {
    /// Solves the unit of a plan from the outcomes in a folder, and keeps `subspace`.
    fn solve(plan: Plan, subspace: Subspace, folder: &Path, stop: &AtomicBool) -> Result<Self> {
        let (game, members) = (plan.game(), &plan.units[0].subspaces);
        let folder = Folder::new(folder, game)?;
        // The inputs must stay in the cache, as their files have no distances to read. So there is
        // no budget, and they are read on behalf of a unit that is not the plan's.
        let (mut solver, user, reader) =
            (Solver::new(&plan, &folder, Cpu::detect()?, u64::MAX, stop)?, 0, 1);
        solver.detail = Detail::Outcomes;
        for input in members.iter().flat_map(|&member| unit::inputs(game, member)) {
            solver.input::<u8>(input, reader)?;
        }
        solver.detail = Detail::Distances;
        let sheets = solver.iterate::<u8>(members, user)?;
        drop(solver);
        let sheet = &sheets[usize::from(members[0] != subspace)];
        let rows = sheet.rows().into_iter().map(<[_]>::to_vec).collect();
        Ok(Self { grid: Grid::new(&plan.index, subspace), rows, index: plan.index })
    }
}

impl ProgressTable for Headway {
    /// One that is over 250 plies from progress is not to be trusted.
    fn value(&self, position: &Position) -> Option<Value> {
        (Subspace::of(position) == self.grid.subspace).then(|| {
            let (index, men) = (&self.index, [position.mover(), position.other()]);
            let ranks = [&index.rows, &index.columns].map(|half| half.rank(Turn::IDENTITY, men));
            let spot = self.grid.spot(index, ranks);
            let (row, place) = (spot.row as usize, spot.place as usize);
            self.rows[row][place / LANES][place % LANES].value(Detail::Distances)
        })
    }
}

impl fmt::Debug for Headway {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Headway({})", self.grid.subspace)
    }
}
