//! Writing and checking table files, and the folder that holds them. The core reads them.

mod check;
mod folder;
mod list;
mod writer;

pub(crate) use check::Check;
pub(crate) use folder::Folder;
pub(crate) use list::VARIANT_FILE;
pub use list::{Coverage, RuleSet, list};
pub(crate) use morris_tb_core::table::*;
pub(crate) use writer::Writer;
