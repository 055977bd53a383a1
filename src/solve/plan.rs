//! The work units of a build, in an order that keeps their inputs in memory.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use morris_tb_core::internal::graph;
use morris_tb_core::internal::table::{Detail, derivable};

use super::estimates::{self, Lists};
use super::order;
use super::runtime::pages::LEAST_PAGE_BYTES;
use super::sheets::cell::{Bits, Cell};
use super::sheets::grid::Grid;
use super::solver::bans::BanPlan;
use crate::game::{Game, Subspace};
use crate::index::{Index, LANES};
use crate::store::Folder;
use crate::{Error, Result};

/// Which of a game's subspaces to build. The default is all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Scope {
    /// Only those with empty hands.
    pub moving_only: bool,
    /// Only those with at most this many men in all, board plus hand.
    pub max_total: Option<usize>,
    /// Only the work unit of this subspace, whose inputs must exist.
    pub only: Option<Subspace>,
}

impl Scope {
    pub(crate) fn contains(&self, subspace: Subspace) -> bool {
        (!self.moving_only || subspace.in_hand() == 0)
            && self.max_total.is_none_or(|most| subspace.total() <= most)
            && self.only.is_none_or(|only| subspace == only)
    }
}

/// One subspace, or a pair between which slides lead back and forth.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Unit {
    /// The subspaces that it solves.
    pub subspaces: Vec<Subspace>,
    /// The subspaces whose files it reads.
    pub inputs: Vec<Subspace>,
    /// Its positions, up to symmetry.
    pub entries: u64,
    /// The bytes of memory that a build of it alone needs.
    pub memory: u64,
    /// An estimate of the bytes that it writes.
    pub disk: u64,
    /// An estimate of its time on one core.
    pub time: Duration,
    /// The part of `memory` that is its own, and not shared with other units.
    pub(super) sheet_bytes: u64,
}

/// The work units of a game, each after those that it reads.
///
/// ```
/// use morris_tb::{Game, probe::Detail, solve::{Plan, Scope}};
///
/// let mut scope = Scope::default();
/// scope.moving_only = true;
/// assert_eq!(Plan::new(&Game::standard(), scope, Detail::Distances)?.units().len(), 28);
/// # Ok::<(), morris_tb::Error>(())
/// ```
#[derive(Debug)]
pub struct Plan {
    pub(super) index: Index,
    pub(super) units: Vec<Unit>,
    pub(super) detail: Detail,
    pub(super) only: Option<Subspace>,
    pub(super) page_bytes: usize,
    pub(super) bans: Option<BanPlan>,
    /// The most memory that the positions with a ban take.
    pub(super) deck_bytes: u64,
    lists: Lists,
    /// The pages of a sheet, by the numbers of men on the board. Large games ask very often.
    pages: HashMap<[u8; 2], usize>,
}

impl Plan {
    /// Lists the units. It does not look at any folder.
    pub fn new(game: &Game, scope: Scope, detail: Detail) -> Result<Self> {
        Self::of(Index::new(game), scope, detail)
    }

    /// The same for the limit tables of the game's move limits, which it must have. They need no
    /// other tables.
    pub fn limited(game: &Game, scope: Scope) -> Result<Self> {
        Self::of(Index::of_limit_tables(game)?, scope, Detail::Distances)
    }

    /// All that a game is played from: the plan of the ordinary tables, and then that of the limit
    /// tables if its rules have a move limit.
    pub fn all(game: &Game, scope: Scope, detail: Detail) -> Result<Vec<Self>> {
        let mut plans = vec![Self::new(game, scope, detail)?];
        if game.rules().move_limits().is_some() {
            plans.push(Self::limited(game, scope)?);
        }
        Ok(plans)
    }

    pub(super) fn input_detail(&self) -> Detail {
        self.index.kind().input_detail(self.detail)
    }

    pub(crate) fn of(index: Index, scope: Scope, detail: Detail) -> Result<Self> {
        let game = index.game();
        let mut wanted = Subspace::all(game);
        if let Some(only) = scope.only
            && !wanted.contains(&only)
        {
            return Err(Error::input(format!("{only} is no subspace of this game")));
        }
        wanted.retain(|&subspace| scope.contains(subspace));
        if wanted.is_empty() {
            return Err(Error::input(
                "these limits leave no subspace: the smallest has 6 men and empty hands",
            ));
        }
        let bans = BanPlan::new(&index);
        let with_decks = bans.as_ref().map_or_else(Vec::new, |bans| bans.all_read(&wanted));
        let loaded = [wanted.as_slice(), &with_decks].concat();
        let grids: Vec<_> = boards(&index, &loaded).map(|board| Grid::new(&index, board)).collect();
        let widest = grids.iter().map(Grid::widest).max().unwrap_or(0);
        let is_sliced = detail == Detail::Outcomes;
        let planes = if is_sliced { Bits::PLANES } else { 1 };
        let slices = if is_sliced { Bits::SLICES } else { 1 };
        let widest_bytes = widest.div_ceil(slices) * LANES * size_of::<u16>();
        let page_bytes = (2 * widest_bytes).next_power_of_two().max(LEAST_PAGE_BYTES);
        let board = |grid: &Grid| [grid.subspace.mover, grid.subspace.other];
        let sheet_pages = |grid: &Grid| planes * grid.pages(page_bytes / LANES, slices);
        let pages = grids.iter().map(|grid| (board(grid), sheet_pages(grid))).collect();
        let lists = Lists::new(&index, &grids);
        let only = scope.only;
        let deck_bytes = bans.as_ref().map_or(0, |bans| bans.most_bytes(&with_decks, detail));
        let units = Vec::new();
        let mut plan =
            Self { index, units, detail, only, page_bytes, bans, deck_bytes, lists, pages };
        let mut planned = HashSet::new();
        for subspace in wanted {
            let members = graph::members(plan.game(), subspace);
            if planned.insert(members[0]) {
                plan.units.push(plan.unit(members));
            }
        }
        plan.units = order::by_layers(&plan);
        Ok(plan)
    }

    /// The subspaces whose positions with a ban are needed to solve its units.
    pub(super) fn with_decks(&self) -> Vec<Subspace> {
        let subspaces = Vec::from_iter(self.units.iter().flat_map(|unit| unit.subspaces.clone()));
        self.bans.as_ref().map_or_else(Vec::new, |bans| bans.all_read(&subspaces))
    }

    /// The subspaces whose files a unit reads. A derived one is read from those that it leads to.
    /// Under a swing ban it may have to make the decks of smaller units again.
    fn inputs(&self, members: &[Subspace]) -> Vec<Subspace> {
        let mut readers = self.bans.as_ref().map_or_else(Vec::new, |bans| bans.all_read(members));
        let mut inputs = readers.clone();
        readers.extend(members);
        for input in order::read_by(self.game(), &readers) {
            inputs.push(input);
            if derivable(&self.index, input) {
                inputs.extend(graph::inputs(self.game(), input));
            }
        }
        inputs.sort();
        inputs.dedup();
        inputs
    }

    fn unit(&self, subspaces: Vec<Subspace>) -> Unit {
        let first = subspaces[0];
        let has_fixed_distance = self.index.kind().fixed_distance(self.game(), first).is_some();
        let detail = if has_fixed_distance { Detail::Outcomes } else { self.detail };
        let loops = graph::loops(self.game(), first);
        let bytes = self.sheet_bytes(first);
        let entries: u64 = subspaces.iter().map(|&member| self.index.len(member)).sum();
        let mut sheet_bytes = self.exit_bytes(first);
        if has_fixed_distance {
            // Its sheets are planes of bits.
            sheet_bytes = sheet_bytes / 3 + 8 * self.page_bytes as u64;
        }
        if loops {
            let second = subspaces.get(1).map_or(0, |&second| bytes + self.exit_bytes(second));
            let sweeping = bytes + self.sheet_bytes(first.turned()) * (subspaces.len() as u64 + 1);
            // The retrograde queue holds a few cells in a thousand, at eight bytes each.
            sheet_bytes = sheet_bytes.max(second).max(sweeping + bytes / 32);
        }
        if self.moves_under_a_ban(first) {
            // A turn deck values the exits again, beside the solved sheets.
            let solved: u64 = subspaces.iter().map(|&member| self.sheet_bytes(member)).sum();
            let exits = subspaces.iter().map(|&member| self.exit_bytes(member)).max();
            sheet_bytes = sheet_bytes.max(solved + exits.unwrap_or(0));
        }
        let ban_time = |&member| Some(self.bans.as_ref()?.time(member, detail));
        let ban_time: Duration = subspaces.iter().filter_map(ban_time).sum();
        Unit {
            memory: sheet_bytes + self.shared_bytes(),
            disk: subspaces.iter().map(|&one| estimates::disk(&self.index, one, detail)).sum(),
            time: ban_time
                + subspaces.iter().map(|&one| estimates::time(&self.index, one, detail)).sum(),
            inputs: self.inputs(&subspaces),
            subspaces,
            entries,
            sheet_bytes,
        }
    }

    /// Whether the game has a swing ban, and the mover's men can move.
    fn moves_under_a_ban(&self, subspace: Subspace) -> bool {
        self.bans.is_some() && graph::movement(self.game(), subspace).is_some()
    }

    pub(super) fn sheet_bytes(&self, subspace: Subspace) -> u64 {
        (self.pages[&[subspace.mover, subspace.other]] * self.page_bytes) as u64
    }

    /// The most memory that is in use while a subspace's exits are valued.
    fn exit_bytes(&self, subspace: Subspace) -> u64 {
        let own = self.sheet_bytes(subspace);
        let mut most = own;
        // Under a swing ban, the targets of all exits are kept until the last is made.
        let keeps_targets = self.moves_under_a_ban(subspace);
        let mut kept = 0;
        for (number, exit) in graph::exits(self.game(), subspace).iter().enumerate() {
            let after = |captures| self.sheet_bytes(exit.after(captures));
            // The most that is needed to make the sheet of the exit's target.
            let mut preparing = 0;
            for captures in 0..exit.captures {
                preparing = preparing.max(after(captures) + after(captures + 1));
            }
            if self.input_detail() < self.detail {
                // The input is held as bits as well as in words.
                preparing =
                    preparing.max(after(exit.captures) * 4 / 3 + 2 * self.page_bytes as u64);
            }
            if let Some(input) = exit.input(self.game())
                && derivable(&self.index, input)
            {
                preparing = preparing.max(self.exit_bytes(input));
            }
            // The subspace's own sheet exists from the first exit on.
            let held = if number > 0 { own } else { 0 };
            most = most.max(kept + own + after(0)).max(kept + preparing + held);
            if keeps_targets {
                kept += after(0);
            }
        }
        most
    }

    /// Memory beside the sheets: the program, look-up tables, the threads' buffers, and any decks.
    pub(super) fn shared_bytes(&self) -> u64 {
        let buffers = rayon::current_num_threads() * 2 * self.page_bytes;
        (16 << 20) + self.lists.bytes + buffers as u64 + self.deck_bytes
    }

    /// The game.
    pub fn game(&self) -> &Game {
        self.index.game()
    }

    /// The units, each after its inputs.
    pub fn units(&self) -> &[Unit] {
        &self.units
    }

    /// The files of one subspace, in the folder of tables `root`.
    pub fn files(&self, root: &Path, subspace: Subspace) -> Result<Vec<PathBuf>> {
        let folder = Folder::new(root, &self.index)?;
        Ok(self.detail.files().map(|detail| folder.path_of(subspace, detail)).collect())
    }

    /// Positions up to symmetry, in all units.
    pub fn entries(&self) -> u64 {
        self.units.iter().map(|unit| unit.entries).sum()
    }

    /// The least memory in which all units can be built.
    pub fn memory(&self) -> u64 {
        self.units.iter().map(|unit| unit.memory).max().unwrap_or(0)
    }

    /// An estimate of the bytes that all units write.
    pub fn disk(&self) -> u64 {
        self.units.iter().map(|unit| unit.disk).sum()
    }

    /// An estimate of the time for all units on one core.
    pub fn time(&self) -> Duration {
        let lists = if self.units.is_empty() { Duration::ZERO } else { self.lists.time };
        lists + self.units.iter().map(|unit| unit.time).sum()
    }
}

/// The numbers of men on the board in every sheet that a build of `wanted` can need, as subspaces
/// with empty hands.
fn boards(index: &Index, wanted: &[Subspace]) -> impl Iterator<Item = Subspace> {
    let game = index.game();
    let mut open: Vec<_> = wanted.iter().flat_map(|&one| graph::members(game, one)).collect();
    let mut boards = HashSet::new();
    while let Some(subspace) = open.pop() {
        let exits = graph::exits(game, subspace);
        let targets = exits.iter().flat_map(|exit| (0..=exit.captures).map(|n| exit.after(n)));
        boards.extend(targets.chain([subspace]).map(|s| Subspace::new(s.mover, s.other, 0, 0)));
        let inputs = exits.iter().filter_map(|exit| exit.input(game));
        open.extend(inputs.filter(|&input| derivable(index, input)));
    }
    boards.into_iter()
}
