//! Reading table files. `docs/reference/format.md` describes the format.

pub mod codec;
mod derived;
mod detail;
mod entry;
mod file;
mod header;
pub mod index;
mod kind;
mod label;
mod limit;
pub mod pack;
mod pair;
pub mod source;
mod span;
mod zstd_frame;

pub use derived::{derivable, derived};
pub use detail::{CHUNK, Detail, ESCAPE, OUTCOME_BLOCK, SPAN, code};
pub use entry::Entry;
pub use file::{OFFSET_BYTES, TableFile};
pub use header::{ContentHash, Header};
pub use kind::TableKind;
pub use label::{Label, folder_name};
pub use limit::{fixed_wait, limit_name, limits_named, read_wait, stored_wait, with_limits};
pub use pair::Table;
pub use span::{Span, count_decided};
pub use zstd_frame::ZSTD_MAGIC;
