//! A warning of query parameters that no handler reads, such as `move` for `moves`.

use std::sync::{Arc, Mutex, PoisonError};

use axum::body::{Body, to_bytes};
use axum::extract::{Query, Request};
use axum::http::HeaderValue;
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE};
use axum::http::request::Parts;
use axum::middleware::Next;
use axum::response::Response;
use serde::de::value::Error;
use serde::de::{DeserializeOwned, Deserializer, Error as _, Visitor};

/// The most parameters that one warning names.
const MOST_NAMED: usize = 8;

/// The names in a request's query that have not been read yet.
#[derive(Clone)]
struct Unread(Arc<Mutex<Vec<String>>>);

/// Notes that the parameters named by the fields of `T` have been read.
pub fn mark_read<T: DeserializeOwned>(parts: &Parts) {
    let mut fields: &[&str] = &[];
    let _ = T::deserialize(FieldNames(&mut fields));
    if let Some(Unread(names)) = parts.extensions.get() {
        names
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .retain(|name| !fields.contains(&&**name));
    }
}

/// Adds the header `Morris-Warning`, and to a JSON object the field `warning`.
pub async fn warn(mut request: Request, next: Next) -> Response {
    let pairs = Query::<Vec<(String, String)>>::try_from_uri(request.uri()).unwrap_or_default();
    let names = Arc::new(Mutex::new(pairs.0.into_iter().map(|pair| pair.0).collect()));
    let is_api = request.uri().path().starts_with("/api");
    request.extensions_mut().insert(Unread(Arc::clone(&names)));
    let response = next.run(request).await;
    let names = std::mem::take(&mut *names.lock().unwrap_or_else(PoisonError::into_inner));
    if names.is_empty() || !is_api || !response.status().is_success() {
        return response;
    }
    let quoted = |name: &String| format!("\"{:.60}\"", name.escape_default().to_string());
    let names = Vec::from_iter(names.iter().take(MOST_NAMED).map(quoted)).join(", ");
    let warning = format!("unknown parameters are ignored: {names}");
    let (mut head, mut body) = response.into_parts();
    if let Ok(value) = HeaderValue::from_str(&warning) {
        head.headers.insert("morris-warning", value);
    }
    if head.headers.get(CONTENT_TYPE).is_some_and(|kind| kind == "application/json") {
        let bytes = to_bytes(body, usize::MAX).await.unwrap_or_default();
        body = match serde_json::from_slice::<serde_json::Map<_, _>>(&bytes) {
            Ok(mut object) => {
                object.insert("warning".to_owned(), warning.into());
                head.headers.remove(CONTENT_LENGTH);
                Body::from(serde_json::Value::Object(object).to_string())
            }
            Err(_) => Body::from(bytes),
        };
    }
    Response::from_parts(head, body)
}

/// A deserializer that only learns a struct's field names, with their aliases.
struct FieldNames<'a>(&'a mut &'static [&'static str]);

impl<'de> Deserializer<'de> for FieldNames<'_> {
    type Error = Error;

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        *self.0 = fields;
        self.deserialize_any(visitor)
    }

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        Err(Error::custom("there are no values"))
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}
