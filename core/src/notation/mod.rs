//! Positions, moves, values and game records as text. `docs/notation.md` describes the forms.

mod diagram;
mod fen;
mod moves;
mod nnmm;
mod position;
mod record;
mod svg;
mod value;

pub use record::Record;

use crate::words::quoted;
