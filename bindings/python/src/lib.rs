//! The native part of the Python package. It passes text and bytes; `python/morris_tb` gives them types.

mod batches;
mod play;
mod players;
mod rows;
mod session;
mod work;

use std::path::PathBuf;

use pyo3::prelude::*;

/// The parameters of a request.
type Pairs = Vec<(String, String)>;

#[pyfunction]
fn data_tables() -> Option<PathBuf> {
    morris_tb::internal::data_tables()
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::data_tables;
    #[pymodule_export]
    use super::play::Play;
    #[pymodule_export]
    use super::players::{Player, run_match};
    #[pymodule_export]
    use super::session::Session;
    #[pymodule_export]
    use super::work::{CorruptTableError, MissingTableError};
}
