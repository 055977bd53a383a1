//! The library's players, users' functions as players, and matches between them.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use morris_tb::api::Reply;
use morris_tb::engine::{self, Choice, Limits, Match, Perfect, Random, Scorer, Weights};
use morris_tb::game::History;
use morris_tb::internal::matchbox::Matchbox;
use morris_tb::internal::{Actions, PlayerSpec, Uci};
use morris_tb::{Error, Job, Result, Tables};
use pyo3::prelude::*;

use crate::play::{Play, legal};
use crate::session::Session;
use crate::work::{Caller, raise, run_job};

/// One of the library's players.
#[pyclass(frozen)]
pub struct Player {
    name: String,
    spec: PlayerSpec,
    tables: Arc<Tables>,
    seed: u64,
    /// For `perfect`, and for those that have no limit of their own.
    time: Option<Duration>,
    /// What it has found in earlier moves, and the job that stops it. An interrupted move ends both.
    kept: Mutex<Option<(Box<dyn engine::Player>, Job)>>,
}

impl Player {
    fn perfect(&self) -> Perfect {
        let limits = self.time.map_or_else(Limits::default, |time| Limits::default().time(time));
        Perfect::new(self.tables.clone(), self.seed).with_limits(limits)
    }

    fn make(&self) -> Result<Box<dyn engine::Player>> {
        let game = self.tables.game();
        let time = self.time.unwrap_or(Duration::from_millis(PlayerSpec::USUAL_MOVE_MS));
        let usual = Limits::default().time(time);
        Ok(match &self.spec {
            PlayerSpec::Random => Box::new(Random::new(self.seed)),
            PlayerSpec::Scorer => Box::new(Scorer::new(self.seed)),
            PlayerSpec::Perfect { traps } => Box::new(self.perfect().with_traps(*traps)),
            PlayerSpec::Engine(spec) if spec.weights.is_none() && spec.experience.is_none() => {
                let engine = spec.engine(game, Weights::default(), usual)?;
                Box::new(engine.with_tables(self.tables.clone()))
            }
            PlayerSpec::Matchbox(path) => {
                Box::new(Arc::new(Matchbox::load(game, path)?).player(self.seed))
            }
            PlayerSpec::Uci(command) => Box::new(Uci::new(command)?.with_limits(usual)),
            _ => {
                let only = "only the command line has networks, named weights and experience";
                return Err(Error::Input(format!("the player {:?}: {only}", self.name)));
            }
        })
    }

    /// What it is called in games from this position: `safe`, if `perfect` may fail to finish a win.
    fn title(&self, start: &History) -> Result<String> {
        let is_perfect = matches!(self.spec, PlayerSpec::Perfect { .. });
        if is_perfect && !self.perfect().always_converts(start)? {
            return Ok(PlayerSpec::retitled(&self.name, "safe"));
        }
        Ok(self.name.clone())
    }
}

#[pymethods]
impl Player {
    #[new]
    fn new(session: &Session, name: String, seed: u64, time_ms: Option<u64>) -> PyResult<Self> {
        let player = Self {
            spec: name.parse().map_err(raise)?,
            name,
            tables: session.tables().map_err(raise)?,
            seed,
            time: time_ms.map(Duration::from_millis),
            kept: Mutex::new(None),
        };
        // These may be refused, and are quick to make.
        if matches!(player.spec, PlayerSpec::Engine(_) | PlayerSpec::Network(_)) {
            player.make().map_err(raise)?;
        }
        Ok(player)
    }

    fn choose(&self, py: Python, play: Bound<Play>) -> PyResult<String> {
        let history = play.borrow().history.clone();
        let slot = || self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        let (kept, job) = slot().take().unzip();
        let job = job.unwrap_or_default();
        let work = |_| {
            if history.ending().is_some() {
                return Err(Error::Input("the game is over, so there is no move to choose".into()));
            }
            let mut player = match kept {
                Some(player) => player,
                None => {
                    let mut player = self.make()?;
                    player.set_job(job.clone());
                    player.start_game(self.seed)?;
                    player
                }
            };
            Ok((player.choose(&history)?, player))
        };
        let (choice, player) = run_job(py, &job, || Ok(()), work)?;
        *slot() = Some((player, job));
        let refusal = match choice {
            Choice::Move(mv) => return Ok(history.game().format_move(&history.position(), mv)),
            Choice::Forfeit(reason) => reason,
            _ => "it claims a draw".to_owned(),
        };
        Err(raise(Error::Input(format!("{} gives no move: {refusal}", self.name))))
    }
}

/// A user's function from a `Play` to a move.
struct Function {
    function: Arc<Py<PyAny>>,
    actions: Arc<Actions>,
    caller: Caller,
}

impl engine::Player for Function {
    fn choose(&mut self, history: &History) -> Result<Choice> {
        let function = self.function.clone();
        let actions = self.actions.clone();
        let position = history.position();
        let play = Play { history: history.clone(), actions: actions.clone() };
        let ask = move |py: Python| legal(&actions, &position, &function.bind(py).call1((play,))?);
        self.caller.call(ask).map(Choice::Move)
    }
}

/// One of the library's players, or a function with its name.
#[derive(FromPyObject)]
pub enum Entrant {
    Own(Py<Player>),
    Function(String, Py<PyAny>),
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Terms {
    games: u64,
    seed: u64,
    opening_plies: usize,
    adjudicate: usize,
}

/// The result as JSON, and the games' records. The session's tables judge the moves.
#[pyfunction]
pub fn run_match(
    py: Python,
    session: &Session,
    entrants: [Entrant; 2],
    start: Bound<Play>,
    terms: Terms,
) -> PyResult<(String, String)> {
    let start = History::new(&session.game, start.borrow().history.position());
    let job = Job::new();
    let work = |caller: Caller| {
        let enter = |entrant: Entrant| -> Result<(String, Box<dyn engine::Player>)> {
            Ok(match entrant {
                Entrant::Own(player) => (player.get().title(&start)?, player.get().make()?),
                Entrant::Function(name, function) => {
                    let function = Arc::new(function);
                    let actions = session.actions.clone();
                    (name, Box::new(Function { function, actions, caller: caller.clone() }))
                }
            })
        };
        let [first, second] = entrants;
        let (first_name, first) = enter(first)?;
        let (second_name, second) = enter(second)?;
        let names = [first_name.as_str(), second_name.as_str()];
        let contest = Match::new(&session.game)
            .games(terms.games)
            .seed(terms.seed)
            .start(start.position())
            .opening_plies(terms.opening_plies)
            .adjudicate(terms.adjudicate)
            .tables(session.tables()?)
            .names(names)
            .job(job.clone());
        let mut records = String::new();
        let keep = |played: &engine::Played| records += &format!("{}\n", played.record(names));
        let result = contest.run_in_turn(&mut [first, second], keep)?;
        Ok((Reply::json(&result)?.text, records))
    };
    run_job(py, &job, || Ok(()), work)
}
