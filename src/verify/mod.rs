//! Checks that need no trust in the solver. `docs/internals/verification.md` says what each establishes.
//!
//! The rules are stated here a second time on purpose: no check of a table calls the solver,
//! or lists moves with the game's own generator. Only the probes that it checks do that, for
//! derived values.

mod absent;
mod entries;
mod folder;
mod headers;

mod pack;
mod proof;
mod quick;
mod referee;
mod repair;
mod reports;
mod sample;

use std::collections::BTreeSet;
use std::path::Path;

use morris_tb_core::internal::graph;
use morris_tb_core::internal::table::{Detail, TableKind, with_limits};

use crate::game::{Game, Position, Subspace, Value};
use crate::index::Index;
use crate::solve::Scope;
use crate::store::{FileKind, Folder};
use crate::{Error, Result};
use referee::Referee;

pub use folder::{Depth, FolderOptions, FolderVerifier};

pub use pack::PackVerifier;
pub use proof::prove;
pub use repair::Repair;

pub use reports::{
    Audited, Checks, DamagedFile, Finding, PackReport, Proved, Sampled, Verified, WrongValue,
};

pub use crate::store::Manifest;

/// Checks one rule set's tables, on the threads of rayon's global pool.
///
/// ```
/// use morris_tb::{Game, Job, Value, probe::Detail, solve::{Build, Plan, Scope}, verify::Verifier};
///
/// let game = Game::named("three")?;
/// let folder = tempfile::tempdir().unwrap();
/// Build::new(Plan::new(&game, Scope::default(), Detail::Distances)?, folder.path())?.run(&Job::new())?;
/// let report = Verifier::new(&game, folder.path())?.run(&Job::new())?;
/// assert!(report.passed());
/// assert_eq!(report.start.0, Some(Value::win(9)));
/// # Ok::<(), morris_tb::Error>(())
/// ```
#[derive(Debug)]
pub struct Verifier {
    index: Index,
    referee: Referee,
    folder: Folder,
    /// Those to check: at first, all that have a file.
    subspaces: Vec<Subspace>,
    /// The subspaces that were asked for, unless the whole folder was.
    chosen: Option<Vec<Subspace>>,
    /// Files that must be there, beside those that the folder's own manifest lists.
    expected: Option<Manifest>,
    memory: Option<u64>,
    resume: bool,
}

/// A position whose value does not follow from its moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Mismatch {
    position: Position,
    /// What its table says.
    stored: Value,
    /// What the tables say of its best move.
    implied: Value,
}

impl Verifier {
    /// Finds the game's tables in the folder of tables `root`. It is an error if there are none.
    pub fn new(game: &Game, root: impl AsRef<Path>) -> Result<Self> {
        Self::of(Index::new(game), root.as_ref())?.unless_empty()
    }

    /// The same for the limit tables of the game's move limits, which it must have.
    pub fn limited(game: &Game, root: impl AsRef<Path>) -> Result<Self> {
        Self::of(Index::of_limit_tables(game)?, root.as_ref())?.unless_empty()
    }

    /// A verifier for the game's tables if there are any, and then one for each move limit that has
    /// tables there. It is an error if there are none. A pack takes a [`PackVerifier`].
    pub(crate) fn all(game: &Game, root: impl AsRef<Path>) -> Result<Vec<Self>> {
        let all = Self::present(game, root.as_ref())?;
        if all.is_empty() { Ok(vec![Self::new(game, root)?]) } else { Ok(all) }
    }

    /// The same, but there may be none.
    pub(crate) fn present(game: &Game, root: &Path) -> Result<Vec<Self>> {
        let ordinary = Self::of(Index::new(game), root)?;
        let catalogue = ordinary.folder.catalogue()?;
        let mut all = Vec::new();
        if !ordinary.subspaces.is_empty() || catalogue.has(FileKind::Manifest) {
            all.push(ordinary);
        }
        for (&limits, inner) in catalogue.limits() {
            let limited = Self::of(Index::of_limit_tables(&with_limits(game, limits)?)?, root)?;
            if !limited.subspaces.is_empty() || inner.has(FileKind::Manifest) {
                all.push(limited);
            }
        }
        Ok(all)
    }

    fn of(index: Index, root: &Path) -> Result<Self> {
        let folder = Folder::new(root, &index)?;
        let catalogue = folder.catalogue()?;
        let with_a_file =
            &catalogue.tables(Detail::Outcomes) | &catalogue.tables(Detail::Distances);
        let mut subspaces = Vec::from_iter(with_a_file);
        subspaces.sort_by_key(|subspace| (subspace.in_hand(), subspace.total()));
        let referee = Referee::new(index.game(), index.kind().has_waits());
        Ok(Self {
            index,
            referee,
            folder,
            subspaces,
            chosen: None,
            expected: None,
            memory: None,
            resume: true,
        })
    }

    fn unless_empty(self) -> Result<Self> {
        if !self.subspaces.is_empty() {
            return Ok(self);
        }
        Err(match self.kind() {
            TableKind::Ordinary => absent::no_tables(&self.folder.catalogue()?),
            TableKind::Limit(_) => {
                Error::Missing(format!("{} has no limit tables", self.folder().display()))
            }
        })
    }

    pub(crate) fn kind(&self) -> TableKind {
        self.index.kind()
    }

    pub(crate) fn game(&self) -> &Game {
        self.index.game()
    }

    /// The name of its folder, such as `limit-100`, if it checks limit tables.
    pub fn limit(&self) -> Option<String> {
        self.kind().subfolder()
    }

    /// Checks only these tables. Those that their moves lead to are taken on trust.
    pub fn only(self, subspaces: &[Subspace]) -> Result<Self> {
        if let Some(absent) = subspaces.iter().find(|wanted| !self.subspaces.contains(wanted)) {
            let path = self.folder.path().display();
            return Err(Error::Missing(format!("{path} has no table for {absent}")));
        }
        Ok(self.narrowed(subspaces.to_vec()))
    }

    /// Checks only what the folder has of the work units of `scope`.
    pub(crate) fn within(self, scope: Scope) -> Self {
        if scope == Scope::default() {
            return self;
        }
        let in_scope = Subspace::all(self.game()).into_iter().filter(|&s| scope.contains(s));
        let chosen = in_scope.flat_map(|subspace| graph::members(self.game(), subspace)).collect();
        self.narrowed(chosen)
    }

    fn narrowed(mut self, chosen: Vec<Subspace>) -> Self {
        self.subspaces.retain(|subspace| chosen.contains(subspace));
        Self { chosen: Some(chosen), ..self }
    }

    /// Treats a manifest as it does the folder's own: each file that it lists must be there.
    pub fn expecting(self, manifest: Manifest) -> Result<Self> {
        manifest.check_rules(&self.index)?;
        Ok(Self { expected: Some(manifest), ..self })
    }

    /// The manifests whose files must all be there.
    fn manifests(&self) -> Result<Vec<Manifest>> {
        let own = Manifest::in_folder(&self.folder, &self.index)?;
        Ok(own.into_iter().chain(self.expected.clone()).collect())
    }

    /// A guide keeps its distances where the tables that its moves lead to have lost theirs. The check
    /// of the pack covers it.
    fn excuse_guides(&self, unchecked: &mut Vec<Subspace>) -> Result<()> {
        let guides = self.folder.catalogue()?.guides().unwrap_or_default();
        if self.chosen.is_none() {
            unchecked.retain(|subspace| !guides.contains(subspace));
        }
        Ok(())
    }

    /// The files of these manifests that are not there.
    fn lost(&self, manifests: &[Manifest]) -> Vec<String> {
        let mut files = BTreeSet::from_iter(manifests.iter().flat_map(Manifest::listed));
        if let Some(chosen) = &self.chosen {
            files.retain(|(subspace, _)| chosen.contains(subspace));
        }
        let paths =
            files.into_iter().map(|(subspace, detail)| self.folder.path_of(subspace, detail));
        paths.filter(|path| !path.exists()).map(|path| path.display().to_string()).collect()
    }

    /// Bounds the memory for values, which by default is up to half of what is available. With less,
    /// more tables are read twice.
    #[must_use]
    pub fn with_memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Whether to skip the tables that this user's unfinished run has passed, as it does by default.
    #[must_use]
    pub fn with_resume(self, resume: bool) -> Self {
        Self { resume, ..self }
    }

    /// The folder of this rule set's files.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// The entries of all the tables to check.
    pub fn entries(&self) -> u64 {
        self.subspaces.iter().map(|&subspace| self.index.len(subspace)).sum()
    }
}
