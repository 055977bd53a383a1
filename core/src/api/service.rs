//! Taking a request to the code that answers it.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use super::served::Served;
use super::{Query, Reply, Request, Topic};
use crate::answers::Variants;
use crate::engine::{Limits, ProgressSolver};
use crate::notation::Transcript;
use crate::{Error, Game, Result, Tables};

/// The most plies in a game, and the most time for a search of a table or a report on many games.
const MOST_PLIES: usize = 2000;
const MOST_TIME: Duration = Duration::from_secs(5);

type BuildCommand = Box<dyn Fn(&Game) -> String + Send + Sync>;

/// Answers requests about its own game and the built-in ones, under any rules, from any thread.
pub struct Service {
    pub(super) served: Served,
    pub(super) build_command: Option<BuildCommand>,
    pub(super) solver: Option<Arc<dyn ProgressSolver>>,
    pub(super) is_bounded: bool,
    timer: Option<fn() -> Duration>,
}

/// A request that is being answered.
pub(super) struct Asked<'a> {
    pub service: &'a Service,
    pub tables: Arc<Tables>,
    pub request: Request,
}

impl Service {
    /// `open` gives the tables of a game when a request first needs them.
    pub fn new(own: &Game, open: impl Fn(&Game) -> Result<Tables> + Send + Sync + 'static) -> Self {
        let served = Served::new(own, Box::new(open));
        Self { served, build_command: None, solver: None, is_bounded: true, timer: None }
    }

    /// Lifts the limits of time and size, which protect a server from its clients.
    #[must_use]
    pub fn unbounded(self) -> Self {
        Self { is_bounded: false, ..self }
    }

    /// Measures time as [`Limits::timer`] does.
    #[must_use]
    pub fn with_timer(self, now: fn() -> Duration) -> Self {
        Self { timer: Some(now), ..self }
    }

    /// Gives its players a solver for long wins in tables without distances.
    #[must_use]
    pub fn with_solver(self, solver: Arc<dyn ProgressSolver>) -> Self {
        Self { solver: Some(solver), ..self }
    }

    /// Has answers name the command that builds a game's tables.
    #[must_use]
    pub fn with_build_command(
        self,
        command: impl Fn(&Game) -> String + Send + Sync + 'static,
    ) -> Self {
        Self { build_command: Some(Box::new(command)), ..self }
    }

    /// What it offers.
    pub fn variants(&self) -> Variants {
        Variants::new(self.served.names())
    }

    /// The tables of a variant, or of its own, under the query's `rule` parameters.
    pub fn tables(&self, variant: Option<&str>, query: &mut Query) -> Result<Arc<Tables>> {
        let served = &self.served;
        let game = variant.map_or_else(|| Ok(served.own.clone()), |name| served.named(name))?;
        served.tables(&query.all("rule").iter().try_fold(game, |game, rule| game.with_rule(rule))?)
    }

    /// A bad request is [`Error::Input`]. An unknown variant, or the lack of a table that a drill or
    /// the perfect player needs, is [`Error::Missing`].
    pub fn answer(&self, mut request: Request) -> Result<Reply> {
        let topic = request.topic;
        if !topic.allows(request.body.is_some()) {
            let lack = if request.body.is_some() { "takes no" } else { "needs a" };
            return Err(Error::input(format!("that request {lack} body")));
        }
        let tables = self.tables(request.variant.as_deref(), &mut request.query)?;
        let mut asked = Asked { service: self, tables, request };
        let reply = match topic {
            Topic::Probe => asked.probe(),
            Topic::Mainline => asked.mainline(),
            Topic::Analysis => asked.analysis(),
            Topic::Search => asked.search(),
            Topic::Svg => asked.svg(),
            Topic::Board => asked.board(),
            Topic::Record => asked.record(),
            Topic::Document => asked.document(),
            Topic::Review => asked.review(),
            Topic::Summary => asked.summary(),
            Topic::Annotate => asked.annotate(),
            Topic::Find => asked.find(),
            Topic::Drills => asked.drills(),
            Topic::Drill => asked.drill(),
        };
        Ok(reply?.warning_of(&asked.request.query))
    }
}

impl Asked<'_> {
    pub fn game(&self) -> &Game {
        self.tables.game()
    }

    pub fn query(&mut self) -> &mut Query {
        &mut self.request.query
    }

    pub fn transcript(&mut self) -> Result<Transcript> {
        let transcript = self.request.query.transcript(self.tables.game())?;
        self.check_length(transcript.history().moves().len())?;
        Ok(transcript)
    }

    pub fn check_length(&self, plies: usize) -> Result<()> {
        match self.service.is_bounded && plies > MOST_PLIES {
            true => Err(Error::input(format!("the API takes games of up to {MOST_PLIES} plies"))),
            false => Ok(()),
        }
    }

    /// These limits, with the request's stop flag and the service's timer.
    pub fn stoppable(&self, limits: Limits) -> Limits {
        self.service.timer.into_iter().fold(limits.stop(self.request.stop.clone()), Limits::timer)
    }

    /// The limits of work that has no end of its own.
    pub fn patience(&self) -> Limits {
        let time = self.service.is_bounded.then_some(MOST_TIME);
        self.stoppable(time.into_iter().fold(Limits::default(), Limits::time))
    }
}

impl fmt::Debug for Service {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Service").field("game", &self.served.own.name()).finish_non_exhaustive()
    }
}
