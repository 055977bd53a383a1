//! What users stored with a release must open, and the commands and requests that its docs show must
//! keep working. If a change breaks something here, mend the change.

mod commands;
mod server;
mod stored;
mod transcript;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/released");
