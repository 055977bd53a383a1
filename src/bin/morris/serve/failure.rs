//! An answer that says what went wrong.

use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use morris_tb::Error;
use serde_json::json;

use crate::common::note;

pub type Answer<T> = Result<T, Failure>;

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

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        if self.status == StatusCode::INTERNAL_SERVER_ERROR {
            note(format_args!("morris: {}", self.reason));
        }
        let body = json!({ "error": self.reason }).to_string();
        (self.status, [(CONTENT_TYPE, "application/json")], body).into_response()
    }
}
