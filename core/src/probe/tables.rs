//! A game's tables, opened for reading.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use quick_cache::Weighter;
use quick_cache::sync::Cache;

use super::cache::{BLOCK_BYTES, BlockCache};
use super::derived_cache::DerivedCache;
use super::open::{OpenTable, OpenTables};
use super::packed::OpenPack;
use super::{LimitTables, ProgressSolver};
use crate::Result;
use crate::game::Subspace;
use crate::game::{Game, Outcome, Position, Rules, Value};
use crate::table::index::Index;
#[cfg(feature = "fs")]
use crate::table::source::MappedFiles;
use crate::table::source::{Embedded, Memory, Source};
use crate::table::{Detail, OUTCOME_BLOCK, SPAN, Span, Table};

const DEFAULT_CACHE_BYTES: usize = 128 << 20;
/// The most move limits whose tables stay open, each with caches of its own.
const OPEN_LIMITS: usize = 4;

/// A game's tables. Cheap to open, and shared between threads by reference or in an `Arc`.
///
/// A probe answers under the game's rules. It gives `None` where the tables do not decide that, and
/// [`crate::Error::Corrupt`] where one is damaged. Finished games need no table. Where there is none,
/// a pack in the same place gives the outcome and the wait.
///
/// A position that is given alone has its clock at 0. [`Tables::verdict`] takes a game's history.
///
/// ```
/// use morris_tb_core::{Game, Tables, Value};
///
/// let game = Game::standard();
/// let tables = Tables::embedded(&game);
/// let position = game.parse_position("WW./.../.../B.B.B./.../.../..W w 0 0")?;
/// assert_eq!(tables.value(&position)?, Some(Value::win(1)));
/// assert_eq!(tables.value(&game.start())?, None);
/// # Ok::<(), morris_tb_core::Error>(())
/// ```
pub struct Tables {
    pub(super) index: Index,
    pub(super) open: OpenTables,
    folder: Option<PathBuf>,
    /// Whether `morris` finds the folder without being told.
    pub(super) is_usual_folder: bool,
    solver: Option<Arc<dyn ProgressSolver>>,
    pub(super) cache_bytes: usize,
    pub(super) caches: Caches,
}

/// Each takes its memory when it is first written.
#[derive(Default)]
pub(super) struct Caches {
    pub pack: OpenPack,
    blocks: OnceLock<BlockCache>,
    derived: OnceLock<DerivedCache>,
    spans: OnceLock<Cache<u64, Arc<Span>, BySize>>,
    /// The files of limit tables, by their move limits.
    limited: Mutex<HashMap<[u16; 2], Arc<Tables>>>,
    /// Those for the game's own limits, which a probe finds without a lock.
    pub own_limited: OnceLock<Option<LimitTables>>,
}

/// Weighs each cached span by its memory.
#[derive(Clone)]
struct BySize;

impl Weighter<u64, Arc<Span>> for BySize {
    fn weight(&self, _: &u64, span: &Arc<Span>) -> u64 {
        span.bytes() as u64
    }
}

/// Where a position's value is to be found.
pub(super) enum Location<'a> {
    /// No table is needed.
    Known(Option<Value>),
    /// There is no table, but there may be a pack.
    Absent,
    /// In the positions that its moves lead to.
    Derived(&'a OpenTable, Detail),
    /// In the positions that follow once its bans have ended. Its table has this much detail.
    Banned(Detail),
    /// In a table, which holds this much detail.
    Stored(&'a OpenTable, &'a Table, Detail),
}

impl Tables {
    /// The game's tables in a folder, which need not exist, and those embedded in the library.
    ///
    /// The files are mapped into memory. [`MappedFiles`] says how to replace one that is open.
    #[cfg(feature = "fs")]
    pub fn open(game: &Game, folder: impl AsRef<Path>) -> Result<Self> {
        let rule_set = game.rule_set_name();
        let files = MappedFiles::holding(folder.as_ref(), &rule_set)?;
        let folder = Some(files.path(&rule_set));
        Ok(Self { folder, ..Self::from_source(game, files) })
    }

    /// The game's tables in any source, and those embedded in the library.
    pub fn from_source(game: &Game, source: impl Source + 'static) -> Self {
        Self::new(Index::new(game), vec![Arc::new(source), Arc::new(Embedded)])
    }

    /// Only the tables embedded in the library.
    pub fn embedded(game: &Game) -> Self {
        Self::from_source(game, Memory::default())
    }

    fn new(index: Index, sources: Vec<Arc<dyn Source>>) -> Self {
        Self {
            open: OpenTables::new(&index, sources),
            index,
            folder: None,
            is_usual_folder: false,
            solver: None,
            cache_bytes: DEFAULT_CACHE_BYTES,
            caches: Caches::default(),
        }
    }

    /// Leaves out the embedded tables.
    #[must_use]
    pub fn without_embedded(self) -> Self {
        let mut sources = self.open.sources;
        sources.truncate(1);
        Self { open: OpenTables::new(&self.index, sources), caches: Caches::default(), ..self }
    }

    /// Says that the folder is the one that `morris` uses by default, so that no message names it.
    #[must_use]
    #[doc(hidden)]
    pub fn in_usual_folder(self) -> Self {
        Self { is_usual_folder: true, ..self }
    }

    /// Lets the players of these tables call on a solver, for wins that are too long to convert from
    /// outcomes by search. `morris_tb::open_tables` gives them one.
    #[must_use]
    pub fn with_solver(self, solver: Arc<dyn ProgressSolver>) -> Self {
        Self { solver: Some(solver), ..self }
    }

    pub(crate) fn solver(&self) -> Option<Arc<dyn ProgressSolver>> {
        self.solver.clone()
    }

    /// Bounds the caches: half for outcomes and half for distances.
    /// The default is 128 MiB.
    #[must_use]
    pub fn with_cache_bytes(self, bytes: usize) -> Self {
        Self { cache_bytes: bytes, caches: Caches::default(), ..self }
    }

    /// Looks again at the files, as tables may have been built, repaired or removed since.
    ///
    /// It costs nothing at once: each table is looked at when it is next needed. Players that
    /// share these tables follow.
    pub fn refresh(&self) {
        self.open.refresh();
        for files in self.open_limits().values() {
            files.refresh();
        }
    }

    fn open_limits(&self) -> MutexGuard<'_, HashMap<[u16; 2], Arc<Self>>> {
        self.caches.limited.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The files of the limit tables for the move limits of these rules, if they have any.
    pub(super) fn limit_files(&self, rules: &Rules) -> Option<Arc<Self>> {
        let limits = rules.move_limits()?;
        let mut open = self.open_limits();
        if let Some(files) = open.get(&limits) {
            return Some(files.clone());
        }
        let [no_progress, endgame_no_progress] = limits;
        let rules = Rules { no_progress, endgame_no_progress, ..*self.game().rules() };
        let index = Index::of_limit_tables(&self.game().with_rules(rules).ok()?).ok()?;
        let files = Self::new(index, self.open.sources.clone()).with_cache_bytes(self.cache_bytes);
        if open.len() == OPEN_LIMITS {
            open.retain(|&kept, _| Some(kept) == self.game().rules().move_limits());
        }
        Some(open.entry(limits).or_insert(Arc::new(files)).clone())
    }

    /// Changes with each [`Tables::refresh`].
    pub(crate) fn epoch(&self) -> u32 {
        self.open.epoch()
    }

    /// The name of this rule set's folder, with which its files' names in a source begin.
    pub fn rule_set(&self) -> &str {
        &self.open.rule_set
    }

    /// The game.
    pub fn game(&self) -> &Game {
        self.index.game()
    }

    /// The numbering of the positions.
    pub fn index(&self) -> &Index {
        &self.index
    }

    /// The folder of this rule set's files, if the tables were opened from one.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// What is known of a subspace, or `None` if it has no table.
    pub fn detail(&self, subspace: Subspace) -> Result<Option<Detail>> {
        match self.table(subspace)? {
            Some(table) => Ok(Some(table.detail())),
            None => Ok(self.packed_counts(subspace)?.map(|_| Detail::Outcomes)),
        }
    }

    pub(super) fn table(&self, subspace: Subspace) -> Result<Option<&Table>> {
        let open = self.open.get(&self.index, subspace)?;
        open.map(|open| self.open.detailed(&self.index, open, Detail::Distances)).transpose()
    }

    /// The outcome as the files have it, whatever the draw rules make of it.
    #[doc(hidden)]
    pub fn read_outcome(&self, position: &Position) -> Result<Option<Outcome>> {
        // An engine asks this at every leaf, so a stored outcome takes the shortest way.
        let subspace = Subspace::of(position);
        if !subspace.is_decided(self.game())
            && !position.has_ban()
            && let Some(open) = self.open.get(&self.index, subspace)?
        {
            let Some(rank) = self.index.rank_in(subspace, position) else { return Ok(None) };
            if open.outcomes.stored(Detail::Outcomes) {
                return self.stored_outcome(open, rank).map(Some);
            }
            if subspace.on_board() < self.game().board().size() {
                return self.derived_outcome(position, open.key(rank));
            }
        }
        Ok(self.probe(position, Detail::Outcomes)?.map(Value::outcome))
    }

    /// The same with its distance, where distances are built.
    #[doc(hidden)]
    pub fn read_value(&self, position: &Position) -> Result<Option<Value>> {
        self.probe(position, Detail::Distances)
    }

    #[inline(never)]
    pub(super) fn probe(&self, position: &Position, most: Detail) -> Result<Option<Value>> {
        let subspace = Subspace::of(position);
        match self.locate(position, subspace, most)? {
            Location::Known(value) => Ok(value),
            Location::Absent => self.packed_value(position, most),
            Location::Banned(detail) => self.banned_value(position, detail),
            Location::Derived(open, Detail::Outcomes) => {
                let Some(rank) = self.index.rank_in(subspace, position) else { return Ok(None) };
                Ok(self.derived_outcome(position, open.key(rank))?.map(Value::from))
            }
            Location::Derived(open, Detail::Distances) => {
                self.or_outcome(position, self.derive_value(open, position)?)
            }
            Location::Stored(open, table, detail) => {
                let Some(rank) = self.index.rank_in(subspace, position) else { return Ok(None) };
                Ok(Some(match detail {
                    Detail::Outcomes => self.stored_outcome(open, rank)?.into(),
                    Detail::Distances => self.stored_value(open, table, rank)?,
                }))
            }
        }
    }

    /// A derived value, or where its inputs are missing, the outcome, which may be stored.
    #[inline(never)]
    pub(super) fn or_outcome(
        &self,
        position: &Position,
        derived: Option<Value>,
    ) -> Result<Option<Value>> {
        match derived {
            None => Ok(self.read_outcome(position)?.map(Value::from)),
            known => Ok(known),
        }
    }

    #[inline(always)]
    pub(super) fn locate(
        &self,
        position: &Position,
        subspace: Subspace,
        most: Detail,
    ) -> Result<Location<'_>> {
        let game = self.game();
        let verdict = || game.final_outcome(position).map(Value::ended);
        if subspace.is_decided(game) {
            // If it is the other side that has too few men, any move ends the game.
            return Ok(Location::Known(verdict().or(Some(Value::win(1)))));
        }
        // An outcome probe is in a hurry, and a table knows the blocked positions as well.
        if most == Detail::Distances
            && let Some(value) = verdict()
        {
            return Ok(Location::Known(Some(value)));
        }
        let Some(open) = self.open.get(&self.index, subspace)? else {
            return Ok(Location::Absent);
        };
        let table = if most == Detail::Outcomes {
            &open.outcomes
        } else {
            self.open.detailed(&self.index, open, most)?
        };
        Ok(match table.detail() {
            detail if position.has_ban() => Location::Banned(detail),
            detail if table.stored(detail) => Location::Stored(open, table, detail),
            // Its mover has a man to place, so only a full board ends the game.
            _ if subspace.on_board() >= game.board().size() => Location::Known(verdict()),
            detail => Location::Derived(open, detail),
        })
    }

    #[inline(always)]
    pub(super) fn cached_outcome(&self, open: &OpenTable, rank: u64) -> Option<Outcome> {
        let block = rank / OUTCOME_BLOCK as u64;
        let place = (rank % OUTCOME_BLOCK as u64) as usize;
        let byte = self.caches.blocks.get()?.byte(open.first_key + block, place / 4)?;
        Some(Span::outcome_in(byte, place))
    }

    #[inline(always)]
    pub(super) fn stored_outcome(&self, open: &OpenTable, rank: u64) -> Result<Outcome> {
        match self.cached_outcome(open, rank) {
            Some(outcome) => Ok(outcome),
            None => self.fetch_outcome(open, rank),
        }
    }

    /// The position has a legal move, and this key in the cache of derived outcomes.
    #[inline(always)]
    fn derived_outcome(&self, position: &Position, key: u64) -> Result<Option<Outcome>> {
        match self.caches.derived.get().and_then(|cache| cache.get(key)) {
            None => self.derive_and_keep(position, key),
            known => Ok(known),
        }
    }

    #[inline(never)]
    fn derive_and_keep(&self, position: &Position, key: u64) -> Result<Option<Outcome>> {
        let found = self.derive_outcome(position)?.map(Value::outcome);
        let cache = self.caches.derived.get_or_init(|| DerivedCache::new(self.cache_bytes / 32));
        if let Some(outcome) = found {
            cache.insert(key, outcome);
        }
        Ok(found)
    }

    #[inline(never)]
    fn fetch_outcome(&self, open: &OpenTable, rank: u64) -> Result<Outcome> {
        let block = rank / OUTCOME_BLOCK as u64;
        let place = (rank % OUTCOME_BLOCK as u64) as usize;
        let mut bytes = [0; BLOCK_BYTES];
        open.outcomes.outcomes.read_outcomes(block as usize, &mut bytes)?;
        self.caches
            .blocks
            .get_or_init(|| BlockCache::new(self.cache_bytes / 32 * 15))
            .insert(open.first_key + block, &bytes);
        Ok(Span::outcome_in(bytes[place / 4], place))
    }

    fn stored_value(&self, open: &OpenTable, table: &Table, rank: u64) -> Result<Value> {
        if self.stored_outcome(open, rank)? == Outcome::Draw {
            return Ok(Value::DRAW);
        }
        let size = if table.small_blocks().is_some() { OUTCOME_BLOCK } else { SPAN } as u64;
        let number = rank / size;
        let place = (rank % size) as usize;
        let bytes = self.cache_bytes / 2;
        let cache = self
            .caches
            .spans
            .get_or_init(|| Cache::with_weighter(bytes / SPAN + 1, bytes as u64, BySize));
        let span = cache.get_or_insert_with(&(open.first_key + number), || {
            let cached = || self.caches.blocks.get()?.block(open.first_key + number);
            let mut span = Span::default();
            span.read_block(table, number as usize, cached).map(|()| Arc::new(span))
        })?;
        Ok(span.value(place))
    }
}

impl std::fmt::Debug for Tables {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Tables")
            .field("game", &self.game().name())
            .field("folder", &self.folder())
            .finish()
    }
}
