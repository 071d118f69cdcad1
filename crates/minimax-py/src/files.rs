//! Reading tables and spike times from files.

use std::path::PathBuf;

use minimax_entropy::Dataset;
use minimax_entropy::binning::{self, BinOptions};
use minimax_entropy::diagnostics::Warning;
use minimax_entropy::io::{
    Expected, ReadOptions, SpikeOptions, read_names, read_recordings, read_spikes,
};
use minimax_entropy::job::{DataSource, OptionMap, Output, Response, Summary, list_option_names};
use pyo3::prelude::*;

use crate::context::Context;
use crate::options::{parse_json, parse_options, take_read_options};
use crate::output::{EvaluatedResponse, PyResponse};

/// Reads and joins the tables at `paths`, with the read options in the JSON object `options`.
/// `names_path` is a file of names for the variables.
///
/// # Errors
///
/// Raises `ValueError` if a file cannot be read, or if an option is invalid.
#[pyfunction]
pub fn read_tables(
    py: Python,
    paths: Vec<PathBuf>,
    names_path: Option<PathBuf>,
    options: &str,
    context: Context,
) -> PyResult<PyResponse> {
    let options = parse_json(options)?;
    let response = context.run(py, |monitor| {
        let mut reading: ReadOptions = parse_options(options, "reading a table")?;
        if let Some(names_path) = &names_path {
            reading.names = read_names(names_path)?;
        }
        let tables = DataSource::Files(&paths).list_tables()?;
        let data = read_recordings(&tables, &reading, Expected::default())?;
        let warnings = data.warnings.clone();
        EvaluatedResponse::new(create_response(data, warnings), &context.syntax, monitor)
    })?;
    response.into_python(py)
}

/// Reads the spike times at `path`, and bins them with the JSON object `options`.
///
/// # Errors
///
/// Raises `ValueError` if the file cannot be read, or if an option is invalid.
#[pyfunction]
pub fn bin_spikes(
    py: Python,
    path: PathBuf,
    options: &str,
    context: Context,
) -> PyResult<PyResponse> {
    let mut options: OptionMap = parse_json(options)?;
    let response = context.run(py, |monitor| {
        let reading: SpikeOptions = take_read_options(&mut options)?;
        let options: BinOptions = parse_options(options, "binning")?;
        let raster = binning::bin_spikes(&read_spikes(&path, &reading)?, &options)?;
        let response = create_response(raster.data, raster.summary.warnings);
        EvaluatedResponse::new(response, &context.syntax, monitor)
    })?;
    response.into_python(py)
}

/// Lists the names of the options of [`bin_spikes`].
#[pyfunction]
pub fn list_bin_option_names() -> Vec<&'static str> {
    [list_option_names::<BinOptions>(), list_option_names::<SpikeOptions>()].concat()
}

fn create_response(data: Dataset, warnings: Vec<Warning>) -> Response<'static> {
    Response { summary: Summary { warnings, ..Summary::default() }, output: Output::Samples(data) }
}
