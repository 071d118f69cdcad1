//! Reading a table of states.

use std::mem;

use maxent_core::Dataset;
use minimax_io::{Expected, Input, InputSource, ReadOptions, read_dataset};

use crate::diagnostics::Error;
use crate::job::DataSource;

/// Reads the columns `column_names` of `input`, or all columns if the list is empty.
pub(super) fn read_state_table(
    input: &impl Input,
    reading: &ReadOptions,
    column_names: &[String],
) -> Result<Dataset, Error> {
    let requirements =
        Expected { variable_names: column_names, rows_are_states: true, ..Expected::default() };
    Ok(read_dataset(input.as_source(), reading, requirements)?)
}

/// Reads the only table of `source` with `read`. The row names of a table in memory become its
/// state labels.
pub(super) fn read_source(
    source: DataSource,
    read: impl FnOnce(&InputSource) -> Result<Dataset, Error>,
) -> Result<Dataset, Error> {
    let table = source.get_single_table()?;
    let mut data = source.read_dataset(|_| read(&table))?;
    if !data.metadata.row_names.is_empty() {
        data.metadata.state_labels = mem::take(&mut data.metadata.row_names);
    }
    Ok(data)
}
