//! What users stored with a release must open, and the commands and requests that its docs show must
//! keep working. If a change breaks something here, mend the change.

#[cfg(feature = "cli")]
mod commands;
#[cfg(feature = "serve")]
mod server;
mod stored;
#[cfg(feature = "cli")]
mod transcript;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/released");
