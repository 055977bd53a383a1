//! Notations, game records, review, drills and the server.

#[cfg(feature = "cli")]
mod annotations;
#[cfg(feature = "cli")]
mod built;
#[cfg(feature = "serve")]
mod client;
#[cfg(feature = "serve")]
mod costs;
#[cfg(feature = "cli")]
mod drills;
#[cfg(feature = "cli")]
mod encodings;
mod long_records;
mod notes;
mod pasted;
mod positions;
#[cfg(feature = "cli")]
mod probe;
mod records;
#[cfg(feature = "serve")]
mod requests;
#[cfg(feature = "cli")]
mod review;
#[cfg(feature = "serve")]
mod server;
mod transcripts;
