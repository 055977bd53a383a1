//! Play from the tables: which moves keep the value, and which of them make progress.

mod adviser;
mod convert;
mod oracle;
mod past;
mod progress;
mod proof;
mod task;

pub(super) use adviser::{Advice, Adviser};
pub(super) use oracle::Oracle;
pub use oracle::TableUse;
pub use progress::{ProgressSolver, ProgressTable};
