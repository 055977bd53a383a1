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
mod loaded;
mod locator;
mod lock;
mod masks;
mod outcome_rows;
mod pages;
mod pass;
mod plan;
mod progress;
mod reports;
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

mod word;
mod workers;

pub use build::Build;
pub(crate) use loaded::{Lookup, with_loaded};
pub use morris_tb_core::Cpu;
pub use plan::{Plan, Scope, Unit};
pub(crate) use progress::InMemorySolver;
pub use reports::{BuildCost, Built, StageTime, VariantCost, VariantCosts};

pub use workers::Stage;
