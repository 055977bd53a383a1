//! Checks that need no trust in the solver. `docs/verification.md` says what each establishes.
//!
//! The rules are stated here a second time on purpose: nothing in this module calls the solver,
//! or lists moves with the game's own generator. Only the probes that it checks do that, for
//! derived values.

mod absent;
mod catalogue;
mod entries;
mod manifest;
mod pack;
mod proof;
mod quick;
mod referee;
mod sample;

use std::path::Path;

pub use entries::Report;
pub use manifest::Manifest;
pub use pack::{PackReport, PackVerifier};
pub use proof::{Proof, prove, prove_observed};
pub use quick::Audit;
pub use sample::Sample;

use crate::game::{Game, Position, Value};
use crate::index::{Index, Subspace};
use crate::table::{Folder, limit_name};
use crate::{Error, Result};
use referee::Referee;

/// Checks one rule set's tables, on the threads of rayon's global pool.
///
/// ```
/// use morris_tb::{Game, Value, probe::Detail, solve::{Build, Plan, Scope}, verify::Verifier};
///
/// let (game, folder) = (Game::named("three")?, tempfile::tempdir().unwrap());
/// Build::new(Plan::new(&game, Scope::default(), Detail::Distances)?, folder.path())?.run()?;
/// let report = Verifier::new(&game, folder.path())?.run()?;
/// assert!(report.passed());
/// assert_eq!(report.start, Some(Value::win(9)));
/// # Ok::<(), morris_tb::Error>(())
/// ```
#[derive(Debug)]
pub struct Verifier {
    index: Index,
    referee: Referee,
    folder: Folder,
    /// Those to check: at first, all that have a file.
    subspaces: Vec<Subspace>,
    memory: Option<u64>,
    resume: bool,
}

/// What a running check tells its caller, from any thread.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event {
    /// Work on a table begins.
    Started(Subspace),
    /// So many more entries have been dealt with.
    Advanced(u64),
}

/// A position whose value does not follow from its moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Wrong {
    /// The position.
    pub position: Position,
    /// What its table says.
    pub stored: Value,
    /// What the tables say of its best move.
    pub implied: Value,
}

impl Verifier {
    /// Finds the game's tables in the folder of tables `root`. It is an error if there are none.
    pub fn new(game: &Game, root: impl AsRef<Path>) -> Result<Self> {
        Self::of(Index::new(game), root.as_ref())
    }

    /// The same for the limit tables of the game's move limits, which it must have.
    pub fn limited(game: &Game, root: impl AsRef<Path>) -> Result<Self> {
        Self::of(Index::of_limit_tables(game)?, root.as_ref())
    }

    /// A verifier for the game's tables, and then one for each move limit that has tables there.
    pub fn all(game: &Game, root: impl AsRef<Path>) -> Result<Vec<Self>> {
        let root = root.as_ref();
        let mut all = vec![Self::new(game, root)?];
        for limited in all[0].folder.limits(game) {
            match Self::limited(&limited, root) {
                Err(Error::Missing(_)) => {}
                verifier => all.push(verifier?),
            }
        }
        Ok(all)
    }

    fn of(index: Index, root: &Path) -> Result<Self> {
        let folder = Folder::new(root, &index)?;
        let subspaces = folder.subspaces()?;
        if subspaces.is_empty() {
            return Err(match index.limits() {
                None => absent::no_tables(folder.path()),
                Some(_) => {
                    Error::Missing(format!("{} has no limit tables", folder.path().display()))
                }
            });
        }
        let referee = Referee::new(index.game(), index.limits().is_some());
        Ok(Self { index, referee, folder, subspaces, memory: None, resume: true })
    }

    /// The name of its folder, such as `limit-100`, if it checks limit tables.
    pub fn limit(&self) -> Option<String> {
        self.index.limits().map(limit_name)
    }

    /// Checks only these tables. Those that their moves lead to are taken on trust.
    pub fn only(mut self, subspaces: &[Subspace]) -> Result<Self> {
        if let Some(absent) = subspaces.iter().find(|wanted| !self.subspaces.contains(wanted)) {
            let path = self.folder.path().display();
            return Err(Error::Missing(format!("{path} has no table for {absent}")));
        }
        self.subspaces.retain(|subspace| subspaces.contains(subspace));
        Ok(self)
    }

    /// Bounds the memory for values. With less, more tables are read twice.
    #[must_use]
    pub fn with_memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Whether to skip the tables that an unfinished run has passed, as it does by default.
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
