//! Detects where a text table starts, and whether it has a header.
//!
//! In every function, `columns` is the range of cells that the table occupies.

use std::collections::BTreeSet;
use std::ops::Range;

use super::head::{
    HeadRow, has_distinct_cells, is_index_sequence, is_row_label_column, is_text_column,
};
use super::records::Separator;
use crate::error::kind::ReadErrorKind;
use crate::request::ReadRequest;

/// The number of leading rows that are searched for a header with a requested name.
const MAX_TITLE_ROWS: usize = 10;

/// The number of data rows that is needed to conclude that the first row's values are outliers.
const MIN_ROWS_FOR_OUTLIER_TEST: usize = 10;

/// The start of a table within its head.
pub(super) struct TableStart<'a> {
    /// One name per cell of a line, if the table has a header.
    pub header: Option<Vec<String>>,
    /// The data rows of the head. There is at least one.
    pub data_rows: &'a [HeadRow],
    /// The byte offset of the first data row.
    pub data_offset: usize,
}

impl<'a> TableStart<'a> {
    /// Skips titles and reads the header. `rows` and `comments` partition the head.
    pub fn detect(
        rows: &'a [HeadRow],
        comments: &[HeadRow],
        columns: &Range<usize>,
        separator: Separator,
        request: ReadRequest,
    ) -> Result<Self, ReadErrorKind> {
        let start = rows
            .iter()
            .take(MAX_TITLE_ROWS)
            .position(|row| has_requested_name(row, columns, request))
            .or_else(|| (0..rows.len()).find(|&index| is_table_start(&rows[index..], columns)))
            .ok_or(ReadErrorKind::NoTable)?;
        let first_row = &rows[start];
        let later_rows = &rows[start + 1..];
        let commented_header = comments
            .iter()
            .rfind(|comment| comment.record.offset < first_row.record.offset)
            .and_then(|comment| parse_commented_header(comment, separator, columns));
        let is_first_row_header = match request.options.header {
            Some(true) if commented_header.is_none() => true,
            Some(false) => false,
            _ => {
                has_requested_name(first_row, columns, request)
                    || (request.allows_text() && is_header_of_text(first_row, later_rows, columns))
                    || is_header_of_numbers(first_row, later_rows, columns)
            }
        };

        let data_rows = if is_first_row_header { later_rows } else { &rows[start..] };
        let mut data_offset = data_rows.first().ok_or(ReadErrorKind::NoTable)?.record.offset;
        // A full row that looks like a comment can start with a category such as `#1`.
        if request.allows_text()
            && is_first_row_header
            && let Some(row) = comments.iter().find(|comment| {
                comment.record.offset > first_row.record.offset
                    && comment.values.len() == columns.end
            })
        {
            data_offset = data_offset.min(row.record.offset);
        }

        let mut header = if is_first_row_header {
            Some(first_row.record.parse_names())
        } else if request.options.header == Some(false) {
            None
        } else {
            commented_header
        };
        if let Some(names) = &mut header {
            // R omits the name of the row name column.
            if names.len() + 1 == columns.end && has_distinct_cells(data_rows, columns.start) {
                names.insert(columns.start, String::new());
            }
            if names.len() < columns.end || names[columns.end..].iter().any(|name| !name.is_empty())
            {
                return Err(ReadErrorKind::RaggedRow {
                    line: first_row.record.line_index + 1,
                    cell_count: names.len(),
                    column_count: columns.end,
                });
            }
        }
        Ok(Self { header, data_rows, data_offset })
    }
}

/// Returns whether `row` spans a classifier's table, and contains a name that `request` refers to.
fn has_requested_name(row: &HeadRow, columns: &Range<usize>, request: ReadRequest) -> bool {
    request.allows_text()
        && row.record.count_used_cells() + 1 >= columns.end
        && row.count_filled_cells() >= columns.len().min(2)
        && row
            .record
            .parse_names()
            .iter()
            .enumerate()
            .any(|(column, name)| row.is_text(column) && request.is_requested(name))
}

/// Returns whether the first of `rows` is a header or a data row, and not a title.
fn is_table_start(rows: &[HeadRow], columns: &Range<usize>) -> bool {
    let is_mostly_numeric = |row: &HeadRow| 2 * row.count_text_cells() < row.count_filled_cells();
    let row = &rows[0];
    let filled_count = row.count_filled_cells();
    let is_full = row.record.count_used_cells() == columns.end
        && filled_count + 1 >= columns.len()
        && filled_count >= columns.len().min(2);
    let is_partial_header = filled_count >= 2
        && 2 * filled_count > columns.len()
        && rows.get(1).is_some_and(is_mostly_numeric);
    let is_labelled_data = row.values.len() >= columns.end
        && row.has_number()
        && row.count_text_cells() == 1
        && is_text_column(&rows[1..], columns.start);
    is_mostly_numeric(row) || is_full || is_partial_header || is_labelled_data
}

/// Returns whether `first_row` is the header of the mostly numeric `later_rows`.
fn is_header_of_numbers(
    first_row: &HeadRow,
    later_rows: &[HeadRow],
    columns: &Range<usize>,
) -> bool {
    // The first column can be an index, whose values are not typical of the data.
    let first_data_column =
        columns.start + usize::from(columns.len() > 2 || first_row.is_blank(columns.start));
    let data_value_bits: BTreeSet<u64> = later_rows
        .iter()
        .flat_map(|row| row.iter_numbers(first_data_column))
        .map(f64::to_bits)
        .collect();
    let first_numbers: Vec<f64> = first_row.iter_numbers(columns.start).collect();
    let has_unseen_number =
        first_numbers.iter().any(|number| !data_value_bits.contains(&number.to_bits()));
    let has_only_integers = first_numbers.iter().all(|number| number.fract() == 0.0);
    let has_distinct_names =
        count_distinct_names(&first_row.record.parse_names()) == first_row.count_filled_cells();
    let text_name_count = columns
        .clone()
        .filter(|&column| first_row.is_text(column) && !is_text_column(later_rows, column))
        .count();
    if text_name_count > 0 {
        // A row that fails this test is a data row with a typing error.
        return text_name_count > first_numbers.len()
            || (has_distinct_names && has_only_integers && has_unseen_number);
    }

    let has_unnamed_index =
        first_row.is_blank(columns.start) && is_row_label_column(later_rows, columns.start);
    let is_only_quoted_row = first_row.is_quoted
        && first_row.count_text_cells() == 0
        && !later_rows.iter().any(|row| row.is_quoted);
    // Integer unit ids are names above real-valued traces, or above much smaller counts.
    let data_values: Vec<f64> = data_value_bits.into_iter().map(f64::from_bits).collect();
    let is_data_fractional =
        10 * data_values.iter().filter(|value| value.fract() == 0.0).count() < data_values.len();
    let max_data_value = data_values.iter().copied().fold(0.0, f64::max);
    let outlier_count =
        first_numbers.iter().filter(|&&number| number > 2.0 * max_data_value).count();
    let is_outlier_row =
        later_rows.len() >= MIN_ROWS_FOR_OUTLIER_TEST && 2 * outlier_count > first_numbers.len();
    let differs_from_data = is_data_fractional || is_outlier_row;
    let is_unseen_sequence = is_index_sequence(&first_numbers) && has_unseen_number;
    let has_numeric_names = match first_numbers.len() {
        0 | 1 => false,
        2 => is_unseen_sequence && (data_values.len() == 2 || differs_from_data),
        _ => is_unseen_sequence || data_values.len() <= 2 || differs_from_data,
    };
    !later_rows.is_empty()
        && has_distinct_names
        && (is_only_quoted_row || has_unnamed_index || (has_only_integers && has_numeric_names))
}

/// Returns whether each filled cell of `first_row` is text that does not recur in its column.
fn is_header_of_text(first_row: &HeadRow, later_rows: &[HeadRow], columns: &Range<usize>) -> bool {
    let is_name = |column: usize| {
        let cell = first_row.record.cells.get(column);
        first_row.is_text(column)
            && later_rows.iter().all(|row| row.record.cells.get(column) != cell)
    };
    !later_rows.is_empty()
        && columns.clone().all(|column| is_name(column) || first_row.is_blank(column))
}

/// Returns the names in `comment` if it is a header: either one that `numpy.savetxt` wrote, or one
/// whose first name starts with a comment character.
fn parse_commented_header(
    comment: &HeadRow,
    separator: Separator,
    columns: &Range<usize>,
) -> Option<Vec<String>> {
    let mut names = comment.record.parse_names();
    if separator == Separator::Spaces && names[0].len() == 1 {
        names.remove(0);
    } else if let Some(name) = names[0].strip_prefix("# ") {
        names[0] = name.trim().to_owned();
    }
    let is_header = names.len() == columns.end
        && count_distinct_names(&names) == columns.end
        && comment.count_text_cells() > 1;
    is_header.then_some(names)
}

/// Counts the distinct non-empty `names`.
fn count_distinct_names(names: &[String]) -> usize {
    names.iter().filter(|name| !name.is_empty()).collect::<BTreeSet<_>>().len()
}
