//! A subspace in memory: its layout, its cells, and the cache of solved ones.

pub(super) mod cache;
pub(super) mod cell;
pub(super) mod grid;
pub(super) mod locator;
pub(super) mod reader;
pub(super) mod shared;
pub(super) mod sheet;
