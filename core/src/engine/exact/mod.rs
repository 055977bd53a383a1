//! Play from the tables: which moves keep the value, and which of them make progress.

mod advice;
mod adviser;
mod convert;
mod oracle;
mod proof;
mod task;

pub(super) use advice::Advice;
pub(super) use adviser::Adviser;
pub(super) use oracle::Oracle;
pub use oracle::TableUse;
