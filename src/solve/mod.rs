//! Building tables. `docs/architecture.md` explains the method.

mod build;
mod cache;
mod cell;
mod gather;
mod grid;
mod headway;
mod iterate;
mod kernels;
mod links;
mod lock;
mod masks;
mod pages;
mod pass;
mod plan;
mod retrograde;
mod schedule;
mod sheet;
mod solver;
mod steps;
mod tally;
mod transfer;
mod unflushed;
mod unit;
mod workers;

pub use build::{Build, Report};
pub(crate) use headway::InMemorySolver;
pub use kernels::Cpu;
pub use plan::{Plan, Scope, Unit};
pub use schedule::Event;
pub use workers::Stage;
