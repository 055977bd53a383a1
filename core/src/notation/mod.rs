//! Positions, moves, values and game records as text. `docs/notation.md` describes the forms.

mod clock;
mod diagram;
mod fen;
mod forms;
mod moves;
mod nnmm;
mod plies;
mod position;
mod record;
mod rules;
mod sanmill;
mod scan;
mod svg;
mod transcript;
mod value;

pub use clock::parse_clock;
#[cfg(feature = "serde")]
pub(crate) use record::DEEPEST_VARIATION;
pub use record::{Notes, Record, Records, Variation};
pub use sanmill::SanmillOptions;
pub use transcript::Transcript;

use crate::words::quoted;
