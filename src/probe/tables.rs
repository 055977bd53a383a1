//! A game's tables, opened for reading.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use quick_cache::sync::Cache;

use super::answers::AnswerCache;
use super::cache::{BLOCK_BYTES, BlockCache};
use super::shelf::{Open, Shelf};
use crate::Result;
use crate::game::{Game, Outcome, Position, Value};
use crate::index::{Index, Subspace};
use crate::table::{Detail, Folder, OUTCOME_BLOCK, SPAN, Span, Table};

const DEFAULT_CACHE_BYTES: usize = 128 << 20;

/// A game's tables. Cheap to open, and shared between threads by reference or in an `Arc`.
///
/// A probe gives `None` where no table covers the position, and [`crate::Error::Corrupt`] where
/// a table is damaged. Finished games need no table.
///
/// ```
/// use morris_tb::{Game, Tables, Value};
///
/// let game = Game::standard();
/// let tables = Tables::embedded(&game);
/// let position = game.parse_position("WW./.../.../B.B.B./.../.../..W w 0 0")?;
/// assert_eq!(tables.value(&position)?, Some(Value::win(1)));
/// assert_eq!(tables.value(&game.start())?, None);
/// # Ok::<(), morris_tb::Error>(())
/// ```
pub struct Tables {
    pub(super) index: Index,
    pub(super) shelf: Shelf,
    cache_bytes: usize,
    blocks: OnceLock<BlockCache>,
    answers: OnceLock<AnswerCache>,
    spans: OnceLock<Cache<u64, Arc<Span>>>,
}

/// Where a position's value is to be found.
pub(super) enum Source<'a> {
    /// No table is needed, or there is none.
    Known(Option<Value>),
    /// In the positions that its moves lead to.
    Derived(&'a Open, Detail),
    /// In a table, which holds this much detail.
    Stored(&'a Open, &'a Table, Detail),
}

impl Tables {
    /// The game's tables in a folder, which need not exist, and those embedded in the library.
    pub fn open(game: &Game, folder: impl AsRef<Path>) -> Result<Self> {
        Ok(Self::new(game, Some(Folder::new(folder.as_ref(), game)?)))
    }

    /// Only the tables embedded in the library.
    pub fn embedded(game: &Game) -> Self {
        Self::new(game, None)
    }

    fn new(game: &Game, folder: Option<Folder>) -> Self {
        let index = Index::new(game);
        let shelf = Shelf::new(&index, folder);
        Self::with_empty_caches(index, shelf, DEFAULT_CACHE_BYTES)
    }

    fn with_empty_caches(index: Index, shelf: Shelf, cache_bytes: usize) -> Self {
        let (blocks, answers, spans) = Default::default();
        Self { index, shelf, cache_bytes, blocks, answers, spans }
    }

    /// Leaves out the embedded tables.
    #[must_use]
    pub fn without_embedded(self) -> Self {
        let mut shelf = Shelf::new(&self.index, self.shelf.folder);
        shelf.embedded = false;
        Self::with_empty_caches(self.index, shelf, self.cache_bytes)
    }

    /// Bounds the caches: half for outcomes and half for distances.
    /// The default is 128 MiB.
    #[must_use]
    pub fn with_cache_bytes(self, bytes: usize) -> Self {
        Self::with_empty_caches(self.index, self.shelf, bytes)
    }

    /// Looks again for tables that were missing, as they may have been built since.
    pub fn refresh(&self) {
        self.shelf.refresh();
    }

    /// The game.
    pub fn game(&self) -> &Game {
        self.index.game()
    }

    /// The numbering of the positions.
    pub fn index(&self) -> &Index {
        &self.index
    }

    /// The folder of this rule set's files, unless only embedded tables are open.
    pub fn folder(&self) -> Option<&Path> {
        self.shelf.folder.as_ref().map(Folder::path)
    }

    /// What is known of a subspace, or `None` if it has no table.
    pub fn detail(&self, subspace: Subspace) -> Result<Option<Detail>> {
        Ok(self.table(subspace)?.map(Table::detail))
    }

    pub(super) fn table(&self, subspace: Subspace) -> Result<Option<&Table>> {
        let open = self.shelf.get(&self.index, subspace)?;
        open.map(|open| self.shelf.detailed(&self.index, open, Detail::Distances)).transpose()
    }

    /// The outcome for the side to move.
    pub fn outcome(&self, position: &Position) -> Result<Option<Outcome>> {
        Ok(self.probe(position, Detail::Outcomes)?.map(Value::outcome))
    }

    /// The outcome with its distance, where distances are built.
    pub fn value(&self, position: &Position) -> Result<Option<Value>> {
        self.probe(position, Detail::Distances)
    }

    #[inline(always)]
    fn probe(&self, position: &Position, most: Detail) -> Result<Option<Value>> {
        let subspace = Subspace::of(position);
        match self.source(position, subspace, most)? {
            Source::Known(value) => Ok(value),
            Source::Derived(open, Detail::Outcomes) => {
                let Some(rank) = self.index.rank_in(subspace, position) else { return Ok(None) };
                let key = open.first_key * OUTCOME_BLOCK as u64 + rank;
                match self.answers.get().and_then(|answers| answers.get(key)) {
                    Some(outcome) => Ok(Some(outcome.into())),
                    None => self.derive_and_keep(position, key),
                }
            }
            Source::Derived(_, Detail::Distances) => self.derive_value(position),
            Source::Stored(open, table, detail) => {
                let Some(rank) = self.index.rank_in(subspace, position) else { return Ok(None) };
                Ok(Some(match detail {
                    Detail::Outcomes => self.stored_outcome(open, rank)?.into(),
                    Detail::Distances => self.stored_value(open, table, rank)?,
                }))
            }
        }
    }

    #[inline(always)]
    pub(super) fn source(
        &self,
        position: &Position,
        subspace: Subspace,
        most: Detail,
    ) -> Result<Source<'_>> {
        let game = self.game();
        let verdict = || game.verdict(position).map(Value::ended);
        if game.rules().too_few(subspace.mover_total().min(subspace.turned().mover_total())) {
            // If it is the other side that has too few men, any move ends the game.
            return Ok(Source::Known(verdict().or(Some(Value::win(1)))));
        }
        // An outcome probe is in a hurry, and a table knows the blocked positions as well.
        if most == Detail::Distances
            && let Some(value) = verdict()
        {
            return Ok(Source::Known(Some(value)));
        }
        let Some(open) = self.shelf.get(&self.index, subspace)? else {
            return Ok(Source::Known(verdict()));
        };
        let table = if most == Detail::Outcomes {
            &open.outcomes
        } else {
            self.shelf.detailed(&self.index, open, most)?
        };
        Ok(match table.detail() {
            detail if table.stored(detail) => Source::Stored(open, table, detail),
            // Its mover has a man to place, so only a full board ends the game.
            _ if subspace.on_board() >= game.board().size() => Source::Known(verdict()),
            detail => Source::Derived(open, detail),
        })
    }

    #[inline(always)]
    pub(super) fn cached_outcome(&self, open: &Open, rank: u64) -> Option<Outcome> {
        let (block, place) = (rank / OUTCOME_BLOCK as u64, (rank % OUTCOME_BLOCK as u64) as usize);
        Some(Span::outcome_in(self.blocks.get()?.byte(open.first_key + block, place / 4)?, place))
    }

    #[inline(always)]
    pub(super) fn stored_outcome(&self, open: &Open, rank: u64) -> Result<Outcome> {
        match self.cached_outcome(open, rank) {
            Some(outcome) => Ok(outcome),
            None => self.fetch_outcome(open, rank),
        }
    }

    #[inline(never)]
    fn derive_and_keep(&self, position: &Position, key: u64) -> Result<Option<Value>> {
        let found = self.derive_outcome(position)?;
        let answers = self.answers.get_or_init(|| AnswerCache::new(self.cache_bytes / 32));
        Ok(found.inspect(|value| answers.insert(key, value.outcome())))
    }

    #[inline(never)]
    fn fetch_outcome(&self, open: &Open, rank: u64) -> Result<Outcome> {
        let (block, place) = (rank / OUTCOME_BLOCK as u64, (rank % OUTCOME_BLOCK as u64) as usize);
        let mut bytes = [0; BLOCK_BYTES];
        open.outcomes.outcomes.read_outcomes(block as usize, &mut bytes)?;
        self.blocks
            .get_or_init(|| BlockCache::new(self.cache_bytes / 32 * 15))
            .insert(open.first_key + block, &bytes);
        Ok(Span::outcome_in(bytes[place / 4], place))
    }

    fn stored_value(&self, open: &Open, table: &Table, rank: u64) -> Result<Value> {
        if self.stored_outcome(open, rank)? == Outcome::Draw {
            return Ok(Value::DRAW);
        }
        let (number, place) = (rank / SPAN as u64, (rank % SPAN as u64) as usize);
        let cache = self
            .spans
            .get_or_init(|| Cache::new((self.cache_bytes / 2 / (SPAN + SPAN / 4)).max(1)));
        let span = cache.get_or_insert_with(&(open.first_key + number), || {
            let mut span = Span::default();
            span.read(table, number as usize, Detail::Distances).map(|()| Arc::new(span))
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
