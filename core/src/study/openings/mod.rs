//! The first moves of a game, with symmetric ones merged.
//!
//! ```
//! use morris_tb_core::internal::Resolver;
//! use morris_tb_core::internal::openings::{Shape, tree};
//! use morris_tb_core::{Game, Tables};
//!
//! let game = Game::standard();
//! let tables = Tables::embedded(&game);
//! let history = game.parse_transcript("WW./.../.../B.B.B./.../.../..W w 0 0")?.into_history()?;
//! let branches = tree(&Resolver::new(&tables), &history, Shape::new(1, None))?;
//! assert!(!branches[0].opening.mv.captures().is_empty());
//! # Ok::<(), morris_tb_core::Error>(())
//! ```

mod mistakes;
mod moves;
mod record;
mod tree;

pub use mistakes::{EarliestMistakes, earliest_mistakes};
pub use moves::{Opening, openings};
pub use record::record;
pub use tree::{Branch, Shape, tree};
