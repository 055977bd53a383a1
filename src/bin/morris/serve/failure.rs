//! Answers, and those that say what went wrong.

use hyper::StatusCode;
use hyper::header::{CONTENT_TYPE, HeaderValue};
use morris_tb::Error;
use serde_json::json;

use crate::common::note;

pub type Request = hyper::Request<hyper::body::Incoming>;
pub type Response = hyper::Response<String>;
pub type Answer<T> = Result<T, Failure>;

pub fn response(media_type: &'static str, text: String) -> Response {
    let mut response = Response::new(text);
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(media_type));
    response
}

pub struct Failure {
    status: StatusCode,
    reason: String,
}

impl Failure {
    pub fn new(status: StatusCode, reason: impl ToString) -> Self {
        Self { status, reason: reason.to_string() }
    }

    pub fn nothing_here() -> Self {
        Self::new(StatusCode::NOT_FOUND, "there is nothing at this address")
    }

    pub fn wrong_method() -> Self {
        Self::new(StatusCode::METHOD_NOT_ALLOWED, "this address does not take that method")
    }

    pub fn into_response(self) -> Response {
        if self.status == StatusCode::INTERNAL_SERVER_ERROR {
            note(format_args!("morris: {}", self.reason));
        }
        let mut response =
            response("application/json", json!({ "error": self.reason }).to_string());
        *response.status_mut() = self.status;
        response
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Input(_) => StatusCode::BAD_REQUEST,
            Error::TooLarge(_) => StatusCode::INSUFFICIENT_STORAGE,
            Error::Missing(_) => StatusCode::NOT_FOUND,
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        Self::new(status, error)
    }
}
