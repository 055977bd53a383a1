//! The native part of the Python package. It passes text and bytes; `python/morris_tb` gives them types.

mod arrays;
mod work;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use morris_tb::api::{self, Query, Reply, Request, Service, Topic};
use morris_tb::engine::{Limits, Perfect};
use morris_tb::probe::Detail;
use morris_tb::solve::{Build, Plan, Scope};
use morris_tb::verify::{FolderOptions, FolderVerifier};
use morris_tb::{Error, Game, Result, Tables};
use pyo3::prelude::*;

use work::{Progress, raise, run};

type Pairs = Vec<(String, String)>;

/// A game with a folder of tables, or with only the embedded ones.
#[pyclass(frozen)]
struct Session {
    service: Service,
    game: Game,
    folder: Option<PathBuf>,
}

impl Session {
    fn tables(&self) -> Result<Arc<Tables>> {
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
        let session = Self { service: service.unbounded(), game, folder };
        session.tables().map_err(raise)?;
        Ok(session)
    }

    fn ask(&self, py: Python, topic: &str, query: Pairs, body: Option<String>) -> PyResult<String> {
        run(py, None, |job| {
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

    fn values(&self, py: Python, boards: &[u8], hands: &[u8], plies: bool) -> PyResult<Vec<u8>> {
        run(py, None, |_| arrays::values(&*self.tables()?, boards, hands, plies))
    }

    fn limited(&self, py: Python, boards: &[u8], hands: &[u8], clocks: &[u8]) -> PyResult<Vec<u8>> {
        run(py, None, |_| arrays::limited(&*self.tables()?, boards, hands, clocks))
    }

    fn moves(&self, py: Python, boards: &[u8], hands: &[u8], plies: bool) -> PyResult<Vec<u8>> {
        run(py, None, |job| arrays::moves(&*self.tables()?, boards, hands, plies, job))
    }

    fn sample(&self, py: Python, count: usize, seed: u64, reachable: bool) -> PyResult<Vec<u8>> {
        run(py, None, |job| arrays::sample(&*self.tables()?, count, seed, reachable, job))
    }

    fn rows(&self, positions: Vec<String>) -> PyResult<Vec<u8>> {
        arrays::rows(&self.game, &positions).map_err(raise)
    }

    fn texts(&self, py: Python, boards: &[u8], hands: &[u8]) -> PyResult<Vec<String>> {
        let positions = run(py, None, |_| arrays::positions(&self.game, boards, hands))?;
        Ok(positions.iter().map(|position| self.game.format_position(position)).collect())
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
        run(py, progress, |job| {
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
        run(py, progress, |job| {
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

/// The perfect player, which keeps what it has found from move to move.
#[pyclass(frozen)]
struct Player {
    game: Game,
    perfect: Mutex<Option<Perfect>>,
}

#[pymethods]
impl Player {
    #[new]
    fn new(session: &Session, seed: u64, traps: bool) -> PyResult<Self> {
        let perfect = Perfect::new(session.tables().map_err(raise)?, seed).with_traps(traps);
        Ok(Self { game: session.game.clone(), perfect: Mutex::new(Some(perfect)) })
    }

    fn choose(&self, py: Python, query: Pairs) -> PyResult<String> {
        run(py, None, |job| {
            let history = Query::from_iter(query).transcript(&self.game)?.into_history()?;
            let busy = || Error::Input("this player is choosing another move".into());
            let slot = || self.perfect.lock().unwrap_or_else(PoisonError::into_inner);
            let perfect = slot().take().ok_or_else(busy)?;
            let mut perfect = perfect.with_limits(Limits::default().job(job.clone()));
            let chosen = perfect.best_move(&history);
            *slot() = Some(perfect);
            Ok(self.game.format_move(&history.position(), chosen?))
        })
    }
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::work::{CorruptTableError, MissingTableError};
    #[pymodule_export]
    use super::{Player, Session};
}
