//! Errors in output paths and saved files.

use std::path::PathBuf;

use maxent_core::diagnostic::{Diagnostic, Message};
use maxent_core::message;

/// An output path or a saved file that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.to_message())]
#[non_exhaustive]
pub enum StorageError {
    /// The extension of an output path names no format that the output can be written in.
    UnknownExtension {
        /// The output path.
        path: PathBuf,
        /// The valid extensions, without their dots.
        expected: &'static [&'static str],
    },
    /// Writing an output would replace an input.
    OutputIsInput {
        /// The output path.
        path: PathBuf,
    },
    /// A model file is malformed, or its parameters are invalid.
    InvalidModel {
        /// The model file.
        path: PathBuf,
        /// The parser's or the validator's description.
        cause: String,
    },
    /// A model file has a later format version than this release reads.
    NewerFormat {
        /// The model file.
        path: PathBuf,
        /// The file's version.
        version: u64,
        /// The latest version that this release reads.
        max_version: u64,
    },
    /// A model file names a family that is not in the registry.
    UnknownFamily {
        /// The model file.
        path: PathBuf,
        /// The family's name.
        family: String,
    },
    /// A result has no table with this file name.
    MissingTable {
        /// The requested file name.
        file_name: String,
    },
    /// A saved table or summary cannot be parsed.
    InvalidOutput {
        /// Its file name.
        file_name: String,
        /// The parser's description.
        cause: String,
    },
}

impl Diagnostic for StorageError {
    fn to_message(&self) -> Message {
        match self {
            Self::UnknownExtension { path, expected } => {
                let path = path.display();
                let extensions = format_extensions(expected);
                message!["{path}: the extension selects the format, and must be {extensions}"]
            }
            Self::OutputIsInput { path } => {
                let path = path.display();
                message!["{path} is both an input and an output"]
                    .with_fix("choose another output path")
            }
            Self::InvalidModel { path, cause } => {
                let path = path.display();
                message!["{path}: invalid model file: {cause}"]
            }
            Self::NewerFormat { path, version, max_version } => {
                let path = path.display();
                message![
                    "{path}: the model has format version {version}, but this release reads up to {max_version}"
                ]
                .with_fix("upgrade to a later release")
            }
            Self::UnknownFamily { path, family } => {
                let path = path.display();
                message!["{path}: invalid model file: unknown family `{family}`"]
            }
            Self::MissingTable { file_name } => message!["the result has no {file_name}"],
            Self::InvalidOutput { file_name, cause } => {
                message!["the saved {file_name} is invalid: {cause}"]
            }
        }
    }
}

/// Formats `extensions` as `.a, .b or .c`.
fn format_extensions(extensions: &[&str]) -> String {
    match extensions {
        [] => String::new(),
        [only] => format!(".{only}"),
        [leading @ .., last] => format!(".{} or .{last}", leading.join(", .")),
    }
}
