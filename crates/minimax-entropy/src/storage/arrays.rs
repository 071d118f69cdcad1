//! Samples and matrices, saved as CSV or `.npy`.

use std::path::Path;

use maxent_core::{Dataset, Monitor};
use minimax_io::write::{ArrayFormat, write_files};

use crate::diagnostics::{Error, StorageError};

/// Computes one row of a square matrix that is too large to hold, given the row's index.
pub type RowFunction<'a> = Box<dyn Fn(usize) -> Vec<f64> + Send + Sync + 'a>;

/// Writes one row for each sample of `data`, as CSV or `.npy` by the extension of `path`.
///
/// # Errors
///
/// Fails if the extension is neither, or if writing fails or `monitor` cancels it. No file is
/// replaced then.
pub fn save_samples(data: &Dataset, path: &Path, monitor: &dyn Monitor) -> Result<(), Error> {
    let format = select_format(path)?;
    Ok(write_files(&[(path.into(), &|writer| format.write_samples(writer, data, monitor))])?)
}

/// Writes the square matrix over the variables `names`, as CSV or `.npy`.
pub(crate) fn save_matrix(
    names: &[String],
    compute_row: &(dyn Fn(usize) -> Vec<f64> + Sync),
    path: &Path,
    monitor: &dyn Monitor,
) -> Result<(), Error> {
    let format = select_format(path)?;
    Ok(write_files(&[(path.into(), &|writer| {
        format.write_matrix(writer, names, compute_row, monitor)
    })])?)
}

fn select_format(path: &Path) -> Result<ArrayFormat, StorageError> {
    ArrayFormat::from_path(path).ok_or_else(|| StorageError::UnknownExtension {
        path: path.into(),
        expected: &["csv", "npy"],
    })
}
