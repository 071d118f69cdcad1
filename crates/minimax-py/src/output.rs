//! The conversion of summaries, tables and other outputs into NumPy arrays and plain Python.

use minimax_entropy::diagnostics::Syntax;
use minimax_entropy::drawing::Report;
use minimax_entropy::io::check_memory;
use minimax_entropy::job::{ColumnValues, Output, Response, RowFunction, Table};
use minimax_entropy::{Dataset, Error, Monitor, Values};
use numpy::{Element, PyArray1, PyArrayMethods};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use rayon::prelude::*;
use serde_json::Value;

use crate::report::PyReport;

/// The result of an operation, as Python objects.
#[pyclass(frozen, get_all, name = "Response", module = "minimax_entropy._core")]
pub struct PyResponse {
    /// A dict of the metrics, with the keys `warnings` and `warning_codes`.
    summary: Py<PyAny>,
    /// `None`, a 2-D array, a dict of columns, a list of images, or a `Report`.
    output: Py<PyAny>,
    /// The names of the columns of a 2-D array. Other outputs have none.
    column_names: Vec<String>,
}

/// A response with all its lazy output computed, which is done without the GIL.
pub struct EvaluatedResponse<'a> {
    summary: Value,
    output: EvaluatedOutput<'a>,
    column_names: Vec<String>,
}

enum EvaluatedOutput<'a> {
    None,
    Integers(DenseArray<i8>),
    Floats(DenseArray<f64>),
    Table(Table<'a>),
    Images(Vec<DenseArray<u8>>),
    Report(Report),
}

/// The buffer of a 2-D array.
struct DenseArray<Item> {
    values: Vec<Item>,
    shape: [usize; 2],
    is_column_major: bool,
}

impl<'a> EvaluatedResponse<'a> {
    /// Computes the output of `response`, and renders its warnings in `syntax`.
    ///
    /// # Errors
    ///
    /// Fails if the output does not fit in memory, or if `monitor` cancels the work.
    pub fn new(
        response: Response<'a>,
        syntax: &dyn Syntax,
        monitor: &dyn Monitor,
    ) -> Result<Self, Error> {
        let mut column_names = Vec::new();
        let output = match response.output {
            Output::None => EvaluatedOutput::None,
            Output::Table(table) => EvaluatedOutput::Table(table),
            Output::Report(report) => EvaluatedOutput::Report(report),
            Output::Samples(data) => {
                column_names = data.names().into();
                unpack_samples(&data)
            }
            Output::Matrix { names, compute_row } => {
                column_names = names;
                EvaluatedOutput::Floats(compute_matrix(column_names.len(), &compute_row, monitor)?)
            }
            Output::Images(images) => {
                let draw_image = |index| {
                    let image = (images.draw)(index, monitor)?;
                    let shape = [image.height(), image.width];
                    Ok(DenseArray { values: image.to_8_bit(), shape, is_column_major: false })
                };
                EvaluatedOutput::Images(
                    (0..images.count).map(draw_image).collect::<Result<_, Error>>()?,
                )
            }
        };
        Ok(Self { summary: response.summary.to_json(syntax), output, column_names })
    }

    /// Converts the response into Python objects. Arrays are moved, not copied.
    ///
    /// # Errors
    ///
    /// Fails if Python cannot allocate an object.
    pub fn into_python(self, py: Python) -> PyResult<PyResponse> {
        let output = match self.output {
            EvaluatedOutput::None => py.None(),
            EvaluatedOutput::Integers(array) => array.into_numpy(py)?.unbind(),
            EvaluatedOutput::Floats(array) => array.into_numpy(py)?.unbind(),
            EvaluatedOutput::Table(table) => convert_table(py, &table)?.into_py_any(py)?,
            EvaluatedOutput::Report(report) => PyReport(report).into_py_any(py)?,
            EvaluatedOutput::Images(images) => {
                let arrays = images.into_iter().map(|image| image.into_numpy(py));
                arrays.collect::<PyResult<Vec<_>>>()?.into_py_any(py)?
            }
        };
        let summary = convert_json(py, &self.summary)?.unbind();
        Ok(PyResponse { summary, output, column_names: self.column_names })
    }
}

impl<Item: Element> DenseArray<Item> {
    fn into_numpy(self, py: Python) -> PyResult<Bound<PyAny>> {
        let [row_count, column_count] = self.shape;
        let values = PyArray1::from_vec(py, self.values);
        if self.is_column_major {
            values.reshape([column_count, row_count])?.getattr("T")
        } else {
            Ok(values.reshape(self.shape)?.into_any())
        }
    }
}

/// Unpacks `data` into a row for each sample: of 8-bit integers if it is binary and both values
/// fit, and otherwise of floats.
fn unpack_samples(data: &Dataset) -> EvaluatedOutput<'static> {
    let sample_count = data.sample_count();
    let variable_count = data.variable_count();
    let shape = [sample_count, variable_count];
    let is_i8 = |value: f64| f64::from(value as i8) == value;
    match data.values() {
        Values::Binary(samples, coding) if is_i8(coding.silent) && is_i8(coding.active) => {
            let levels = [coding.silent as i8, coding.active as i8];
            let mut values = Vec::with_capacity(sample_count * variable_count);
            for variable in 0..variable_count {
                let get_level = |sample| levels[usize::from(samples.is_active(variable, sample))];
                values.extend((0..sample_count).map(get_level));
            }
            EvaluatedOutput::Integers(DenseArray { values, shape, is_column_major: true })
        }
        values => {
            let samples = values.to_real();
            let columns: Vec<_> =
                (0..variable_count).map(|variable| samples.row(variable)).collect();
            let values = columns.concat();
            EvaluatedOutput::Floats(DenseArray { values, shape, is_column_major: true })
        }
    }
}

/// Computes all rows of a `size` × `size` matrix, in parallel.
fn compute_matrix(
    size: usize,
    compute_row: &RowFunction,
    monitor: &dyn Monitor,
) -> Result<DenseArray<f64>, Error> {
    check_memory(size_of::<f64>() as f64 * (size as f64).powi(2))?;
    let mut values = vec![0.0; size * size];
    values.par_chunks_mut(size.max(1)).enumerate().try_for_each(|(index, row)| {
        if monitor.should_stop() {
            return Err(Error::Interrupted);
        }
        for (cell, value) in row.iter_mut().zip(compute_row(index)) {
            *cell = value;
        }
        Ok(())
    })?;
    Ok(DenseArray { values, shape: [size, size], is_column_major: false })
}

/// Converts `table` into a dict of columns: arrays of `int64`, `float64` (with NaN for an unknown
/// value) or `bool`, and lists of `str`.
///
/// # Errors
///
/// Fails if Python cannot allocate an object.
pub fn convert_table<'py>(py: Python<'py>, table: &Table) -> PyResult<Bound<'py, PyDict>> {
    let columns = PyDict::new(py);
    for column in table.columns() {
        let values = match &column.values {
            ColumnValues::Counts(counts) => {
                PyArray1::from_iter(py, counts.iter().map(|&count| count as i64)).into_any()
            }
            ColumnValues::Numbers(numbers) => {
                let numbers = numbers.iter().map(|number| number.unwrap_or(f64::NAN));
                PyArray1::from_iter(py, numbers).into_any()
            }
            ColumnValues::Flags(flags) => PyArray1::from_slice(py, flags).into_any(),
            ColumnValues::Texts(texts) => PyList::new(py, texts)?.into_any(),
        };
        columns.set_item(&column.name, values)?;
    }
    Ok(columns)
}

/// Converts `value` into the object that `json.loads` would give for it.
///
/// # Errors
///
/// Fails if Python cannot allocate an object.
pub fn convert_json<'py>(py: Python<'py>, value: &Value) -> PyResult<Bound<'py, PyAny>> {
    match value {
        Value::Null => Ok(py.None().into_bound(py)),
        Value::Bool(flag) => flag.into_bound_py_any(py),
        Value::Number(number) if let Some(integer) = number.as_u64() => {
            integer.into_bound_py_any(py)
        }
        Value::Number(number) if let Some(integer) = number.as_i64() => {
            integer.into_bound_py_any(py)
        }
        Value::Number(number) => number.as_f64().into_bound_py_any(py),
        Value::String(text) => text.into_bound_py_any(py),
        Value::Array(items) => {
            let items = items.iter().map(|item| convert_json(py, item));
            items.collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
        }
        Value::Object(entries) => {
            let dict = PyDict::new(py);
            for (key, entry) in entries {
                dict.set_item(key, convert_json(py, entry)?)?;
            }
            Ok(dict.into_any())
        }
    }
}
