//! Where the bytes of table files come from: a folder, memory, or the caller's own source.

mod embedded;
#[cfg(feature = "fs")]
mod mapped;
mod memory;
mod read;

pub(crate) use embedded::Embedded;
#[cfg(feature = "fs")]
pub use mapped::{MappedFiles, rule_set_identity};
pub use memory::Memory;
pub(crate) use read::in_memory;
pub use read::{ReadAt, Source};
