//! The solver against the naive models and outside values, and builds under faults.

mod bans;
#[cfg(unix)]
mod interruptions;
mod limited;
mod reference;
mod same_bytes;
#[cfg(unix)]
mod shortages;
mod solver;
