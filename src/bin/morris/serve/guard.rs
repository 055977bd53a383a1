//! What every request must pass, and what every answer carries.

use std::net::IpAddr;
use std::time::Duration;

use axum::extract::{FromRequest, Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::Response;

use super::failure::{Answer, Failure};

pub const BODY_BYTES: usize = 1_000_000;
/// How long a body may take to arrive.
const BODY_TIME: Duration = Duration::from_secs(10);
const PATIENCE: Duration = Duration::from_secs(60);

const HEADERS: [(header::HeaderName, &str); 3] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-cache"),
];

/// `local` is whether the server listens on loopback. There, a foreign `Host` means that another
/// site's name has been pointed at this machine.
pub async fn guard(State(local): State<bool>, request: Request, next: Next) -> Answer<Response> {
    let headers = request.headers();
    let text = |name| headers.get(name).and_then(|value| value.to_str().ok());
    if local && !text(header::HOST).is_some_and(is_local) {
        let reason = "this server answers only to localhost; --bind opens it to other names";
        return Err(Failure::new(StatusCode::FORBIDDEN, reason));
    }
    if text(header::CONTENT_LENGTH).and_then(|n| n.parse().ok()) > Some(BODY_BYTES as u64) {
        return Err(too_large());
    }
    let late = |_| Failure::new(StatusCode::REQUEST_TIMEOUT, "the request took over a minute");
    let mut response = tokio::time::timeout(PATIENCE, next.run(request)).await.map_err(late)?;
    response
        .headers_mut()
        .extend(HEADERS.map(|(name, text)| (name, HeaderValue::from_static(text))));
    Ok(response)
}

/// A request's body, which must be UTF-8 and come in time.
pub struct Text(pub String);

impl<S: Send + Sync> FromRequest<S> for Text {
    type Rejection = Failure;

    async fn from_request(request: Request, state: &S) -> Answer<Self> {
        let Ok(text) = tokio::time::timeout(BODY_TIME, String::from_request(request, state)).await
        else {
            let reason = format!("the text took over {} seconds to arrive", BODY_TIME.as_secs());
            return Err(Failure::new(StatusCode::REQUEST_TIMEOUT, reason));
        };
        text.map(Self).map_err(|refusal| match refusal.status() {
            StatusCode::PAYLOAD_TOO_LARGE => too_large(),
            status => Failure::new(status, refusal.body_text()),
        })
    }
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
