//! The verifier, the search proof and manifests.

#[cfg(unix)]
mod campaign;
mod entries;
mod manifests;
mod planted;
mod proof;
mod whole_folder;
