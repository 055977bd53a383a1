//! Building tables: make a [`Plan`], and run a [`Build`] of it.
//!
//! Inside, each folder uses only those before it: `runtime` has memory and threads, `kernels` the
//! vector code, `sheets` a subspace in memory, `passes` the moves over a sheet, `transfer` the way to
//! and from files, and `solver` the work units.

mod build;
mod estimates;
mod in_memory;
mod kernels;
mod loaded;
mod order;
mod passes;
mod plan;
mod reports;
mod runtime;
mod sheets;
mod solver;
mod transfer;

pub use build::Build;
pub(crate) use in_memory::{InMemorySolver, WaitPlan, WaitSolver};
pub(crate) use loaded::{Lookup, with_loaded};
pub use plan::{Plan, Scope, Unit};
pub use reports::{BuildCost, Built, StageTime, VariantCost, VariantCosts};
pub use runtime::workers::Stage;
