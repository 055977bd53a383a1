//! Matches, and other programs as players.

mod matches;
#[cfg(unix)]
mod mocks;
mod outside;
mod sanmill;
