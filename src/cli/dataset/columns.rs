//! An exported position as a row of a table.

use crate::game::Phase;
use crate::lab::dataset::Labelled;
use crate::{Game, Subspace};

/// The columns of CSV and Parquet.
pub const COLUMNS: [&str; 7] =
    ["position", "subspace", "phase", "value", "plies", "best_moves", "part"];

/// A text for each column. None can hold a comma or a quote.
pub fn fields(game: &Game, labelled: &Labelled) -> [String; COLUMNS.len()] {
    let position = &labelled.example.position;
    let best: Vec<String> =
        labelled.best.iter().map(|&mv| game.format_move(position, mv)).collect();
    [
        game.format_position(position),
        Subspace::of(position).to_string(),
        Phase::of(game, position).to_string(),
        labelled.value.outcome().to_string(),
        labelled.value.plies().map(|plies| plies.to_string()).unwrap_or_default(),
        best.join(" "),
        labelled.part.to_string(),
    ]
}
