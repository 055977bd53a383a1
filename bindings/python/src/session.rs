//! A game with its tables, and the calls that need nothing else.

use std::path::PathBuf;
use std::sync::Arc;

use morris_tb::api::{self, Query, Reply, Request, Service, Topic};
use morris_tb::game::Symmetry;
use morris_tb::internal::Actions;
use morris_tb::probe::Detail;
use morris_tb::solve::{Build, Plan, Scope};
use morris_tb::verify::{FolderOptions, FolderVerifier};
use morris_tb::{Error, Game, Result, Tables};
use pyo3::prelude::*;

use crate::rows::{Arrays, Rows, joined};
use crate::work::{Progress, raise, run, run_with_progress};
use crate::{Pairs, batches};

/// A game with a folder of tables, or with only the embedded ones.
#[pyclass(frozen)]
pub struct Session {
    service: Service,
    pub game: Game,
    pub actions: Arc<Actions>,
    folder: Option<PathBuf>,
}

impl Session {
    pub fn tables(&self) -> Result<Arc<Tables>> {
        self.service.tables(None, &mut Query::default())
    }

    fn folder(&self) -> Result<&PathBuf> {
        self.folder.as_ref().ok_or_else(|| Error::Input("that needs a folder of tables".into()))
    }
}

#[pymethods]
impl Session {
    #[new]
    fn new(
        name: &str,
        toml: Option<&str>,
        rules: Vec<String>,
        folder: Option<PathBuf>,
    ) -> PyResult<Self> {
        let named = match toml {
            Some(text) => Game::from_toml(name, text),
            None => Game::named(name),
        };
        let mut game = named.map_err(raise)?;
        for rule in &rules {
            game = game.with_rule(rule).map_err(raise)?;
        }
        let service = match &folder {
            Some(folder) => api::service(&game, folder),
            None => Service::new(&game, |game| Ok(Tables::embedded(game))),
        };
        let actions = Arc::new(Actions::new(&game));
        let session = Self { service: service.unbounded(), game, actions, folder };
        session.tables().map_err(raise)?;
        Ok(session)
    }

    fn ask(&self, py: Python, topic: &str, query: Pairs, body: Option<String>) -> PyResult<String> {
        run(py, |job| {
            let query = Query::from_iter(query);
            let reply = match Topic::named(topic) {
                None => return Err(Error::Input(format!("there is no request {topic:?}"))),
                Some(topic) => {
                    let mut request = Request::new(topic, query);
                    request.body = body;
                    request.job = job.clone();
                    self.service.answer(request)?
                }
            };
            reply.warning.map_or(Ok(reply.text), |warning| Err(Error::Input(warning)))
        })
    }

    /// The whole moves that a request's parameters play.
    fn plies_in(&self, query: Pairs) -> PyResult<usize> {
        let transcript = Query::from_iter(query).transcript(&self.game).map_err(raise)?;
        Ok(transcript.history().moves().len())
    }

    fn values<'py>(&self, py: Python<'py>, rows: Rows, plies: bool) -> PyResult<Arrays<'py>> {
        joined(py, run(py, |job| batches::values(&*self.tables()?, &rows, plies, job))?)
    }

    fn limited<'py>(&self, py: Python<'py>, rows: Rows, clocks: &[u8]) -> PyResult<Arrays<'py>> {
        joined(py, run(py, |job| batches::limited(&*self.tables()?, &rows, clocks, job))?)
    }

    fn moves<'py>(&self, py: Python<'py>, rows: Rows, plies: bool) -> PyResult<Arrays<'py>> {
        joined(py, run(py, |job| batches::moves(&*self.tables()?, &rows, plies, job))?)
    }

    fn successors<'py>(&self, py: Python<'py>, rows: Rows) -> PyResult<Arrays<'py>> {
        joined(py, run(py, |job| batches::successors(&self.game, &rows, job))?)
    }

    fn legal<'py>(&self, py: Python<'py>, rows: Rows) -> PyResult<Arrays<'py>> {
        joined(py, run(py, |job| batches::legal(&self.game, &rows, job))?)
    }

    fn sample<'py>(
        &self,
        py: Python<'py>,
        count: usize,
        seed: u64,
        reachable: bool,
    ) -> PyResult<Arrays<'py>> {
        joined(py, run(py, |job| batches::sample(&*self.tables()?, count, seed, reachable, job))?)
    }

    fn self_play<'py>(
        &self,
        py: Python<'py>,
        count: usize,
        error_rate: f64,
        seed: u64,
    ) -> PyResult<Arrays<'py>> {
        joined(py, run(py, |job| batches::played(&*self.tables()?, count, error_rate, seed, job))?)
    }

    fn regret(&self, py: Python, rows: Rows, weights: &[u8]) -> PyResult<String> {
        run(py, |job| {
            Ok(Reply::json(&batches::regrets(&*self.tables()?, &rows, weights, job)?)?.text)
        })
    }

    fn rows<'py>(&self, py: Python<'py>, positions: Vec<String>) -> PyResult<Arrays<'py>> {
        joined(py, run(py, |job| batches::rows(&self.game, &positions, job))?)
    }

    fn texts(&self, py: Python, rows: Rows) -> PyResult<Vec<String>> {
        run(py, |job| batches::texts(&self.game, &rows, job))
    }

    fn symmetries(&self) -> Vec<Vec<usize>> {
        let board = self.game.board();
        let images = |symmetry: &Symmetry| {
            board.points().map(|point| symmetry.point(point).index()).collect()
        };
        board.symmetries().iter().map(images).collect()
    }

    fn action_images<'py>(
        &self,
        py: Python<'py>,
        actions: &[u8],
        symmetries: &[u8],
    ) -> PyResult<Arrays<'py>> {
        joined(py, run(py, |job| batches::action_images(&self.game, actions, symmetries, job))?)
    }

    fn action_count(&self) -> u64 {
        self.actions.count()
    }

    fn action(&self, text: &str) -> PyResult<u64> {
        self.actions.parse(text).map_err(raise)
    }

    fn action_text(&self, action: u64) -> PyResult<String> {
        self.actions.format(action).map_err(raise)
    }

    fn build(
        &self,
        py: Python,
        moving_only: bool,
        max_total: Option<usize>,
        distances: bool,
        limited: bool,
        progress: Progress,
    ) -> PyResult<String> {
        run_with_progress(py, progress, |job| {
            let mut scope = Scope::default();
            scope.moving_only = moving_only;
            scope.max_total = max_total;
            let detail = if distances { Detail::Distances } else { Detail::Outcomes };
            if limited && self.game.rules().move_limits().is_none() {
                return Err(Error::Input(
                    "limit tables need a move limit, such as no_progress=100".into(),
                ));
            }
            let mut builds = Vec::new();
            for plan in Plan::all(&self.game, scope, detail)? {
                builds.push(Build::new(plan, self.folder()?)?);
            }
            Ok(Reply::json(&Build::run_all(&builds, job)?)?.text)
        })
    }

    fn verify(&self, py: Python, against: Option<PathBuf>, progress: Progress) -> PyResult<String> {
        run_with_progress(py, progress, |job| {
            let is_about_pack = against.is_some();
            let mut options = FolderOptions::default();
            options.against = against;
            let verifier = match FolderVerifier::new(&self.game, self.folder()?, options) {
                Err(Error::Input(lack)) if is_about_pack => return Err(Error::Missing(lack)),
                verifier => verifier?,
            };
            let reply = if is_about_pack || !verifier.has_tables() {
                Reply::json(&verifier.run_on_pack(job)?)?
            } else {
                Reply::json(&verifier.run(job)?)?
            };
            Ok(reply.text)
        })
    }
}
