//! Writing and checking table files, and the folder that holds them. The core reads them.

mod check;
mod folder;
mod writer;

pub(crate) use check::Check;
pub(crate) use folder::Folder;
pub(crate) use morris_tb_core::table::*;
pub(crate) use writer::Writer;
