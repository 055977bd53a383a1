//! The verifier, the search proof, and builds and readers under faults.
#![cfg(feature = "cli")]

#[cfg(unix)]
mod campaign;
mod damage;
mod entries;
mod forge;
#[cfg(unix)]
mod interruptions;
#[cfg(unix)]
mod limits;
mod manifests;
mod planted;
mod proof;
mod resuming;
mod support;
mod whole_folder;
