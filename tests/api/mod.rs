//! The requests of the API, and the server.

mod costs;
mod requests;
mod server;
