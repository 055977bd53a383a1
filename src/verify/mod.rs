//! Checks that need no trust in the solver. `docs/verification.md` says what each establishes.
//!
//! The rules are stated here a second time on purpose: nothing in this module calls the solver,
//! or lists moves with the game's own generator. Only the probes that it checks do that, for
//! derived values.

mod absent;
mod catalogue;
mod entries;
mod manifest;
mod proof;
mod quick;
mod referee;
mod sample;

use std::path::Path;

pub use entries::Report;
pub use manifest::Manifest;
pub use proof::{Proof, prove, prove_observed};
pub use quick::Audit;
pub use sample::Sample;

use crate::game::{Game, Position, Value};
use crate::index::{Index, Subspace};
use crate::table::Folder;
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
        let folder = Folder::new(root.as_ref(), game)?;
        let files = [folder.list("wdl")?, folder.list("dtm")?].concat();
        let mut subspaces: Vec<_> = files.into_iter().map(|(subspace, _)| subspace).collect();
        subspaces.sort_by_key(|&subspace| (subspace.in_hand(), subspace.total(), subspace));
        subspaces.dedup();
        if subspaces.is_empty() {
            return Err(absent::no_tables(folder.path()));
        }
        let (index, referee) = (Index::new(game), Referee::new(game));
        Ok(Self { index, referee, folder, subspaces, memory: None, resume: true })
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
