//! One work unit solved again in memory, for a player who has its outcomes but no distances.
//!
//! The inputs are read as outcomes, so a move that leaves the unit ends the count. The result is
//! the distance to the next placement or capture, or to the end of the game.

use std::fmt;
use std::path::Path;

use morris_tb_core::engine::{ProgressSolver, ProgressTable};
use morris_tb_core::internal::Cpu;
use morris_tb_core::internal::graph;
use morris_tb_core::internal::table::Detail;

use super::kernels::word::{Bundle, Word};
use super::plan::{Plan, Scope};
use super::sheets::cell::Distance;
use super::sheets::grid::Grid;
use super::solver::Solver;
use crate::index::{Index, LANES};
use crate::store::Folder;
use crate::{Error, Job, Position, Result, Subspace, Tables, Value};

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
        job: &Job,
    ) -> Result<Box<dyn ProgressTable>> {
        let game = tables.game();
        let scope = Scope { only: Some(subspace), ..Scope::default() };
        let too_large = || Error::TooLarge(format!("{subspace} cannot be solved in memory"));
        let folder = tables.folder().ok_or_else(too_large)?;
        let plan = Plan::new(game, scope, Detail::Distances).map_err(|_| too_large())?;
        if !graph::loops(game, subspace) || plan.memory() > MOST_BYTES {
            return Err(too_large());
        }
        Ok(Box::new(PliesToProgress::solve(plan, subspace, folder, job)?))
    }
}

/// Distances to progress for one subspace.
struct PliesToProgress {
    index: Index,
    grid: Grid,
    rows: Vec<Vec<Bundle<u8>>>,
}

impl PliesToProgress {
    /// Solves the unit of a plan from the outcomes in a folder, and keeps `subspace`.
    fn solve(plan: Plan, subspace: Subspace, folder: &Path, job: &Job) -> Result<Self> {
        let members = &plan.units[0].subspaces;
        let folder = Folder::new(folder, &plan.index)?;
        let mut solver = Solver::new(&plan, plan.units(), &folder, Cpu::detect()?, u64::MAX, job)?;
        solver.input_detail = Detail::Outcomes;
        let sheets = solver.iterate::<Distance<u8>>(members, 0)?;
        drop(solver);
        let plane = &sheets[usize::from(members[0] != subspace)].planes[0];
        let rows = plane.rows().into_iter().map(<[_]>::to_vec).collect();
        Ok(Self { grid: Grid::new(&plan.index, subspace), rows, index: plan.index })
    }
}

impl ProgressTable for PliesToProgress {
    /// One that is over 250 plies from progress is not to be trusted.
    fn value(&self, position: &Position) -> Option<Value> {
        (Subspace::of(position) == self.grid.subspace).then(|| {
            let index = &self.index;
            let men = [position.mover(), position.other()];
            let (shape, row, row_turn) = index.rows.classify(men);
            let (_, column, column_turn) = index.columns.classify(men);
            let spot = self.grid.spot(&index.group, shape, (row, row_turn), (column, column_turn));
            let row = spot.row as usize;
            let place = spot.place as usize;
            self.rows[row][place / LANES][place % LANES].value(Detail::Distances)
        })
    }
}

impl fmt::Debug for PliesToProgress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PliesToProgress({})", self.grid.subspace)
    }
}
