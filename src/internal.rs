//! What the tests, the benchmarks and the bindings need beside the public names.
//!
//! None of it is for other programs, and any release may change it.

pub use morris_tb_core::internal::*;

pub use crate::arena::{Bench, EngineSpec, Exam, PlayerSpec, Uci, bench, fit};
#[cfg(feature = "network")]
pub use crate::lab::network;
#[cfg(feature = "plots")]
pub use crate::lab::plot;
pub use crate::lab::{Answers, HeldOut, dataset, matchbox, sheet, theory};
pub use crate::user_folders::data_tables;
