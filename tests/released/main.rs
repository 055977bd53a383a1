//! Version 0.1.0 (commit 384b986) is released, and whatever was written against it or stored by it
//! must keep working. If a change breaks something here, mend the change, and leave these files and
//! `tests/fixtures/released` as they are.

mod api;
#[cfg(feature = "cli")]
mod commands;
#[cfg(feature = "serve")]
mod server;
mod stored;
#[cfg(feature = "cli")]
mod transcript;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/released");
