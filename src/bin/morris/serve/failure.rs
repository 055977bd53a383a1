//! An answer that says what went wrong.

use axum::Json;
use axum::extract::FromRequestParts;
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use morris_tb::Error;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::unread;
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
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Input(_) => StatusCode::BAD_REQUEST,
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
        (self.status, Json(json!({ "error": self.reason }))).into_response()
    }
}

/// A query string, refused as a [`Failure`].
pub struct Query<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Query<T> {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Answer<Self> {
        unread::mark_read::<T>(parts);
        match axum::extract::Query::try_from_uri(&parts.uri) {
            Ok(query) => Ok(Self(query.0)),
            Err(refusal) => Err(Failure::new(refusal.status(), refusal.body_text())),
        }
    }
}
