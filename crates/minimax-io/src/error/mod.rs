//! The errors of the readers. Each message gives the location, the cause and the fix.

pub(crate) mod corruption;
pub(crate) mod kind;
pub(crate) mod line;
pub(crate) mod location;
pub(crate) mod spike;
pub(crate) mod unsupported;

use std::path::{Path, PathBuf};

use maxent_core::diagnostic::{Diagnostic, Message};
use maxent_core::message;

use self::kind::ReadErrorKind;

/// The error for an input that could not be read.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.to_message())]
pub struct ReadError {
    /// The path of the file or directory, or `the data` for an in-memory array.
    pub path: PathBuf,
    /// The cause.
    pub kind: ReadErrorKind,
}

impl ReadError {
    pub(crate) fn new(path: &Path, kind: impl Into<ReadErrorKind>) -> Self {
        Self { path: path.into(), kind: kind.into() }
    }
}

impl Diagnostic for ReadError {
    fn to_message(&self) -> Message {
        let path = self.path.display();
        message!["{path}: ", self.kind.to_message()]
    }
}

/// Runs `read`, and attaches `path` to its error.
pub(crate) fn with_path<T>(
    path: &Path,
    read: impl FnOnce() -> Result<T, ReadErrorKind>,
) -> Result<T, ReadError> {
    read().map_err(|kind| ReadError::new(path, kind))
}
