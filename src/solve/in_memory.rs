//! The waits of one work unit, solved in memory from tables that need have only outcomes.
//!
//! A move that leaves the unit ends the count. So each position gets its *wait*: the plies to the next
//! placement or capture, or to the end of the game.

use std::collections::HashMap;
use std::fmt;
use std::ops::Range;

use morris_tb_core::engine::{ProgressSolver, ProgressTable};
use morris_tb_core::internal::Cpu;
use morris_tb_core::internal::graph;
use morris_tb_core::internal::table::{CHUNK, Detail, read_wait, stored_wait};

use super::kernels::word::{Word, narrow_worth, wide_worth};
use super::plan::{Plan, Scope};
use super::runtime::workers::Stage;
use super::sheets::cell::{Cell, Distance};
use super::sheets::sheet::Sheet;
use super::solver::Solver;
use super::solver::long_waits::Waits;
use crate::index::Index;
use crate::memory::available_memory;
use crate::store::Folder;
use crate::words::size;
use crate::{Error, Game, Job, Outcome, Position, Result, Subspace, Tables, Value};

/// The part of a build's time that is left when nothing is stored.
const SHARE_OF_TIME: f64 = 0.75;

/// What it takes to solve the waits of some subspaces, one at a time.
pub(crate) struct WaitPlan(Plan);

impl WaitPlan {
    /// For the subspaces that play can reach from those with so many men.
    pub fn up_to(game: &Game, men: usize) -> Result<Self> {
        let moving_only = !graph::moves_while_placing(game);
        Self::of(game, Scope { moving_only, max_total: Some(men), only: None })
    }

    fn of(game: &Game, scope: Scope) -> Result<Self> {
        Plan::new(game, scope, Detail::Distances).map(Self)
    }

    /// The most memory that a subspace needs, with its result. Its sheets take twice their room if a
    /// wait outgrows a byte. Under a swing ban, the decks of all smaller subspaces are kept.
    pub fn memory(&self) -> u64 {
        let needs = |unit: &super::Unit| {
            unit.memory + unit.sheet_bytes + self.0.index.len(unit.subspaces[0])
        };
        let deck_bytes = |subspace| Some(self.0.bans.as_ref()?.bytes(subspace, Detail::Outcomes));
        let decks: u64 = self.0.with_decks().into_iter().filter_map(deck_bytes).sum();
        self.0.units.iter().map(needs).max().map_or(0, |most| most - self.0.deck_bytes + decks)
    }

    /// An estimate of the time for a subspace on one core.
    pub fn seconds(&self, subspace: Subspace) -> f64 {
        let unit = self.0.units.iter().find(|unit| unit.subspaces.contains(&subspace));
        unit.map_or(0.0, |unit| unit.time.as_secs_f64() * SHARE_OF_TIME)
    }

    /// A player takes at most half of the memory that is available.
    fn suits_a_player(&self) -> bool {
        self.memory() <= available_memory() / 2
    }

    /// Refuses work that needs more memory than is available.
    pub fn check(&self) -> Result<()> {
        let available = available_memory();
        if self.memory() > available {
            return Err(Error::TooLarge(format!(
                "not enough memory: the waits need {}, but {} is available",
                size(self.memory()),
                size(available)
            )));
        }
        Ok(())
    }

    /// A solver that reads the outcomes in `folder`. It keeps its memory from one subspace to the next.
    pub fn solver<'a>(&'a self, folder: &'a Folder, job: &'a Job) -> Result<WaitSolver<'a>> {
        self.check()?;
        let mut solver = Solver::new(&self.0, &[], folder, Cpu::detect()?, u64::MAX, job)?;
        solver.input_detail = Detail::Outcomes;
        solver.waits = true;
        Ok(WaitSolver(solver))
    }
}

pub(crate) struct WaitSolver<'a>(Solver<'a>);

impl WaitSolver<'_> {
    /// The subspace must be one that play can return to.
    pub fn solve(&self, subspace: Subspace) -> Result<SolvedWaits> {
        let members = graph::members(self.0.index.game(), subspace);
        self.0.prepare_bans(&members)?;
        match self.0.iterate_waits(&members, 0)? {
            Waits::Narrow(sheets) => self.in_file_order::<u8>(sheets, subspace, Some),
            Waits::Wide(sheets) => self.in_file_order::<u16>(sheets, subspace, |word| {
                let byte = narrow_worth(word);
                (wide_worth(byte) == word).then_some(byte)
            }),
        }
    }

    /// `narrow` gives a word's byte, if it fits one.
    fn in_file_order<W: Word>(
        &self,
        mut sheets: Vec<Sheet<Distance<W>>>,
        subspace: Subspace,
        narrow: impl Fn(W) -> Option<u8> + Sync,
    ) -> Result<SolvedWaits>
    where
        Distance<W>: Cell<Word = W>,
    {
        let Solver { index, transfer, workers, .. } = &self.0;
        sheets.retain(|sheet| sheet.grid().subspace == subspace);
        let plane = &sheets[0].planes[0];
        let rows = plane.rows();
        let mut bytes = vec![u8::DRAW; index.len(subspace) as usize];
        let chunks = bytes.chunks_mut(CHUNK).enumerate();
        let longer = workers.map(Stage::Store, chunks, |(chunk, bytes), _| {
            let first = (chunk * CHUNK) as u64;
            let mut longer = Vec::new();
            transfer.each_entry(&plane.grid, &rows, first..first + CHUNK as u64, |rank, word| {
                match narrow(word) {
                    Some(byte) => bytes[(rank - first) as usize] = byte,
                    None => longer.push((rank, read_wait(word.value(Detail::Distances)))),
                }
            });
            Ok(longer)
        })?;
        Ok(SolvedWaits { bytes, longer: longer.into_iter().flatten().collect() })
    }
}

/// The outcomes and waits of one subspace, by rank.
pub(crate) struct SolvedWaits {
    /// A wait that does not fit stands here as a draw.
    bytes: Vec<u8>,
    longer: HashMap<u64, Value>,
}

impl SolvedWaits {
    fn value(&self, rank: u64) -> Value {
        let in_a_byte = || read_wait(self.bytes[rank as usize].value(Detail::Distances));
        self.longer.get(&rank).copied().unwrap_or_else(in_a_byte)
    }

    /// Those of some entries that wait longer than `short`, in no order.
    pub fn longer_than(&self, short: u16, ranks: Range<u64>) -> Vec<(u64, Value)> {
        let win = u8::of(stored_wait(Outcome::Win, short));
        let loss = u8::of(stored_wait(Outcome::Loss, short));
        let is_long = |byte: u8| (win < byte) & (byte < loss) & (byte != u8::DRAW);
        let entries = ranks.clone().zip(&self.bytes[ranks.start as usize..]);
        let long = entries.filter(|&(_, &byte)| is_long(byte)).map(|(rank, _)| rank);
        let longer = self.longer.keys().copied().filter(|rank| ranks.contains(rank));
        long.chain(longer).map(|rank| (rank, self.value(rank))).collect()
    }
}

/// Solves a unit for a player, from the outcomes in the tables' folder.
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
        let too_large = || Error::TooLarge(format!("{subspace} cannot be solved in memory"));
        let root =
            tables.folder().filter(|_| graph::loops(game, subspace)).ok_or_else(too_large)?;
        let scope = Scope { only: Some(subspace), ..Scope::default() };
        let plan = WaitPlan::of(game, scope)
            .ok()
            .filter(WaitPlan::suits_a_player)
            .ok_or_else(too_large)?;
        let folder = Folder::new(root, &plan.0.index)?;
        let waits = plan.solver(&folder, job)?.solve(subspace)?;
        Ok(Box::new(PliesToProgress { index: plan.0.index, subspace, waits }))
    }

    fn can_solve(&self, tables: &Tables, subspace: Subspace) -> bool {
        let plan = WaitPlan::up_to(tables.game(), subspace.total());
        tables.folder().is_some() && plan.is_ok_and(|plan| plan.suits_a_player())
    }
}

struct PliesToProgress {
    index: Index,
    subspace: Subspace,
    waits: SolvedWaits,
}

impl ProgressTable for PliesToProgress {
    fn value(&self, position: &Position) -> Option<Value> {
        if Subspace::of(position) != self.subspace || position.has_ban() {
            return None;
        }
        Some(self.waits.value(self.index.rank(position)?))
    }
}

impl fmt::Debug for PliesToProgress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PliesToProgress({})", self.subspace)
    }
}
