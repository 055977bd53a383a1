//! The answers that every front end gives, as values that serialise to the JSON of `docs/reference/api.md`.
//!
//! Positions and moves in them are text, so they need no [`Game`](crate::Game) to be shown.
//!
//! ```
//! use morris_tb_core::{Game, Tables, Value, answers};
//!
//! let game = Game::standard();
//! let transcript = game.parse_transcript("WW./.../.../B.B.B./.../.../..W w 0 0")?;
//! let probe = answers::Probe::new(&Tables::embedded(&game), &transcript)?;
//! assert_eq!(probe.value.0, Some(Value::win(1)));
//! assert_eq!(probe.moves[0].mv, "g1-g7xa4");
//! # Ok::<(), morris_tb_core::Error>(())
//! ```

mod analysis;
mod board;
mod document;
mod drills;
mod found;
mod mistake;
mod openings;
mod probe;
#[cfg(feature = "api")]
pub(crate) mod report;
mod review;
#[cfg(feature = "schema")]
mod schema;
mod search;
mod summary;
mod valuation;

pub use analysis::{AnalysedMove, Analysis, BannedMove, End, MoveParts, Replies};
pub use board::{Board, BySide, NamedPoint, RuleField, Variants};
pub use document::{Document, DocumentMove};
pub use drills::{Drill, DrillSet, Drills};
pub use found::{Found, FoundPosition};
pub use mistake::{Estimate, Lesson, Reason};
pub use openings::{BookMove, FirstMistakes, OpeningBook, ValuedLine};
pub use probe::{Probe, ValuedMove};
pub use review::{FileReview, JudgedPly, Review};
pub use search::{ChosenMove, Evidence, Search};
pub use summary::{Accuracy, PlayerReport, Summary};
pub use valuation::Valuation;
