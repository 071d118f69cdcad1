//! A report that Python can render or save.

use std::path::PathBuf;

use minimax_entropy::drawing::Report;
use minimax_entropy::{check_report_destination, render_report_html, save_report};
use pyo3::prelude::*;

use crate::context::Context;

/// A report whose figures have not been rendered yet.
#[pyclass(frozen, name = "Report", module = "minimax_entropy._core")]
pub struct PyReport(pub Report);

#[pymethods]
impl PyReport {
    /// Renders the report as one HTML page.
    fn render_html(&self, py: Python) -> PyResult<String> {
        Context::default().run(py, |_| render_report_html(&self.0))
    }

    /// Writes the page to `path`, and the figures into `figure_directory` if that is given.
    fn save(&self, py: Python, path: PathBuf, figure_directory: Option<PathBuf>) -> PyResult<()> {
        let figure_directory = figure_directory.as_deref();
        Context::default().run(py, |_| {
            check_report_destination(&path, figure_directory, &[])?;
            save_report(&self.0, &path, figure_directory, &[])
        })
    }
}
