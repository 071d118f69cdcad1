//! The interface of a fitted model, whichever job fitted it.

use std::any::Any;
use std::fmt::Debug;
use std::path::Path;

use maxent_core::Monitor;

use super::json::ToJson;
use super::options::OptionMap;
use super::request::Request;
use super::response::Response;
use super::stop::StopReason;
use super::summary::Summary;
use crate::diagnostics::{Error, Warning};
use crate::storage::directory::OutputLayout;

/// The static description of a job.
#[derive(Clone, Copy, Debug)]
pub struct JobInfo {
    /// The job's name, which is also its command.
    pub name: &'static str,
    /// The files that it writes.
    pub layout: OutputLayout,
}

/// A model that can be saved as `model.json` and queried without knowing its type.
///
/// Each operation reads the data and parses the options of a [`Request`], and then calls the
/// model's typed method of the same purpose. A model implements only those that it supports.
pub trait FittedModel: Any + Debug + Send + Sync + ToJson {
    /// The family's name, as the model file has it.
    fn family_name(&self) -> &'static str;

    /// The job that fitted the model.
    fn job_info(&self) -> &'static JobInfo;

    /// Why that job stopped.
    fn stop_reason(&self) -> StopReason;

    /// Returns the warnings that apply to every use of the model.
    fn collect_warnings(&self) -> Vec<Warning>;

    /// Returns the options that repeat the fit, by name, with the read options under `reading`.
    fn to_options(&self) -> OptionMap;

    /// Lists the names of the variables that the model's data must have, if it has a fixed list.
    fn list_variable_names(&self) -> Option<Vec<String>> {
        None
    }

    /// Measures how well the model describes the data of `request`.
    ///
    /// # Errors
    ///
    /// Every operation fails if the model does not support it, if an option is unknown or invalid,
    /// or if the data cannot be read or does not match the model.
    fn run_score(&self, _request: &Request) -> Result<Response<'_>, Error> {
        Err(self.make_unsupported_error("score"))
    }

    /// Computes the model's predictions for the data of `request`.
    ///
    /// # Errors
    ///
    /// See [`Self::run_score`].
    fn run_predict(&self, _request: &Request) -> Result<Response<'_>, Error> {
        Err(self.make_unsupported_error("predict"))
    }

    /// Draws samples, given at least the options `count` and `seed`.
    ///
    /// # Errors
    ///
    /// See [`Self::run_score`].
    fn run_sample(&self, _request: &Request) -> Result<Response<'_>, Error> {
        Err(self.make_unsupported_error("sample"))
    }

    /// Checks the model against the data of `request`, given at least the option `seed`.
    ///
    /// # Errors
    ///
    /// See [`Self::run_score`].
    fn run_report(&self, _request: &Request) -> Result<Response<'_>, Error> {
        Err(self.make_unsupported_error("report"))
    }

    /// Writes the model for another program, in the format that the extension of `path` selects.
    ///
    /// # Errors
    ///
    /// Fails if the model does not support it, if the extension is unknown, or if writing fails.
    fn run_export(&self, _path: &Path, _monitor: &dyn Monitor) -> Result<Summary, Error> {
        Err(self.make_unsupported_error("export"))
    }

    /// Runs the operation `name` that only this kind of model has, such as `geodesic`.
    ///
    /// # Errors
    ///
    /// See [`Self::run_score`].
    fn run_query(&self, name: &str, _request: &Request) -> Result<Response<'_>, Error> {
        Err(self.make_unsupported_error(name))
    }

    /// Returns the error for an `operation` that the model does not support.
    fn make_unsupported_error(&self, operation: &str) -> Error {
        Error::Unsupported {
            family: self.family_name(),
            job: self.job_info().name,
            operation: operation.into(),
        }
    }
}
