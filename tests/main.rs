//! The integration tests, in folders named like the source's.
//!
//! Under `cargo test` they all share one process. So none may set an environment variable, the
//! working folder or rayon's global pool: a test that needs its own starts another process.

mod api;
mod arena;
mod cli;
mod engine;
mod export;
mod game;
mod lab;
mod notation;
mod probe;
mod released;
mod solve;
mod study;
mod support;
mod table;
mod verify;
