//! Reading a pack: the smallest files that give every outcome and wait. `docs/reference/format.md`
//! has the format.
//!
//! Most positions are not stored, and a short search leads from them to some that are. For those, a
//! small learned model guesses the outcome, and the file holds only what corrects the guess. It also
//! holds the waits that are too long for a search to find.

mod contents;
mod file;
mod frame;
pub mod model;
mod piece;
mod question;
pub mod ribbon;
mod shard;
mod waits;

pub use contents::{CONTENTS_FILE, Contents, Listed};
pub use file::{Guess, NewFile, PackFile, file_name};
pub use frame::{Frame, Version};
pub use piece::Ribbons;
pub use question::{MOST_FILTER_BITS, Question};
pub use shard::{SHARD, shard_count, shard_of};
pub use waits::{CONFIDENCES, LEAF, LongWaitCode, MOST_SHORT, WaitCode};
