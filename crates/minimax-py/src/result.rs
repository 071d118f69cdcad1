//! The result of any job, and the operations of its model.

use std::path::PathBuf;

use minimax_entropy::diagnostics::StorageError;
use minimax_entropy::dynamic::{FileContents, JobResult};
use minimax_entropy::{Error, Registry};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::context::Context;
use crate::errors::create_exception;
use crate::input::{InputData, run_request};
use crate::output::{EvaluatedResponse, PyResponse, convert_json, convert_table};
use crate::syntax::PythonSyntax;

/// The result of a job, either just computed or restored from its files.
#[pyclass(frozen, name = "JobResult", module = "minimax_entropy._core")]
pub struct PyJobResult {
    /// The result.
    pub result: JobResult,
    /// The syntax of the call that ran the job, in which the summary's warnings are rendered.
    pub syntax: PythonSyntax,
    /// The columns of each table that has been requested, by file name. Creating one table computes
    /// the derived columns of all of them, which can be slow.
    table_cache: Py<PyDict>,
}

impl PyJobResult {
    /// Wraps the `result` of a call with `syntax`.
    pub fn new(py: Python, result: JobResult, syntax: PythonSyntax) -> Self {
        Self { result, syntax, table_cache: PyDict::new(py).unbind() }
    }
}

/// Runs the job `job_name` on `data`, with the JSON object `options`.
///
/// # Errors
///
/// Raises `ValueError` if there is no such job, or if the data or an option is invalid.
#[pyfunction]
pub fn run_job(
    py: Python,
    job_name: &str,
    data: InputData,
    options: &str,
    context: Context,
) -> PyResult<PyJobResult> {
    let result = run_request(py, Some(&data), options, &context, |request| {
        JobResult::run(Registry::built_in(), job_name, request)
    })?;
    Ok(PyJobResult::new(py, result, context.syntax))
}

/// Loads the output directory or the model file at `path`.
///
/// # Errors
///
/// Raises `ValueError` if a file cannot be read, or if the model is invalid.
#[pyfunction]
pub fn load_result(py: Python, path: PathBuf) -> PyResult<PyJobResult> {
    let result = Context::default().run(py, |_| JobResult::load(Registry::built_in(), &path))?;
    Ok(PyJobResult::new(py, result, PythonSyntax::default()))
}

#[pymethods]
impl PyJobResult {
    /// Restores a pickled result from the contents of its `files`.
    #[new]
    fn from_files(py: Python, files: FileContents) -> PyResult<Self> {
        let result =
            Context::default().run(py, |_| JobResult::from_files(Registry::built_in(), files))?;
        Ok(Self::new(py, result, PythonSyntax::default()))
    }

    fn __getnewargs__(&self, py: Python) -> PyResult<(FileContents,)> {
        Ok((Context::default().run(py, |_| self.result.to_files(&self.syntax))?,))
    }

    /// The name of the model's family.
    #[getter]
    fn family_name(&self) -> &'static str {
        self.result.model().family_name()
    }

    /// Returns the summary as a dict, which is empty if only the model file was loaded.
    fn get_summary<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let summary = self.result.get_summary(&self.syntax);
        convert_json(py, &summary.map_err(|error| create_exception(&error, &self.syntax))?)
    }

    /// Returns the options that repeat the fit as a dict, with the read options under `reading`.
    fn to_options<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        convert_json(py, &self.result.model().to_options().into())
    }

    /// Lists the names of the model's variables, or returns `None` if it has no fixed list.
    fn list_variable_names(&self) -> Option<Vec<String>> {
        self.result.model().list_variable_names()
    }

    /// Returns the columns of the table `file_name`, or `None` if the result lacks it. They are
    /// cached, so the caller must not modify them.
    fn get_table<'py>(
        &self,
        py: Python<'py>,
        file_name: &str,
    ) -> PyResult<Option<Bound<'py, PyAny>>> {
        let table_cache = self.table_cache.bind(py);
        if !table_cache.contains(file_name)? {
            let table = Context::default().run(py, |_| match self.result.get_table(file_name) {
                Err(Error::Storage(StorageError::MissingTable { .. })) => Ok(None),
                table => table.map(Some),
            })?;
            if let Some(table) = table {
                table_cache.set_item(file_name, convert_table(py, &table)?)?;
            }
        }
        table_cache.get_item(file_name)
    }

    /// Runs the model's `operation` on `data`, with the JSON object `options`.
    fn call(
        &self,
        py: Python,
        operation: &str,
        data: Option<InputData>,
        options: &str,
        context: Context,
    ) -> PyResult<PyResponse> {
        let response = run_request(py, data.as_ref(), options, &context, |request| {
            let response = self.result.call(operation, request)?;
            EvaluatedResponse::new(response, request.syntax, request.monitor)
        })?;
        response.into_python(py)
    }

    /// Writes the model in the format that the extension of `path` selects.
    fn export(&self, py: Python, path: PathBuf, context: Context) -> PyResult<()> {
        context.run(py, |monitor| self.result.model().run_export(&path, monitor))?;
        Ok(())
    }

    /// Writes the result into `directory`, and returns the directory that holds it.
    fn save(&self, py: Python, directory: PathBuf) -> PyResult<PathBuf> {
        Context::default().run(py, |_| self.result.save(&directory, &self.syntax))
    }
}
