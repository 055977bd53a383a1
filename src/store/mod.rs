//! Writing and checking table files, and the folder that holds them. The core reads them.

mod catalogue;
mod check;
pub(crate) mod disk;
mod folder;
mod kind;
mod lock;
mod manifest;
pub(crate) mod receipts;
mod writer;

pub(crate) use catalogue::{Catalogue, is_for_tables};
pub(crate) use check::Check;
pub(crate) use folder::{Folder, with_room_for};
pub(crate) use kind::{FileKind, MANIFEST_FILE, PACK_LOCK, VARIANT_FILE};
pub(crate) use lock::Lock;
pub use manifest::Manifest;
pub(crate) use writer::TableWriter;
