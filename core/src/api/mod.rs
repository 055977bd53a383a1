//! The API of `docs/reference/api.md`, without HTTP. The server, Python and WebAssembly all answer through it.
//!
//! ```
//! use morris_tb_core::api::{Query, Request, Service, Topic};
//! use morris_tb_core::{Game, Tables};
//!
//! let service = Service::new(&Game::standard(), |game| Ok(Tables::embedded(game)));
//! let query = Query::from_iter([("position", "WW./.../.../B.B.B./.../.../..W w 0 0")]);
//! let reply = service.answer(Request::new(Topic::Probe, query))?;
//! assert!(reply.text.contains(r#""value":"win","plies":1"#));
//! # Ok::<(), morris_tb_core::Error>(())
//! ```

mod games;
mod openings;
mod positions;
mod query;
mod request;
mod served;
mod service;
mod studies;

pub use query::Query;
pub use request::{Reply, Request, Topic};
pub use service::Service;
