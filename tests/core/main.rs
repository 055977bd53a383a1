//! The rules, the index, the solver and the prober, against a naive model and published values.

mod boards;
#[cfg(feature = "cli")]
mod cli;
mod compare;
#[cfg(feature = "cli")]
mod draw_rules;
mod frozen;
#[cfg(feature = "serve")]
mod historic;
mod limited;
#[cfg(feature = "cli")]
mod limited_cli;
mod naive;
#[cfg(feature = "cli")]
mod partial;
mod properties;
mod reference;
mod same_bytes;
mod solver;
mod support;
mod variants;
#[cfg(feature = "serve")]
mod verdicts;
#[cfg(all(feature = "cli", unix))]
mod workflow;
