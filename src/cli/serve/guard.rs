//! What every request must pass, and what every answer carries.

use std::net::IpAddr;
use std::time::Duration;

use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::body::Incoming;
use hyper::header::{self, HeaderValue};
use hyper::http::uri::Authority;
use hyper::{Method, StatusCode};
use tokio::time::{Instant, timeout};

use super::failure::{Answer, Failure, Request, Response};

const BODY_BYTES: usize = 1_000_000;
/// How long a body may take to arrive.
const BODY_TIME: Duration = Duration::from_secs(10);
/// How long a refusal waits for the next piece of a body.
const DISCARD_PATIENCE: Duration = Duration::from_millis(500);
const PATIENCE: Duration = Duration::from_secs(60);

const HEADERS: [(header::HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-cache"),
    (header::VARY, "origin"),
];
/// For another site that is allowed. The header with the key is not among those that it may send.
const SHARING_HEADERS: [(header::HeaderName, &str); 2] = [
    (header::ACCESS_CONTROL_ALLOW_HEADERS, "content-type"),
    (header::ACCESS_CONTROL_EXPOSE_HEADERS, "morris-warning"),
];

pub struct Guard {
    /// Whether the server listens on loopback. There, a foreign `Host` means that another site's name
    /// has been pointed at this machine.
    pub is_local: bool,
    /// The other sites that may read answers.
    pub origins: Vec<HeaderValue>,
}

/// The answer of `next`, if the request passes.
pub async fn guard<F: Future<Output = Answer<Response>>>(
    guard: &Guard,
    request: Request,
    next: impl FnOnce(Request) -> F,
) -> Response {
    let is_allowed =
        |origin: &&HeaderValue| guard.origins.iter().any(|known| known == "*" || known == *origin);
    let origin = request.headers().get(header::ORIGIN).filter(is_allowed).cloned();
    let mut response = match origin {
        Some(_) if request.method() == Method::OPTIONS => {
            let mut response = Response::default();
            *response.status_mut() = StatusCode::NO_CONTENT;
            response
        }
        _ => match admit(guard, &request) {
            Ok(()) => in_time(next(request)).await.unwrap_or_else(Failure::into_response),
            Err(refusal) => {
                // A client that waits for leave to send its body is not given it.
                if !request.headers().contains_key(header::EXPECT) {
                    discard(request.into_body()).await;
                }
                refusal.into_response()
            }
        },
    };
    let headers = response.headers_mut();
    for (name, text) in HEADERS {
        headers.insert(name, HeaderValue::from_static(text));
    }
    if let Some(origin) = origin {
        for (name, text) in SHARING_HEADERS {
            headers.insert(name, HeaderValue::from_static(text));
        }
        headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin);
    }
    response
}

fn admit(guard: &Guard, request: &Request) -> Answer<()> {
    let headers = request.headers();
    let text = |name| headers.get(name).and_then(|value| value.to_str().ok());
    if guard.is_local && !text(header::HOST).is_some_and(is_local) {
        let reason = "this server answers only to localhost; --bind opens it to other names";
        return Err(Failure::new(StatusCode::FORBIDDEN, reason));
    }
    if text(header::CONTENT_LENGTH).and_then(|n| n.parse().ok()) > Some(BODY_BYTES as u64) {
        return Err(too_large());
    }
    Ok(())
}

async fn in_time(work: impl Future<Output = Answer<Response>>) -> Answer<Response> {
    let late = |_| Failure::new(StatusCode::REQUEST_TIMEOUT, "the request took over a minute");
    timeout(PATIENCE, work).await.map_err(late)?
}

/// A request's body, which must be UTF-8 and come in time.
pub async fn text(request: Request) -> Answer<String> {
    let mut body = request.into_body();
    let Ok(read) = timeout(BODY_TIME, Limited::new(&mut body, BODY_BYTES).collect()).await else {
        let reason = format!("the text took over {} seconds to arrive", BODY_TIME.as_secs());
        return Err(Failure::new(StatusCode::REQUEST_TIMEOUT, reason));
    };
    let body = match read {
        Ok(body) => body,
        Err(cause) if cause.is::<LengthLimitError>() => {
            discard(body).await;
            return Err(too_large());
        }
        Err(cause) => {
            return Err(Failure::new(
                StatusCode::BAD_REQUEST,
                format!("the text broke off: {cause}"),
            ));
        }
    };
    String::from_utf8(body.to_bytes().into())
        .map_err(|_| Failure::new(StatusCode::BAD_REQUEST, "the text is not UTF-8"))
}

/// Takes the rest of a body that is refused. Many clients read no answer before they have sent it all.
async fn discard(mut body: Incoming) {
    let deadline = Instant::now() + BODY_TIME;
    while Instant::now() < deadline
        && let Ok(Some(Ok(_))) = timeout(DISCARD_PATIENCE, body.frame()).await
    {}
}

fn too_large() -> Failure {
    Failure::new(StatusCode::PAYLOAD_TOO_LARGE, "the text is larger than the limit of 1 MB")
}

fn is_local(host: &str) -> bool {
    // An address may have a user's name before the host, but this header may not.
    !host.contains('@')
        && host.parse::<Authority>().is_ok_and(|authority| {
            let name = authority.host().trim_matches(['[', ']']);
            name.eq_ignore_ascii_case("localhost")
                || name.parse::<IpAddr>().is_ok_and(|address| address.to_canonical().is_loopback())
        })
}
