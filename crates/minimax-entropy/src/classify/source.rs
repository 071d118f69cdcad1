//! The conversion of a binding's in-memory table to a [`Frame`].

use maxent_core::{Column, Frame};
use minimax_io::{Array, ReadOptions};

use crate::diagnostics::Error;
use crate::job::MemoryTable;

/// The NumPy type string of a little-endian `f64`.
const F64_DTYPE: &str = "<f8";

/// Returns whether `reading` or the list of `categorical` columns changes any column, so that a
/// sparse table must pass through the reader.
pub(super) fn has_column_transforms(reading: &ReadOptions, categorical: &[String]) -> bool {
    reading.binarize.is_some()
        || !reading.columns.is_empty()
        || !reading.drop.is_empty()
        || !categorical.is_empty()
}

/// Converts `table` to a frame with its groups and categories, but without its separate target.
///
/// A sparse table is converted directly unless `requires_reader`. Any other is passed to `read`.
pub(super) fn convert_table(
    table: &MemoryTable,
    requires_reader: bool,
    read: impl FnOnce(&[Array]) -> Result<Frame, Error>,
) -> Result<Frame, Error> {
    let array = &table.array;
    let mut frame = if !requires_reader && let Some(columns) = extract_sparse_columns(array) {
        let create_index_names = || (0..columns.len()).map(|index| index.to_string()).collect();
        let names = array.column_names.clone().unwrap_or_else(create_index_names);
        Frame::new(array.shape[0], names, columns)?
    } else {
        read(std::slice::from_ref(array))?
    };
    // The target is separate, so index names are as stable as real ones.
    frame.has_names = true;
    frame.metadata.groups = table.groups.into();
    let row_count = frame.row_count();
    Ok(frame.map_columns(|name, column| match table.categories.get(name) {
        Some(categories) => decode_categories(&column, categories, row_count),
        None => column,
    })?)
}

/// Appends the separate target of `table`, if it has one, to `frame` as the column `name`.
pub(super) fn append_target(frame: Frame, table: &MemoryTable, name: &str) -> Result<Frame, Error> {
    let Some(target) = table.target else { return Ok(frame) };
    let column = Column::Categories(target.classes.into(), target.labels.into());
    Ok(frame.with_column(name.into(), column)?)
}

/// Converts a `column` of indices into `categories` to a categorical column.
fn decode_categories(column: &Column, categories: &[String], row_count: usize) -> Column {
    let (distinct_indices, codes) = column.to_categories(row_count);
    let names = distinct_indices
        .iter()
        .filter_map(|index| categories.get(index.parse::<usize>().ok()?).cloned())
        .collect();
    Column::Categories(names, codes)
}

/// Returns the columns of `array` if it is a valid CSC matrix of finite `f64` values.
fn extract_sparse_columns(array: &Array) -> Option<Vec<Column>> {
    if !array.column_major || array.dtype != F64_DTYPE {
        return None;
    }
    let compressed = array.compressed.as_ref()?;
    let (elements, _) = array.data.as_chunks();
    let extract_column = |&[start, end]: &[usize; 2]| {
        let rows = compressed.indices.get(start..end)?;
        let values: Vec<f64> =
            elements.get(start..end)?.iter().map(|&bytes| f64::from_le_bytes(bytes)).collect();
        let is_finite = values.iter().all(|value| value.is_finite());
        is_finite.then(|| Column::from_sparse(array.shape[0], rows.into(), values))
    };
    compressed.indptr.array_windows().map(extract_column).collect()
}
