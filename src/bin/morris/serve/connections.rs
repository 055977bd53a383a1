//! Accepting connections, and closing those whose clients keep the server waiting.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use axum::Router;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{Instant, sleep};

/// How long a client has to take an answer and send the head of its next request.
const CLIENT_TIME: Duration = Duration::from_secs(5);

pub async fn accept(mut listener: TcpListener, routes: Router) -> ! {
    loop {
        // This tries again after a failure, such as a lack of file descriptors.
        let (stream, _) = Listener::accept(&mut listener).await;
        tokio::spawn(converse(stream, routes.clone()));
    }
}

async fn converse(stream: TcpStream, routes: Router) {
    let routes = TowerToHyperService::new(routes);
    let clock = ClientClock(Mutex::new(Some(Instant::now())));
    let service = service_fn(|request| async {
        clock.set(None);
        let response = routes.call(request).await;
        clock.set(Some(Instant::now()));
        response
    });
    tokio::select! {
        _ = http1::Builder::new().serve_connection(TokioIo::new(stream), service) => {}
        () = clock.runs_out() => {}
    }
}

/// Since when it has been the client's turn; `None` while a request is being answered.
struct ClientClock(Mutex<Option<Instant>>);

impl ClientClock {
    fn set(&self, since: Option<Instant>) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = since;
    }

    fn used(&self) -> Duration {
        let since = *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        since.map_or(Duration::ZERO, |since| since.elapsed())
    }

    async fn runs_out(&self) {
        while let Some(left) = CLIENT_TIME.checked_sub(self.used()) {
            sleep(left).await;
        }
    }
}
