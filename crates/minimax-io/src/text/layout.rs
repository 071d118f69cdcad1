//! Detects the layout of a text table from its first lines: the separator, the margins, the header
//! and the label columns.

use std::ops::Range;

use super::head::{
    HeadRow, count_distinct_cells, has_distinct_cells, is_index_sequence, is_row_label_column,
    is_text_column,
};
use super::header::TableStart;
use super::records::{RecordReader, Separator};
use super::token;
use crate::column_names::{is_identifier_name, is_time_name};
use crate::error::kind::ReadErrorKind;
use crate::request::ReadRequest;
use crate::warning::ReadWarning;

/// The number of values that is needed to identify a column of timestamps or identifiers.
const MIN_METADATA_VALUES: usize = 4;

/// The structure of a text table. A line has a blank margin, then label columns, then values.
pub(super) struct TableLayout {
    pub separator: Separator,
    /// The number of blank cells at the start of each line.
    pub margin_width: usize,
    /// The cell that labels each row: the first label column, if there is one.
    pub label_column: Option<usize>,
    /// The cells that hold values.
    pub value_columns: Range<usize>,
    /// One name per cell of a line, if there is a header.
    pub header: Option<Vec<String>>,
    /// The byte offset of the first data row.
    pub data_offset: usize,
    /// The most important assumption that could be wrong.
    pub warning: Option<ReadWarning>,
}

impl TableLayout {
    /// Detects the layout of the table that `text` starts.
    pub fn detect(text: &[u8], request: ReadRequest) -> Result<Self, ReadErrorKind> {
        let rows_are_states = request.expected.rows_are_states;
        let separator = match Separator::detect(text) {
            // In a table of states, a digit string is one number.
            Separator::Digits if rows_are_states => Separator::Spaces,
            separator => separator,
        };
        let (comments, rows): (Vec<HeadRow>, Vec<HeadRow>) = RecordReader::new(text, separator)
            .take_head()
            .map(|record| HeadRow::new(record, text, separator.allows_decimal_comma()))
            .partition(|row| row.record.is_comment());
        let columns =
            detect_column_range(&rows, request.allows_text()).ok_or(ReadErrorKind::NoTable)?;
        let table = TableStart::detect(&rows, &comments, &columns, separator, request)?;
        let get_name =
            |column: usize| table.header.as_ref()?.get(column).filter(|name| !name.is_empty());

        let mut label_count = columns
            .clone()
            .take_while(|&column| is_label_column(&table, column, columns.start, request))
            .count();
        let mut warning = None;
        // In a classifier's table, a column that looks like an index can be a dose or a price.
        if request.allows_text()
            && label_count > 0
            && let Some(name) = get_name(columns.start)
            && !is_identifier_name(name)
            && table.data_rows[0]
                .record
                .cells
                .get(columns.start)
                .is_some_and(token::is_formatted_number)
        {
            warning = Some(ReadWarning::RowNameColumn { column: name.clone() });
        }
        let next_column = columns.start + label_count;
        if !rows_are_states
            && columns.len() > label_count + 2
            && let Some(name) = get_name(next_column)
            && !request.is_requested(name)
            && let Some(exclusion) = detect_metadata_column(name, table.data_rows, next_column)
        {
            warning = Some(exclusion);
            label_count += 1;
        }
        if request.options.header.is_none() && table.header.is_none() {
            let first_numbers: Vec<f64> = table.data_rows[0].iter_numbers(0).collect();
            if first_numbers.len() > 1 && is_index_sequence(&first_numbers) {
                warning = Some(ReadWarning::PossibleHeader);
            }
        }
        Ok(Self {
            separator,
            margin_width: columns.start,
            label_column: (label_count > 0).then_some(columns.start),
            value_columns: columns.start + label_count..columns.end,
            header: table.header,
            data_offset: table.data_offset,
            warning,
        })
    }
}

/// Returns the cells that the table occupies: the most frequent row length, less blank margins.
fn detect_column_range(rows: &[HeadRow], allows_text: bool) -> Option<Range<usize>> {
    let mut lengths: Vec<usize> = rows
        .iter()
        .filter(|row| row.has_number() || (allows_text && row.count_filled_cells() > 0))
        .map(|row| row.values.len())
        .collect();
    lengths.sort_unstable();
    let length = lengths.chunk_by(usize::eq).max_by_key(|run| run.len())?[0];
    let is_title =
        |row: &HeadRow| row.count_filled_cells() <= 1 && row.count_text_cells() > 0 && length != 1;
    let is_used = |&column: &usize| rows.iter().any(|row| !row.is_blank(column) && !is_title(row));
    Some((0..length).find(is_used).unwrap_or(0)..(0..length).rfind(is_used).unwrap_or(0) + 1)
}

/// Returns whether `column` labels the rows of a table that starts at `first_column`.
fn is_label_column(
    table: &TableStart,
    column: usize,
    first_column: usize,
    request: ReadRequest,
) -> bool {
    let rows = table.data_rows;
    match table.header.as_ref().map(|names| names[column].as_str()) {
        // The unnamed index of pandas or R.
        Some("" | "Unnamed: 0") if rows.len() <= 2 || count_distinct_cells(rows, column) > 2 => {
            true
        }
        Some(name) if request.allows_text() && request.is_requested(name) => false,
        // In a table of states, consecutive integers are values and not an index.
        _ => {
            column == first_column
                && is_row_label_column(rows, column)
                && (!request.expected.rows_are_states || is_text_column(rows, column))
        }
    }
}

/// Returns a warning if the numeric `column`, called `name`, holds timestamps or identifiers.
fn detect_metadata_column(name: &str, rows: &[HeadRow], column: usize) -> Option<ReadWarning> {
    let values: Vec<f64> = rows.iter().filter_map(|row| *row.values.get(column)?).collect();
    if values.len() < MIN_METADATA_VALUES {
        None
    } else if is_time_name(name) && values.is_sorted_by(|previous, next| previous < next) {
        Some(ReadWarning::TimeColumn { column: name.into() })
    } else if is_identifier_name(name)
        && has_distinct_cells(rows, column)
        && values.iter().all(|value| value.fract() == 0.0)
    {
        Some(ReadWarning::IdentifierColumn { column: name.into() })
    } else {
        None
    }
}
