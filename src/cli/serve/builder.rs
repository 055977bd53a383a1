//! Builds that the page starts, one at a time. They are all that the server ever writes.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::UNIX_EPOCH;

use hyper::{HeaderMap, StatusCode, header};
use serde::Serialize;

use super::failure::{Answer, Failure};
use super::offers;
use crate::cli::common::note;
use crate::solve::Build;
use crate::{Error, Game, Job, Result, Tables};

pub struct Builder {
    folder: PathBuf,
    /// Its hashes compare in constant time.
    key: blake3::Hash,
    progress: Arc<Mutex<BuildState>>,
}

/// Of the build that runs, or that ran last.
#[derive(Clone, Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct BuildState {
    running: bool,
    /// The title of its game.
    game: String,
    /// From 0 to 1.
    done: f64,
    /// Why it ended early.
    error: Option<String>,
    #[serde(skip)]
    job: Job,
    #[serde(skip)]
    built: Option<Game>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Status {
    #[serde(flatten)]
    progress: BuildState,
    /// Whether the build is of the game that was asked about.
    is_of_this_game: bool,
    /// It changes whenever a table of the game appears or goes, whoever builds it.
    stamp: String,
}

fn lock(progress: &Mutex<BuildState>) -> MutexGuard<'_, BuildState> {
    progress.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Builder {
    pub fn new(folder: PathBuf) -> anyhow::Result<Self> {
        let mut key = [0; blake3::OUT_LEN];
        getrandom::fill(&mut key).map_err(|error| anyhow::anyhow!("no random key: {error}"))?;
        Ok(Self { folder, key: key.into(), progress: Arc::default() })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn key(&self) -> String {
        self.key.to_string()
    }

    /// A request that starts or cancels a build must have the key, and come from no other site.
    pub fn authorise(&self, headers: &HeaderMap) -> Answer<()> {
        let text = |name: &str| headers.get(name).and_then(|value| value.to_str().ok());
        // A proxy may change the host, but a browser says itself where a request comes from.
        let is_ours = match (text("sec-fetch-site"), text(header::ORIGIN.as_str())) {
            (Some(site), _) => site == "same-origin",
            (None, Some(origin)) => origin.split("://").nth(1) == text(header::HOST.as_str()),
            (None, None) => true,
        };
        let has_key = text("morris-key").and_then(|key| key.parse().ok()) == Some(self.key);
        let refusal = if !is_ours {
            "another site cannot build tables here"
        } else if !has_key {
            "a build needs the link with the key, which `morris serve` prints in its terminal"
        } else {
            return Ok(());
        };
        Err(Failure::new(StatusCode::FORBIDDEN, refusal))
    }

    pub fn start(&self, game: &Game, part: &str) -> Result<()> {
        let builds = offers::builds(game, &self.folder, part)?;
        for build in &builds {
            build.check()?;
        }
        let mut progress = lock(&self.progress);
        if progress.running {
            return Err(Error::Input(format!("a build of {} is running", progress.game)));
        }
        // The state holds the job, so the job must not keep the state alive.
        let followed = Arc::downgrade(&self.progress);
        let job = Job::with_progress(move |now| {
            if let Some(state) = followed.upgrade() {
                lock(&state).done = now.done as f64 / now.total.max(1) as f64;
            }
        });
        let shared = self.progress.clone();
        let running = job.clone();
        let started = std::thread::Builder::new().spawn(move || run(&builds, &running, &shared));
        started.map_err(|cause| Error::Io { path: self.folder.clone(), cause })?;
        *progress = BuildState {
            running: true,
            game: game.title(),
            job,
            built: Some(game.clone()),
            ..BuildState::default()
        };
        Ok(())
    }

    pub fn cancel(&self) {
        lock(&self.progress).job.stop();
    }

    pub fn status(&self, tables: &Tables) -> Status {
        let folder = tables.folder().unwrap_or(&self.folder);
        let inner = fs::read_dir(folder).into_iter().flatten().flatten();
        let inner = inner.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
        let folders = inner.map(|entry| entry.path()).chain([folder.to_owned()]);
        let changed = folders.filter_map(|path| path.metadata().ok()?.modified().ok()).max();
        let since =
            changed.and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default();
        let progress = lock(&self.progress).clone();
        let is_of_this_game = progress.built.as_ref().is_some_and(|built| {
            built.name() == tables.game().name() && built.rules() == tables.game().rules()
        });
        Status { progress, is_of_this_game, stamp: since.as_nanos().to_string() }
    }
}

fn run(builds: &[Build], job: &Job, progress: &Mutex<BuildState>) {
    for build in builds {
        note(format_args!("The page builds tables in {}.", build.folder().display()));
    }
    let ended = Build::run_all(builds, job);
    let mut progress = lock(progress);
    progress.running = false;
    if ended.is_ok() {
        progress.done = 1.0;
    }
    progress.error = ended.err().map(|error| match error {
        Error::Stopped => "the build was cancelled; what it had finished is kept".to_owned(),
        error => error.to_string(),
    });
}
