//! A built subspace held whole in memory, for work that reads all of it out of order.

use std::path::Path;

use morris_tb_core::internal::Cpu;
use morris_tb_core::internal::instructions::prefetch;
use morris_tb_core::internal::table::Detail;

use super::kernels::Kernels;
use super::kernels::word::Word;
use super::plan::{Plan, Scope};
use super::sheets::cell::Distance;
use super::sheets::locator::Locator;
use super::solver::Solver;
use crate::index::Men;
use crate::store::Folder;
use crate::{Game, Job, Result, Subspace, Value};

/// Gives the values of many arrangements, whose reads then overlap.
pub(crate) type Lookup<'a> = &'a (dyn Fn(&[Men]) -> Vec<Value> + Sync);

/// Loads a subspace, or works a derived one out, and calls `work` with it. It needs distances.
pub(crate) fn with_loaded<T>(
    game: &Game,
    root: &Path,
    subspace: Subspace,
    job: &Job,
    work: &dyn Fn(Lookup) -> Result<T>,
) -> Result<T> {
    let plan =
        Plan::new(game, Scope { only: Some(subspace), ..Scope::default() }, Detail::Distances)?;
    let folder = Folder::new(root, &plan.index)?;
    let solver = Solver::new(&plan, &plan.units, &folder, Cpu::detect()?, u64::MAX, job)?;
    let mut longest = 0;
    for read in plan.units[0].inputs.iter().chain([&subspace]) {
        let table = folder.table(&plan.index, *read, Detail::Distances)?;
        longest = longest.max(table.and_then(|table| Some(table.histogram()?.len())).unwrap_or(0));
    }
    if longest < u8::TOO_LONG.into() {
        load::<u8, T>(&solver, subspace, work)
    } else {
        load::<u16, T>(&solver, subspace, work)
    }
}

fn load<W: Kernels, T>(
    solver: &Solver,
    subspace: Subspace,
    work: &dyn Fn(Lookup) -> Result<T>,
) -> Result<T> {
    let sheet = solver.input::<Distance<W>>(subspace, 0)?;
    let grid = sheet.grid();
    let rows = sheet.planes[0].rows();
    let locator = Locator::new(solver.index);
    locator.prepare(grid);
    let cpu = Cpu::detect()?;
    work(&|men| {
        let mut words = Vec::with_capacity(men.len());
        cpu.run(
            #[inline(always)]
            || {
                for &men in men {
                    let spot = locator.spot(grid, locator.numbers(men));
                    let word = &rows[spot.row as usize].as_flattened()[spot.place as usize];
                    prefetch(word);
                    words.push(word);
                }
            },
        );
        words.into_iter().map(|word| word.value(Detail::Distances)).collect()
    })
}
