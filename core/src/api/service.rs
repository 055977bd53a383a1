//! Taking a request to the code that answers it.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use super::served::Served;
use super::{Query, Reply, Request, Topic};
use crate::answers::Variants;
use crate::engine::{Budget, Limits};
use crate::notation::Transcript;
use crate::probe::Resolver;
use crate::{Error, Game, Job, Result, Tables};

/// The most plies in a game.
const MOST_PLIES: usize = 2000;
/// The time for a search of a table or a report on many games.
pub(super) const STUDY_TIME: Duration = Duration::from_secs(5);
/// The time for any other request.
const REQUEST_TIME: Duration = Duration::from_secs(20);

/// Answers requests about its own game and the built-in ones, under any rules, from any thread.
pub struct Service {
    pub(super) served: Served,
    pub(super) is_bounded: bool,
    timer: Option<fn() -> Duration>,
}

/// A request that is being answered.
pub(super) struct Asked<'a> {
    pub service: &'a Service,
    pub tables: Arc<Tables>,
    pub request: Request,
    /// The request's job, with its deadline.
    pub job: Job,
}

impl Service {
    /// `open` gives the tables of a game when a request first needs them.
    pub fn new(own: &Game, open: impl Fn(&Game) -> Result<Tables> + Send + Sync + 'static) -> Self {
        let served = Served::new(own, Box::new(open));
        Self { served, is_bounded: true, timer: None }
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

    /// What it offers.
    pub fn variants(&self) -> Variants {
        Variants::new(self.served.names())
    }

    /// The tables of a variant, or of its own, under the query's `rule` parameters.
    pub fn tables(&self, variant: Option<&str>, query: &mut Query) -> Result<Arc<Tables>> {
        let served = &self.served;
        let mut game = match variant {
            Some(name) => served.named(name)?,
            None => served.own.clone(),
        };
        for rule in query.all("rule") {
            game = game.with_rule(&rule)?;
        }
        served.tables(&game)
    }

    /// A bad request is [`Error::Input`]. An unknown variant, or the lack of a table that a drill or
    /// the perfect player needs, is [`Error::Missing`]. A request whose time runs out, or whose job
    /// is stopped, ends with [`Error::Stopped`] unless it has a part of an answer to give.
    pub fn answer(&self, mut request: Request) -> Result<Reply> {
        let topic = request.topic;
        if !topic.allows(request.body.is_some()) {
            let lack = if request.body.is_some() { "takes no" } else { "needs a" };
            return Err(Error::input(format!("that request {lack} body")));
        }
        let tables = self.tables(request.variant.as_deref(), &mut request.query)?;
        let time = match topic {
            Topic::Find | Topic::Summary | Topic::Annotate => STUDY_TIME,
            _ => REQUEST_TIME,
        };
        let job = self.deadline(&request.job, time);
        let mut asked = Asked { service: self, tables, request, job };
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
            Topic::Openings => asked.openings(),
        };
        Ok(reply?.warning_of(&asked.request.query))
    }

    /// A part of a job that ends after `time`, if the service is bounded.
    fn deadline(&self, job: &Job, time: Duration) -> Job {
        if !self.is_bounded {
            return job.clone();
        }
        Budget::start(&self.timed(Limits::default().job(job.clone()).time(time))).job()
    }

    /// These limits, with its timer.
    pub(super) fn timed(&self, limits: Limits) -> Limits {
        match self.timer {
            Some(timer) => limits.timer(timer),
            None => limits,
        }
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
        self.check_count(plies, MOST_PLIES, "plies in a game")
    }

    /// Refuses more than `most` of `things`, if the service is bounded.
    pub fn check_count(&self, count: usize, most: usize, things: &str) -> Result<()> {
        if self.service.is_bounded && count > most {
            return Err(Error::input(format!("the API takes up to {most} {things}")));
        }
        Ok(())
    }

    pub fn resolver(&self) -> Resolver<'_> {
        Resolver::new(&self.tables).with_job(&self.job)
    }
}

impl fmt::Debug for Service {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Service").field("game", &self.served.own.name()).finish_non_exhaustive()
    }
}
