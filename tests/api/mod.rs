//! The requests of the API, and the server.

mod costs;
mod page;
mod requests;
mod server;
