//! Reads one input as a data set, a square matrix or bytes.

use std::path::Path;

use maxent_core::{Dataset, RealSamples, Values};

use crate::dataset::build_dataset;
use crate::error::kind::ReadErrorKind;
use crate::error::{ReadError, with_path};
use crate::input::{Input, InputSource};
use crate::options::{Axis, Expected, ReadOptions};
use crate::request::ReadRequest;
use crate::source::Source;

/// Reads a table of samples from `input`, as `options` specify and `expected` requires.
///
/// The path `-` means standard input. A file may be gzipped, or be the only member of a zip
/// archive.
///
/// # Errors
///
/// Fails if the input is unreadable, malformed, ambiguous or too large, if `options` name a
/// variable or array that it lacks, or if its values do not meet `expected`.
pub fn read_dataset(
    input: impl Input,
    options: &ReadOptions,
    expected: Expected,
) -> Result<Dataset, ReadError> {
    read_input(input.as_source(), ReadRequest::new(options, expected))
}

/// Reads a file or an in-memory array as a data set.
pub(crate) fn read_input(input: InputSource, request: ReadRequest) -> Result<Dataset, ReadError> {
    with_path(input.get_display_path(), || match input {
        InputSource::Path(path) => {
            read_source(Source::open(path, request.get_array_name())?, request)
        }
        InputSource::Array(array) => {
            request.options.validate()?;
            let options = ReadOptions {
                variables: request.options.variables.or(Some(Axis::Columns)),
                ..request.options.clone()
            };
            build_dataset(array.to_raw_array()?, ReadRequest { options: &options, ..request })
        }
    })
}

/// Reads an open file as a data set.
pub(crate) fn read_source(source: Source, request: ReadRequest) -> Result<Dataset, ReadErrorKind> {
    request.options.validate()?;
    build_dataset(source.read_array(request)?, request)
}

/// Reads a square matrix, such as a covariance matrix, from `input`.
///
/// `options.columns` and `options.drop` select both rows and columns. `options.groups`,
/// `options.missing` and `options.binarize` are ignored.
///
/// # Errors
///
/// Fails as [`read_dataset`] does, or if the matrix is not square.
pub fn read_matrix(input: impl Input, options: &ReadOptions) -> Result<Dataset, ReadError> {
    let layout_options = ReadOptions {
        array: options.array.clone(),
        header: options.header,
        names: options.names.clone(),
        variables: options.variables.or(Some(Axis::Columns)),
        ..ReadOptions::default()
    };
    let data = read_dataset(input.as_source(), &layout_options, Expected::default())?;
    with_path(input.as_source().get_display_path(), || {
        let (column_count, row_count) = data.values().shape();
        if row_count != column_count {
            return Err(ReadErrorKind::NotSquare { row_count, column_count });
        }
        let request = ReadRequest::new(options, Expected::default());
        let selected = request.select_variables(data.names(), &[])?;
        let matrix = data.values().to_real();
        let values = RealSamples::from_fn(selected.len(), selected.len(), |row, column| {
            matrix.row(selected[row])[selected[column]]
        });
        let names = selected.iter().map(|&variable| data.names()[variable].clone()).collect();
        let mut submatrix = Dataset::new(names, Values::Real(values))?;
        submatrix.warnings.clone_from(&data.warnings);
        Ok(submatrix)
    })
}

/// Reads all bytes of the file at `path`, such as a saved model.
///
/// # Errors
///
/// Fails if the file cannot be opened or read.
pub fn read_file(path: &Path) -> Result<Vec<u8>, ReadError> {
    std::fs::read(path).map_err(|error| ReadError::new(path, error))
}
