//! What every `model.json` has in common: its name, its format version and its family.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use minimax_io::{ReadOptions, read_file};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::diagnostics::{Error, StorageError};

/// The format version of `model.json` that this release writes. It reads every earlier one.
pub const FORMAT_VERSION: u64 = 1;

/// The name of the model file in an output directory.
pub(crate) const MODEL_FILE_NAME: &str = "model.json";

/// A model file with a supported format version, whose other keys are not parsed yet.
#[derive(Clone, Debug)]
pub struct ModelFile {
    path: PathBuf,
    json: Vec<u8>,
    family: String,
}

#[derive(Deserialize)]
struct Header {
    format_version: u64,
    #[serde(default)]
    model: serde_json::Value,
}

impl ModelFile {
    /// Reads the model file at `path`, or in the directory `path`.
    pub(crate) fn read(path: &Path) -> Result<Self, Error> {
        let path = if path.is_dir() { path.join(MODEL_FILE_NAME) } else { path.into() };
        Self::from_json(read_file(&path)?, path)
    }

    /// Parses the header of `json`. `path` is only for messages.
    pub(crate) fn from_json(json: Vec<u8>, path: PathBuf) -> Result<Self, Error> {
        let file = Self { path, json, family: String::new() };
        let header: Header = file.parse()?;
        if header.format_version > FORMAT_VERSION {
            return Err(StorageError::NewerFormat {
                path: file.path,
                version: header.format_version,
                max_version: FORMAT_VERSION,
            }
            .into());
        }
        let serde_json::Value::String(family) = header.model else {
            return Err(
                file.make_invalid_error("`model` is missing, or is not the name of a family")
            );
        };
        Ok(Self { family, ..file })
    }

    /// The path that the file was read from.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The name of the model's family.
    pub fn family(&self) -> &str {
        &self.family
    }

    /// Deserialises the whole file.
    ///
    /// # Errors
    ///
    /// Returns [`StorageError::InvalidModel`] if the file does not match `Schema`.
    pub fn parse<Schema: DeserializeOwned>(&self) -> Result<Schema, Error> {
        serde_json::from_slice(&self.json).map_err(|error| self.make_invalid_error(error))
    }

    /// Returns the error for a file whose parameters fail validation because of `cause`.
    pub fn make_invalid_error(&self, cause: impl Display) -> Error {
        StorageError::InvalidModel { path: self.path.clone(), cause: cause.to_string() }.into()
    }

    pub(crate) fn into_json(self) -> Vec<u8> {
        self.json
    }
}

/// Returns `reading` as a model records it: without the names, which its variables carry.
pub(crate) fn to_saved_read_options(reading: &ReadOptions) -> ReadOptions {
    ReadOptions { names: Vec::new(), ..reading.clone() }
}
