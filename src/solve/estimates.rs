//! Estimates of what solving takes beside its sheets.
//!
//! The rates were fitted to whole and partial builds of five games, on one core of an AMD EPYC (Zen 5).

use std::collections::HashMap;
use std::time::Duration;

use morris_tb_core::internal::graph;
use morris_tb_core::internal::table::{Detail, derivable};

use super::sheets::grid::Grid;
use super::sheets::locator::Locator;
use crate::game::Subspace;
use crate::index::Index;

/// The time to solve and write one subspace with this detail.
pub(super) fn time(index: &Index, subspace: Subspace, detail: Detail) -> Duration {
    let loops = graph::loops(index.game(), subspace);
    // Where a side can place instead of sliding, few sweeps settle a unit.
    let places = subspace.in_hand() > 0;
    let nanoseconds_a_cell = match (detail, loops, places) {
        (Detail::Distances, true, false) => 14.5,
        (Detail::Distances, true, true) => 11.0,
        (Detail::Distances, false, _) => 4.5,
        (Detail::Outcomes, true, false) => 5.0,
        (Detail::Outcomes, true, true) => 3.0,
        (Detail::Outcomes, false, _) => 1.5,
    };
    // Starting on a row takes as long as so many of its cells.
    let cells_a_row = if detail == Detail::Distances { 400 } else { 900 };
    let grid = Grid::new(index, subspace);
    let cells = grid.cells() + cells_a_row * grid.height() as u64;
    Duration::from_secs_f64(cells as f64 * nanoseconds_a_cell * 1e-9)
}

/// The size of one subspace's files.
pub(super) fn disk(index: &Index, subspace: Subspace, detail: Detail) -> u64 {
    let stores_distances = detail == Detail::Distances && !derivable(index, subspace);
    let bytes_an_entry = match (stores_distances, index.kind().has_waits()) {
        (false, _) => 0.065,
        (true, true) => 0.16,
        (true, false) => 0.38,
    };
    (index.len(subspace) as f64 * bytes_an_entry) as u64 + 8192
}

/// The cost of the index's look-up tables and the lists of moves, which all units share.
#[derive(Debug)]
pub(super) struct Lists {
    pub bytes: u64,
    pub time: Duration,
}

impl Lists {
    /// Only the shapes that occur get tables. Each class has its moves listed, and each column its
    /// place under every kind of symmetric row.
    pub fn new(index: &Index, grids: &[Grid]) -> Self {
        const ROW_BYTES: usize = 800;
        const COLUMN_BYTES: usize = 200;
        const TIME_A_CLASS: Duration = Duration::from_micros(9);
        let bands = || grids.iter().flat_map(|grid| &grid.bands);
        let heights: HashMap<_, _> =
            bands().map(|band| (band.row_shape, band.rows.len())).collect();
        let widths: HashMap<_, _> = bands().map(|band| (band.column_shape, band.width)).collect();
        let rows: usize = heights.values().sum();
        let columns: usize = widths.values().sum();
        let symmetries = index.group.order();
        let place_bytes = symmetries * (16 + 12 * symmetries);
        let bytes = rows * ROW_BYTES + columns * (COLUMN_BYTES + place_bytes);
        Self {
            bytes: bytes as u64 + Locator::bytes(index),
            time: TIME_A_CLASS * (rows + columns) as u32,
        }
    }
}
