//! Options that arrive from Python as one JSON object.

use minimax_entropy::diagnostics::FieldSyntax;
use minimax_entropy::io::ReadOptions;
use minimax_entropy::job::{OptionMap, Request, list_option_names};
use minimax_entropy::{Error, Registry};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde::de::DeserializeOwned;

use crate::errors::create_exception;

/// Parses the JSON argument of a native function.
///
/// # Errors
///
/// Raises `ValueError` if `json` does not match `Schema`.
pub fn parse_json<Schema: DeserializeOwned>(json: &str) -> PyResult<Schema> {
    serde_json::from_str(json).map_err(|error| PyValueError::new_err(error.to_string()))
}

/// Deserialises all `options` into the struct `Options`. `subject` names the call in an error.
///
/// # Errors
///
/// Returns [`Error::Option`] if an option is unknown, or has a value of the wrong type.
pub fn parse_options<Options: DeserializeOwned>(
    options: OptionMap,
    subject: &str,
) -> Result<Options, Error> {
    Request { options, ..Request::default() }.parse_options(subject)
}

/// Removes from `options` those that are fields of the reader's struct `Options`, and deserialises
/// them.
///
/// # Errors
///
/// Returns [`Error::Option`] if a value has the wrong type.
pub fn take_read_options<Options: DeserializeOwned>(
    options: &mut OptionMap,
) -> Result<Options, Error> {
    let names = list_option_names::<Options>().iter();
    parse_options(names.filter_map(|&name| options.shift_remove_entry(name)).collect(), "a reader")
}

/// Lists the names of the options of the job `job_name`.
///
/// # Errors
///
/// Raises `ValueError` if there is no such job.
#[pyfunction]
pub fn list_job_option_names(job_name: &str) -> PyResult<&'static [&'static str]> {
    let job = Registry::built_in().find_job(job_name);
    Ok(job.map_err(|error| create_exception(&error, &FieldSyntax))?.list_option_names())
}

/// Lists the names of the read options, which every job and operation accepts.
#[pyfunction]
pub fn list_read_option_names() -> &'static [&'static str] {
    list_option_names::<ReadOptions>()
}
