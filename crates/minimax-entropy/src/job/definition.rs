//! The interface through which the registry runs a job and loads its models.

use super::model::{FittedModel, JobInfo};
use super::request::Request;
use super::result::Saved;
use crate::diagnostics::Error;
use crate::storage::model_file::ModelFile;

/// A procedure that fits a model to data, such as `fit` or `classify`.
pub trait Job: Send + Sync {
    /// The job's name and the layout of its output directory.
    fn info(&self) -> &'static JobInfo;

    /// Lists the names of the options that [`Self::run`] accepts.
    fn list_option_names(&self) -> &'static [&'static str];

    /// Reads the data of `request`, and fits a model with its options.
    ///
    /// # Errors
    ///
    /// Fails if an option is unknown or invalid, or if the data cannot be read or fitted.
    fn run(&self, request: &Request) -> Result<Box<dyn Saved>, Error>;

    /// Parses and validates `file`. Returns `None` if its family is not one of this job's.
    ///
    /// # Errors
    ///
    /// Returns [`crate::diagnostics::StorageError::InvalidModel`] if the file is invalid.
    fn load_model(&self, file: &ModelFile) -> Result<Option<Box<dyn FittedModel>>, Error>;
}
