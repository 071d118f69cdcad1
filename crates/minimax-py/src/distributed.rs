//! The steps of a network fit that Dask distributes: sums over chunks, and the bootstrap.

use minimax_entropy::job::Request;
use minimax_entropy::network::{BootstrapReplicate, SufficientStatistics};
use minimax_entropy::{Coding, Error, FitOptions, Fitted, Registry};
use numpy::{PyArray1, PyArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::context::Context;
use crate::input::{InputData, run_request};
use crate::options::parse_json;
use crate::result::PyJobResult;

/// [`SufficientStatistics`] as a dict, which Dask can send between machines.
#[derive(FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
pub struct Sums<'py> {
    sample_count: usize,
    /// The silent and the active value of binary data.
    coding: Option<[f64; 2]>,
    means: Vec<f64>,
    pair_sums: Bound<'py, PyArray1<f64>>,
}

impl<'py> Sums<'py> {
    fn from_statistics(py: Python<'py>, statistics: SufficientStatistics) -> Self {
        Self {
            sample_count: statistics.sample_count,
            coding: statistics.coding.map(|coding| [coding.silent, coding.active]),
            means: statistics.means,
            pair_sums: PyArray1::from_vec(py, statistics.pair_sums),
        }
    }

    fn into_statistics(self) -> PyResult<SufficientStatistics> {
        Ok(SufficientStatistics {
            sample_count: self.sample_count,
            coding: self.coding.map(|[silent, active]| Coding { silent, active }),
            means: self.means,
            pair_sums: self.pair_sums.to_vec()?,
        })
    }
}

fn parse_fit_options(request: &Request) -> Result<FitOptions, Error> {
    Ok(FitOptions { reading: request.reading.clone(), ..request.parse_options("a network")? })
}

/// Computes the sufficient statistics of one chunk of `data`, for a fit with the JSON `options`.
///
/// # Errors
///
/// Raises `ValueError` if the data or an option is invalid.
#[pyfunction]
pub fn compute_sums<'py>(
    py: Python<'py>,
    data: InputData,
    options: &str,
    context: Context,
) -> PyResult<Sums<'py>> {
    let statistics = run_request(py, Some(&data), options, &context, |request| {
        let job = Registry::built_in().network_job();
        let options = parse_fit_options(request)?;
        let data = request.data.read_dataset(|tables| job.read_data(tables, &options))?;
        job.compute_sums(&data, &options)
    })?;
    Ok(Sums::from_statistics(py, statistics))
}

/// Returns the sufficient statistics of the samples of `left` and `right` together.
///
/// # Errors
///
/// Raises `ValueError` if their variables or their binary values differ.
#[pyfunction]
pub fn merge_sums<'py>(
    py: Python<'py>,
    left: Sums,
    right: Sums,
    context: Context,
) -> PyResult<Sums<'py>> {
    let left = left.into_statistics()?;
    let right = right.into_statistics()?;
    Ok(Sums::from_statistics(py, context.run(py, |_| left.merge(right))?))
}

/// Fits a network to `sums` over the variables `variable_names`, with the JSON `options`.
///
/// # Errors
///
/// Raises `ValueError` if an option is invalid, or needs the samples.
#[pyfunction]
pub fn fit_sums(
    py: Python,
    sums: Sums,
    variable_names: Vec<String>,
    options: &str,
    context: Context,
) -> PyResult<PyJobResult> {
    let statistics = sums.into_statistics()?;
    let fitted = run_request(py, None, options, &context, |request| {
        let job = Registry::built_in().network_job();
        job.fit_sums(&statistics, &variable_names, &parse_fit_options(request)?, request.monitor)
    })?;
    Ok(PyJobResult::new(py, fitted.into(), context.syntax))
}

/// Returns a copy of `result` with the bootstrap that the JSON list `replicates` gives.
/// `group_count` is the number of groups that were resampled, or `None` for blocks.
///
/// # Errors
///
/// Raises `ValueError` unless `result` is a network fitted in this process, and `replicates` are
/// of that network.
#[pyfunction]
pub fn add_bootstrap(
    py: Python,
    result: &PyJobResult,
    replicates: &str,
    group_count: Option<usize>,
) -> PyResult<PyJobResult> {
    let replicates: Vec<BootstrapReplicate> = parse_json(replicates)?;
    let Some(mut fitted) = result.result.downcast_ref::<Fitted>().cloned() else {
        return Err(PyValueError::new_err(
            "a bootstrap can be added only to a network that was fitted in this process",
        ));
    };
    Context::default().run(py, |_| fitted.add_bootstrap(&replicates, group_count))?;
    Ok(PyJobResult::new(py, fitted.into(), result.syntax.clone()))
}
