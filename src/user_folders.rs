//! Where a user's files are by default. There are no such folders for a user without a home.

use std::path::PathBuf;

use directories::ProjectDirs;

fn folders() -> Option<ProjectDirs> {
    ProjectDirs::from("", "", "morris-tb")
}

/// The folder of the user's tables and other lasting files.
pub fn data_folder() -> Option<PathBuf> {
    Some(folders()?.data_dir().to_owned())
}

/// The folder of tables in the [`data_folder`].
pub fn data_tables() -> Option<PathBuf> {
    Some(data_folder()?.join("tables"))
}

pub(crate) fn cache_folder() -> Option<PathBuf> {
    Some(folders()?.cache_dir().to_owned())
}
