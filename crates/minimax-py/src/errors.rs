//! The conversion of a job's error into a Python exception.

use minimax_entropy::Error;
use minimax_entropy::diagnostics::{Diagnostic, Syntax};
use minimax_entropy::embed::EmbedJobError;
use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;

/// Converts `error` into a `ValueError` if the input caused it, and otherwise into an `OSError`.
pub fn create_exception(error: &Error, syntax: &dyn Syntax) -> PyErr {
    let prefix = get_sklearn_prefix(error);
    let message = format!("{prefix}{}", error.to_message().render(syntax));
    if error.is_bad_input() { PyValueError::new_err(message) } else { PyOSError::new_err(message) }
}

/// Returns the phrase by which tools built on scikit-learn recognise `error`, or an empty string.
fn get_sklearn_prefix(error: &Error) -> &'static str {
    match error.downcast_ref() {
        Some(&EmbedJobError::InvalidCount { value, .. }) if value < 0.0 => {
            "Negative values in data: "
        }
        _ => "",
    }
}
