//! The library's one error type.

use std::path::{Path, PathBuf};
use std::{fmt, io};

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. A position that no table covers is not an error: probes give `None`.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The caller's text, position, move or option is wrong.
    Input(String),
    /// A stored file is damaged, misnamed, or of other rules or a newer format.
    Corrupt {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        reason: String,
    },
    /// The work needs a table that has not been built.
    Missing(String),
    /// The work needs more memory or disk than there is.
    TooLarge(String),
    /// The operating system refused a read or a write.
    Io {
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        cause: io::Error,
    },
    /// The caller asked the work to stop.
    Stopped,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(text) | Self::Missing(text) | Self::TooLarge(text) => f.write_str(text),
            Self::Corrupt { path, reason } => write!(f, "{}: {reason}", path.display()),
            Self::Io { path, cause } => write!(f, "{}: {cause}", path.display()),
            Self::Stopped => f.write_str("stopped"),
        }
    }
}

impl std::error::Error for Error {}

#[doc(hidden)]
impl Error {
    pub fn input(message: impl Into<String>) -> Self {
        Self::Input(message.into())
    }

    pub fn corrupt(path: &Path, reason: impl Into<String>) -> Self {
        Self::Corrupt { path: path.to_owned(), reason: reason.into() }
    }

    /// For `map_err`: names the file that an I/O error is about.
    pub fn io(path: &Path) -> impl FnOnce(io::Error) -> Self + '_ {
        move |cause| Self::Io { path: path.to_owned(), cause }
    }

    /// Whether it says only that a source has yet to fetch some bytes.
    pub(crate) fn is_pending(&self) -> bool {
        matches!(self, Self::Io { cause, .. } if cause.kind() == io::ErrorKind::WouldBlock)
    }
}
