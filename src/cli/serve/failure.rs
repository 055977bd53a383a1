//! Answers, and those that say what went wrong.

use hyper::header::{ALLOW, CONTENT_TYPE, HeaderValue};
use hyper::{Method, StatusCode};
use serde_json::json;

use crate::Error;
use crate::cli::common::note;

pub type Request = hyper::Request<hyper::body::Incoming>;
pub type Response = hyper::Response<String>;
pub type Answer<T> = Result<T, Failure>;

/// The methods that only read.
pub const READING: &str = "GET, HEAD";

pub fn response(media_type: &'static str, text: String) -> Response {
    let mut response = Response::new(text);
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(media_type));
    response
}

pub struct Failure {
    status: StatusCode,
    reason: String,
    /// The methods that the address takes, where another was used.
    allowed: Option<&'static str>,
}

impl Failure {
    pub fn new(status: StatusCode, reason: impl ToString) -> Self {
        Self { status, reason: reason.to_string(), allowed: None }
    }

    pub fn nothing_here() -> Self {
        Self::new(StatusCode::NOT_FOUND, "there is nothing at this address")
    }

    /// Fails unless `method` is among those that are `allowed`, as in `GET, HEAD`.
    pub fn unless_allowed(method: &Method, allowed: &'static str) -> Answer<()> {
        if allowed.split(", ").any(|name| name == method.as_str()) {
            return Ok(());
        }
        let reason = "this address does not take that method";
        Err(Self { allowed: Some(allowed), ..Self::new(StatusCode::METHOD_NOT_ALLOWED, reason) })
    }

    pub fn into_response(self) -> Response {
        if self.status == StatusCode::INTERNAL_SERVER_ERROR {
            note(format_args!("morris: {}", self.reason));
        }
        let mut response =
            response("application/json", json!({ "error": self.reason }).to_string());
        *response.status_mut() = self.status;
        if let Some(allowed) = self.allowed {
            response.headers_mut().insert(ALLOW, HeaderValue::from_static(allowed));
        }
        response
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Input(_) => StatusCode::BAD_REQUEST,
            Error::TooLarge(_) => StatusCode::INSUFFICIENT_STORAGE,
            Error::Stopped => {
                return Self::new(StatusCode::REQUEST_TIMEOUT, "the work took too long");
            }
            Error::Missing(_) => StatusCode::NOT_FOUND,
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        Self::new(status, error)
    }
}
