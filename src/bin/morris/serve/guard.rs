//! What every request must pass, and what every answer carries.

use std::net::IpAddr;
use std::time::Duration;

use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::header::{self, HeaderValue};
use hyper::http::uri::Authority;
use hyper::{Method, StatusCode};

use super::failure::{Answer, Failure, Request, Response};

const BODY_BYTES: usize = 1_000_000;
/// How long a body may take to arrive.
const BODY_TIME: Duration = Duration::from_secs(10);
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
            Err(refusal) => refusal.into_response(),
        },
    };
    let headers = response.headers_mut();
    let fixed = HEADERS.into_iter().chain(origin.iter().flat_map(|_| SHARING_HEADERS));
    headers.extend(fixed.map(|(name, text)| (name, HeaderValue::from_static(text))));
    headers.extend(origin.map(|origin| (header::ACCESS_CONTROL_ALLOW_ORIGIN, origin)));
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
    tokio::time::timeout(PATIENCE, work).await.map_err(late)?
}

/// A request's body, which must be UTF-8 and come in time.
pub async fn text(request: Request) -> Answer<String> {
    let body = Limited::new(request.into_body(), BODY_BYTES).collect();
    let Ok(body) = tokio::time::timeout(BODY_TIME, body).await else {
        let reason = format!("the text took over {} seconds to arrive", BODY_TIME.as_secs());
        return Err(Failure::new(StatusCode::REQUEST_TIMEOUT, reason));
    };
    let body = body.map_err(|cause| match cause.is::<LengthLimitError>() {
        true => too_large(),
        false => Failure::new(StatusCode::BAD_REQUEST, format!("the text broke off: {cause}")),
    })?;
    String::from_utf8(body.to_bytes().into())
        .map_err(|_| Failure::new(StatusCode::BAD_REQUEST, "the text is not UTF-8"))
}

fn too_large() -> Failure {
    Failure::new(StatusCode::PAYLOAD_TOO_LARGE, "the text is larger than the limit of 1 MB")
}

fn is_local(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host().trim_matches(['[', ']']);
        name.eq_ignore_ascii_case("localhost")
            || name.parse::<IpAddr>().is_ok_and(|address| address.to_canonical().is_loopback())
    })
}
