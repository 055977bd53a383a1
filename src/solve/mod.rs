//! Building tables. `docs/architecture.md` explains the method.

mod build;
mod cache;
mod cell;
mod counts;
mod gather;
mod grid;
mod iterate;
mod kernels;
mod links;
mod locator;
mod lock;
mod masks;
mod outcome_rows;
mod pages;
mod pass;
mod plan;
mod progress;
mod retrograde;
mod schedule;
mod scratch;
mod shared;
mod sheet;
mod solver;
mod steps;
mod strips;
mod transfer;
mod unflushed;
mod unit;
mod word;
mod workers;

pub use build::{Build, Report};
pub use morris_tb_core::Cpu;
pub use plan::{Plan, Scope, Unit};
pub(crate) use progress::InMemorySolver;
pub use schedule::Event;
pub use workers::Stage;
