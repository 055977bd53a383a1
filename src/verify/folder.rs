//! Which checks a folder gets, and in what order.

use std::path::{Path, PathBuf};

use super::{Checks, Finding, Manifest, PackReport, PackVerifier, Verified, Verifier};
use crate::{Error, Game, Job, Result, Subspace};

/// How much of a table or a pack a check reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// The checksums, and no values.
    Checksums,
    /// So many random entries.
    Sample(u64),
    /// Every entry.
    EveryEntry,
}

/// What a [`FolderVerifier`] checks. The default is all that the folder has of a game.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct FolderOptions {
    /// Only the tables of these subspaces, unless it is empty.
    pub only: Vec<Subspace>,
    /// Only the limit tables of the game's move limits.
    pub limited: bool,
    /// Also the tables that an unfinished run has passed.
    pub restart: bool,
    /// The most memory for values.
    pub memory: Option<u64>,
    /// Ordinary tables that must be there.
    pub manifest: Option<Manifest>,
    /// The full tables to compare a pack with, if they are not beside it. There must be a pack then.
    pub against: Option<PathBuf>,
    /// The seed of random samples.
    pub seed: u64,
}

/// Checks a game's ordinary tables, then those of each move limit, and then its pack.
///
/// ```
/// use morris_tb::solve::{Build, Plan, Scope};
/// use morris_tb::verify::{FolderOptions, FolderVerifier};
/// use morris_tb::{Game, Job, probe::Detail};
///
/// let game = Game::named("three")?;
/// let folder = tempfile::tempdir().unwrap();
/// Build::new(Plan::new(&game, Scope::default(), Detail::Distances)?, &folder)?.run(&Job::new())?;
/// let verifier = FolderVerifier::new(&game, &folder, FolderOptions::default())?;
/// assert!(verifier.run(&Job::new())?.passed);
/// # Ok::<(), morris_tb::Error>(())
/// ```
#[derive(Debug)]
pub struct FolderVerifier {
    root: PathBuf,
    options: FolderOptions,
    /// The ordinary tables come first. There are none at all only beside a pack.
    verifiers: Vec<Verifier>,
    pack: Option<PackVerifier>,
}

impl FolderVerifier {
    /// Finds what there is to check in the folder of tables `root`. It is an error if that is nothing.
    pub fn new(game: &Game, root: impl AsRef<Path>, options: FolderOptions) -> Result<Self> {
        let root = root.as_ref();
        let is_whole_folder = !options.limited && options.only.is_empty();
        let pack = if is_whole_folder { PackVerifier::new(game, root)? } else { None };
        if pack.is_none() && options.against.is_some() {
            return Err(no_pack(root));
        }
        if options.manifest.is_some() {
            // A manifest is about the ordinary tables, so there must be some.
            Verifier::new(game, root)?;
        }
        let found = if options.limited {
            vec![Verifier::limited(game, root)?]
        } else if pack.is_some() {
            Verifier::present(game, root)?
        } else {
            Verifier::all(game, root)?
        };
        let mut verifiers = Vec::new();
        for verifier in found {
            match options.apply_to(verifier) {
                Ok(verifier) => verifiers.push(verifier),
                // Limit tables may cover less of the game than the others.
                Err(Error::Missing(_)) if !verifiers.is_empty() => {}
                Err(error) => return Err(error),
            }
        }
        Ok(Self { root: root.to_owned(), options, verifiers, pack })
    }

    /// Whether there are tables, and not only a pack.
    pub fn has_tables(&self) -> bool {
        !self.verifiers.is_empty()
    }

    /// Checks every entry of all tables and of any pack, until one of them fails. A folder without
    /// tables takes [`FolderVerifier::run_on_pack`]. Its progress is in the entries of the tables.
    pub fn run(&self, job: &Job) -> Result<Checks<Verified>> {
        job.begin(self.verifiers.iter().map(Verifier::entries).sum(), "entries");
        self.in_turn(|verifier| verifier.check_entries(job), |pack| self.compare(pack, &job.part()))
    }

    /// Checks every entry of the pack, and no tables.
    pub fn run_on_pack(&self, job: &Job) -> Result<Checks<PackReport>> {
        let pack = self.pack().ok_or_else(|| no_pack(&self.root))?;
        Ok(Checks::new(self.compare(pack, job)?))
    }

    pub(crate) fn pack(&self) -> Option<&PackVerifier> {
        self.pack.as_ref()
    }

    fn compare(&self, pack: &PackVerifier, job: &Job) -> Result<PackReport> {
        let full = self.options.against.as_ref().unwrap_or(&self.root);
        pack.compare(full, Depth::EveryEntry, self.options.seed, job)
    }

    /// Makes one kind of check of each set of tables, and then one of the pack, until one fails.
    pub(crate) fn in_turn<T: Finding, E: From<Error>>(
        &self,
        mut check_tables: impl FnMut(&Verifier) -> Result<T, E>,
        check_pack: impl FnOnce(&PackVerifier) -> Result<PackReport, E>,
    ) -> Result<Checks<T>, E> {
        let Some((first, limited)) = self.verifiers.split_first() else {
            let lack = format!("{} has a pack, but no tables", self.root.display());
            return Err(Error::Missing(lack).into());
        };
        let mut checks = Checks::new(check_tables(first)?);
        for verifier in limited {
            if checks.passed
                && let Some(limit) = verifier.limit()
            {
                checks.add_limited(limit, check_tables(verifier)?);
            }
        }
        if checks.passed
            && let Some(pack) = &self.pack
        {
            checks.add_pack(check_pack(pack)?);
        }
        Ok(checks)
    }
}

impl FolderOptions {
    fn apply_to(&self, verifier: Verifier) -> Result<Verifier> {
        let mut verifier = verifier.with_resume(!self.restart);
        if let Some(bytes) = self.memory {
            verifier = verifier.with_memory(bytes);
        }
        if let Some(manifest) = &self.manifest
            && verifier.limit().is_none()
        {
            verifier = verifier.expecting(manifest.clone())?;
        }
        if self.only.is_empty() { Ok(verifier) } else { verifier.only(&self.only) }
    }
}

fn no_pack(root: &Path) -> Error {
    Error::input(format!("{} has no pack of these rules", root.display()))
}
