//! The engine's view of a data set as a table of counts.

use maxent_core::{Dataset, RealSamples};
use maxent_embed::{EmbedError, Table};

use super::error::EmbedJobError;
use crate::diagnostics::Error;

/// Borrows the given `columns` of `counts`, which holds the values of `data`. An error names the
/// row and the column of `data`.
pub(super) fn create_count_table<'a>(
    data: &Dataset,
    counts: &'a RealSamples,
    columns: &[usize],
) -> Result<Table<'a>, Error> {
    let get_row_name = |row: usize| data.metadata.row_names.get(row).cloned();
    let counts_by_state = columns.iter().map(|&column| counts.row(column)).collect();
    Table::new(counts.samples(), counts_by_state).map_err(|error| match error {
        EmbedError::InvalidCount { row, state, value } => EmbedJobError::InvalidCount {
            row,
            row_name: get_row_name(row),
            column_name: data.names()[columns[state]].clone(),
            value,
        }
        .into(),
        EmbedError::EmptyRow { row } => {
            EmbedJobError::EmptyRow { row, row_name: get_row_name(row) }.into()
        }
        error => error.into(),
    })
}
