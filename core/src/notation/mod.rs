//! Positions, moves, values and game records as text. `docs/reference/notation.md` describes the forms.

mod clock;
mod diagram;
mod federation;
mod fen;
mod forms;
mod mfen;
mod moves;
mod nnmm;
mod numbering;
mod plies;
mod position;
mod record;
mod replay;
mod rules;
mod sanmill;
mod scan;
mod svg;
mod transcript;
mod value;

pub use clock::parse_clock;
#[cfg(feature = "serde")]
pub(crate) use record::{DEEPEST_VARIATION, MOST_TAGS};
pub use record::{Notes, Record, Records, Variation};
pub use sanmill::SanmillOptions;
pub use transcript::Transcript;
