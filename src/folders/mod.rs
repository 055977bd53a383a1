//! Work on whole folders of tables: listing, copying and exporting them.

mod copy;
mod malom;

pub use crate::table::{Coverage, RuleSet, list};
pub use copy::{Copied, Part, distance_files};
pub use malom::{Exported, MalomExport};
