//! Work on whole folders of tables: listing, copying, packing and exporting them.

mod copy;
mod malom;

pub use crate::pack::{Packed, Packer};
pub use crate::table::{Coverage, RuleSet, list};
pub use copy::{Copied, Part, distance_files};
pub use malom::{Exported, MalomExport};
