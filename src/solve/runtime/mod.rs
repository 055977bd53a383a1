//! What a running build needs of the machine: memory, threads and locks.

pub(super) mod lock;
pub(super) mod pages;
pub(super) mod scratch;
pub(super) mod unflushed;
pub(super) mod workers;
