//! The commands as users meet them.

mod basics;
mod encodings;
#[cfg(unix)]
mod files;
mod move_limit;
mod play;
mod probe;
mod uci;
mod words;
#[cfg(unix)]
mod workflow;
