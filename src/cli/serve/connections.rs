//! Accepting connections, and closing those whose clients keep the server waiting.

use std::convert::Infallible;
use std::pin::pin;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{Instant, sleep, timeout};

use super::guard::{Guard, guard};
use super::requests::{Server, answer};

/// How long a client has to take an answer and send the head of its next request.
const CLIENT_TIME: Duration = Duration::from_secs(5);
/// The wait after a failure to accept, such as a lack of file descriptors.
const PAUSE: Duration = Duration::from_millis(100);

pub async fn accept(listener: TcpListener, server: Arc<Server>, rules: Arc<Guard>) -> ! {
    loop {
        match listener.accept().await {
            Ok((stream, _)) => drop(tokio::spawn(converse(stream, server.clone(), rules.clone()))),
            Err(_) => sleep(PAUSE).await,
        }
    }
}

async fn converse(stream: TcpStream, server: Arc<Server>, rules: Arc<Guard>) {
    let clock = ClientClock(Mutex::new(Some(Instant::now())));
    let service = service_fn(|request| async {
        clock.set(None);
        let response = guard(&rules, request, |request| answer(server.clone(), request)).await;
        clock.set(Some(Instant::now()));
        Ok::<_, Infallible>(response)
    });
    let mut connection =
        pin!(http1::Builder::new().serve_connection(TokioIo::new(stream), service));
    while let Some(left) = CLIENT_TIME.checked_sub(clock.used()) {
        if timeout(left, &mut connection).await.is_ok() {
            break;
        }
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
}
