//! `minimax_entropy._core`, the native module of the Python package.
//!
//! It binds `minimax_entropy::dynamic`: jobs and model operations are called by name, with their
//! options as a JSON object. Option names, defaults and validation stay with the jobs.

mod context;
mod distributed;
mod errors;
mod files;
mod input;
mod options;
mod output;
mod report;
mod result;
mod syntax;

use std::ffi::OsString;

use pyo3::prelude::*;

/// Runs the `minimax` command with `arguments`, and returns its exit status.
#[pyfunction]
fn run_command(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| minimax_cli::run(arguments))
}

#[pymodule(name = "_core")]
mod native {
    #[pymodule_export]
    use super::distributed::{add_bootstrap, compute_sums, fit_sums, merge_sums};
    #[pymodule_export]
    use super::files::{bin_spikes, list_bin_option_names, read_tables};
    #[pymodule_export]
    use super::options::{list_job_option_names, list_read_option_names};
    #[pymodule_export]
    use super::output::PyResponse;
    #[pymodule_export]
    use super::report::PyReport;
    #[pymodule_export]
    use super::result::{PyJobResult, load_result, run_job};
    #[pymodule_export]
    use super::run_command;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
