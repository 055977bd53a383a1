//! Notations, game records, review, drills and the server.

#[cfg(feature = "cli")]
mod built;
#[cfg(feature = "serve")]
mod client;
#[cfg(feature = "cli")]
mod drills;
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
