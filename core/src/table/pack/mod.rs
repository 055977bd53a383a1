//! Reading a pack: the smallest files that give every outcome. `docs/reference/format.md` has the format.
//!
//! Most positions are not stored, and a short search leads from them to some that are. For those, a
//! small learned model guesses the outcome, and the file holds only what corrects the guess.

mod contents;
mod file;
mod frame;
pub mod model;
pub mod ribbon;

pub use contents::{CONTENTS_FILE, Contents, Listed};
pub use file::{PackFile, Question, SHARD, file_name};
pub use frame::Frame;
