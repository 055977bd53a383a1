//! From a request of the API to the library, and back.

use std::sync::Arc;
use std::time::{Duration, Instant};

use hyper::header::HeaderValue;
use hyper::{Method, Uri};
use percent_encoding::percent_decode_str;
use quick_cache::sync::Cache;

use super::builder::Builder;
use super::failure::{self, Answer, Failure, READING, Response, response};
use super::offers::Offers;
use super::pool::Pool;
use super::{guard, page};
use crate::Job;
use crate::api::{Query, Reply, Request, Service, Topic};
use crate::cli::common::{self, Common};

/// How many answers to probes are kept, each about a kilobyte, and the longest address among them.
const KEPT_ANSWERS: usize = 10_000;
const KEPT_ADDRESS: usize = 500;
/// How long a kept answer serves, as its table may be replaced by one with other values.
const ANSWER_LIFE: Duration = Duration::from_secs(1);

/// Each kind of work has a pool of its own, so that none waits for another.
pub struct Server {
    service: Service,
    pub builder: Builder,
    kept: Cache<Uri, (Reply, Instant)>,
    probes: Pool,
    studies: Pool,
    searches: Pool,
}

impl Server {
    pub fn open(common: &Common, threads: usize) -> anyhow::Result<Self> {
        let game = common.game()?;
        let folder = common.folder()?;
        let is_usual = common::data_tables().is_ok_and(|usual| usual == folder);
        // An answer's command must work from any folder.
        let root = std::path::absolute(&folder)?;
        let open = move |game: &_| {
            let tables = crate::open_tables(game, &root)?;
            Ok(if is_usual { tables.in_usual_folder() } else { tables })
        };
        let service = Service::new(&game, open);
        service.tables(None, &mut Query::default())?;
        Ok(Self {
            service,
            builder: Builder::new(folder)?,
            kept: Cache::new(KEPT_ANSWERS),
            // Probes may wait for the disk, so there are more of them than cores.
            probes: Pool::new("probes", 4 * threads),
            studies: Pool::new("reviews and drills", threads),
            // One core stays free for probes.
            searches: Pool::new("searches", (threads - 1).max(1)),
        })
    }

    fn pool(&self, topic: Topic) -> &Pool {
        match topic {
            Topic::Search => &self.searches,
            Topic::Review | Topic::Summary | Topic::Annotate => &self.studies,
            Topic::Find | Topic::Drills | Topic::Drill | Topic::Openings => &self.studies,
            _ => &self.probes,
        }
    }
}

/// Answers `/api`, `/api/VARIANT` and `/api/VARIANT/TOPIC`. Any other address is one of the page's.
pub async fn answer(server: Arc<Server>, http: failure::Request) -> Answer<Response> {
    let uri = http.uri().clone();
    let is_read = matches!(*http.method(), Method::GET | Method::HEAD);
    if is_read
        && let Some((reply, made)) = server.kept.get(&uri)
        && made.elapsed() < ANSWER_LIFE
    {
        return Ok(respond(reply));
    }
    let decoded = |word: &str| percent_decode_str(word).decode_utf8_lossy().into_owned();
    let (variant, name) = match Vec::from_iter(uri.path().split('/').skip(1))[..] {
        ["api"] => {
            Failure::unless_allowed(http.method(), READING)?;
            return Ok(respond(Reply::json(&server.service.variants())?.warning_of(&query(&uri))));
        }
        [.., ""] | [_, "", _] => return page::file(http.method(), uri.path()),
        ["api", variant] => (Some(decoded(variant)), "probe".to_owned()),
        ["api", variant, topic] => (Some(decoded(variant)), decoded(topic)),
        _ => return page::file(http.method(), uri.path()),
    };
    let Some(topic) = Topic::named(&name) else {
        return Ok(respond(beyond_the_service(server, variant, name, http).await?));
    };
    let allowed = match (topic.allows(false), topic.allows(true)) {
        (true, true) => "GET, HEAD, POST",
        (true, false) => READING,
        (false, _) => "POST",
    };
    Failure::unless_allowed(http.method(), allowed)?;
    let mut request = Request::new(topic, query(&uri));
    request.variant = variant;
    if !is_read {
        request.body = Some(guard::text(http).await?);
    }
    let _stop_on_drop = StopOnDrop(request.job.clone());
    let shared = server.clone();
    let reply = server.pool(topic).run(move || shared.service.answer(request)).await?;
    if reply.is_complete && uri.query().unwrap_or_default().len() <= KEPT_ADDRESS {
        server.kept.insert(uri, (reply.clone(), Instant::now()));
    }
    Ok(respond(reply))
}

/// The requests that need the solver, or this machine's folder.
async fn beyond_the_service(
    server: Arc<Server>,
    variant: Option<String>,
    name: String,
    http: failure::Request,
) -> Answer<Reply> {
    let method = http.method().clone();
    let allowed = match &*name {
        "tables" => READING,
        "build" => "GET, HEAD, POST, DELETE",
        _ => return Err(Failure::nothing_here()),
    };
    Failure::unless_allowed(&method, allowed)?;
    if !method.is_safe() {
        server.builder.authorise(http.headers())?;
    }
    let mut query = query(http.uri());
    let pool = if name == "build" { &server.probes } else { &server.studies };
    let shared = server.clone();
    let work = move || {
        let tables = shared.service.tables(variant.as_deref(), &mut query)?;
        let builder = &shared.builder;
        match (&*name, method) {
            ("tables", _) => return Reply::json(&Offers::new(&tables, builder.folder())?),
            (_, Method::POST) => {
                builder.start(tables.game(), &query.text("part")?.unwrap_or_default())?
            }
            (_, Method::DELETE) => builder.cancel(),
            _ => {}
        }
        Reply::json(&builder.status(&tables))
    };
    pool.run(work).await
}

fn query(uri: &Uri) -> Query {
    form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes()).into_owned().collect()
}

fn respond(reply: Reply) -> Response {
    let mut response = response(reply.media_type, reply.text);
    if let Some(Ok(warning)) = reply.warning.map(HeaderValue::try_from) {
        response.headers_mut().insert("morris-warning", warning);
    }
    response
}

/// Stops the work when its request is dropped, as it is when the client goes away.
struct StopOnDrop(Job);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.stop();
    }
}
