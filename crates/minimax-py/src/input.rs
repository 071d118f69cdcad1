//! The conversion of Python data and options into a [`Request`].

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::slice;

use minimax_entropy::Error;
use minimax_entropy::io::{Array, CompressedIndices, GreyImage};
use minimax_entropy::job::{CategoricalTarget, DataSource, MemoryTable, OptionMap, Request};
use numpy::{PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::context::Context;
use crate::options::{parse_json, take_read_options};

/// The data of a call.
#[derive(FromPyObject)]
pub enum InputData<'py> {
    /// A table.
    Table(InputTable<'py>),
    /// The grey levels of an image, from 0 to 65,535.
    Image(PyReadonlyArray2<'py, u16>),
    /// The path of a file.
    File(PathBuf),
}

/// The fields of `_table.Table`, which documents them.
#[derive(FromPyObject)]
pub struct InputTable<'py> {
    data: PyReadonlyArray1<'py, u8>,
    dtype: String,
    shape: [usize; 2],
    column_major: bool,
    sparse_indices: Option<SparseIndices<'py>>,
    column_names: Option<Vec<String>>,
    row_names: Vec<String>,
    groups: Vec<String>,
    categories: BTreeMap<String, Vec<String>>,
    target: Option<Target<'py>>,
}

/// The fields of `_table.SparseIndices`.
#[derive(FromPyObject)]
struct SparseIndices<'py> {
    indptr: PyReadonlyArray1<'py, usize>,
    indices: PyReadonlyArray1<'py, u32>,
}

/// The fields of `_table.Target`.
#[derive(FromPyObject)]
struct Target<'py> {
    name: String,
    classes: Vec<String>,
    labels: PyReadonlyArray1<'py, u32>,
}

impl InputTable<'_> {
    /// Borrows the table in a form that can be read without the GIL.
    fn to_memory_table(&self) -> PyResult<MemoryTable<'_>> {
        let compressed = match &self.sparse_indices {
            Some(SparseIndices { indptr, indices }) => {
                Some(CompressedIndices { indptr: indptr.as_slice()?, indices: indices.as_slice()? })
            }
            None => None,
        };
        let target = match &self.target {
            Some(Target { name, classes, labels }) => {
                Some(CategoricalTarget { name, classes, labels: labels.as_slice()? })
            }
            None => None,
        };
        let array = Array {
            data: self.data.as_slice()?,
            dtype: &self.dtype,
            shape: self.shape,
            column_major: self.column_major,
            compressed,
            column_names: self.column_names.clone(),
        };
        Ok(MemoryTable {
            array,
            row_names: &self.row_names,
            groups: &self.groups,
            categories: &self.categories,
            target,
        })
    }
}

/// Runs `task` in `context` on the request with `data` and the JSON object `options`, which holds
/// both the read options and those of the job or operation.
///
/// # Errors
///
/// Raises `ValueError` if a read option is invalid. See also [`Context::run`].
pub fn run_request<Output: Send>(
    py: Python,
    data: Option<&InputData>,
    options: &str,
    context: &Context,
    task: impl FnOnce(&Request) -> Result<Output, Error> + Send,
) -> PyResult<Output> {
    let table;
    let image;
    let data = match data {
        None => DataSource::Files(&[]),
        Some(InputData::File(path)) => DataSource::Files(slice::from_ref(path)),
        Some(InputData::Table(input)) => {
            table = input.to_memory_table()?;
            DataSource::Table(&table)
        }
        Some(InputData::Image(pixels)) => {
            image = GreyImage {
                width: pixels.shape()[1],
                pixels: pixels.as_array().iter().copied().collect(),
                warnings: Vec::new(),
            };
            DataSource::Image(&image)
        }
    };
    let mut options: OptionMap = parse_json(options)?;
    context.run(py, |monitor| {
        let reading = take_read_options(&mut options)?;
        task(&Request { data, reading, options, monitor, syntax: &context.syntax })
    })
}
