//! The first rows of a text table, and the tests on their columns that layout detection uses.

use std::collections::BTreeSet;

use super::records::Record;
use super::token;

/// A row of the head, with its cells parsed.
pub(super) struct HeadRow {
    pub record: Record,
    /// The number in each cell: NaN if it is missing, and `None` if it is text.
    pub values: Vec<Option<f64>>,
    /// Whether the first cell is quoted.
    pub is_quoted: bool,
}

impl HeadRow {
    /// Parses `record`, which was read from `text`.
    pub fn new(record: Record, text: &[u8], allows_decimal_comma: bool) -> Self {
        let values = record
            .cells
            .iter()
            .map(|cell| token::parse_value(cell, allows_decimal_comma))
            .collect();
        Self { values, is_quoted: text[record.offset] == b'"', record }
    }

    pub fn is_blank(&self, column: usize) -> bool {
        self.record.cells.get(column).is_none_or(token::is_blank)
    }

    pub fn is_text(&self, column: usize) -> bool {
        self.values.get(column) == Some(&None)
    }

    pub fn has_number(&self) -> bool {
        self.iter_numbers(0).next().is_some()
    }

    pub fn count_filled_cells(&self) -> usize {
        (0..self.values.len()).filter(|&column| !self.is_blank(column)).count()
    }

    pub fn count_text_cells(&self) -> usize {
        self.values.iter().filter(|value| value.is_none()).count()
    }

    /// Iterates over the numbers from `first_column` on, skipping text and missing values.
    pub fn iter_numbers(&self, first_column: usize) -> impl Iterator<Item = f64> {
        self.values.iter().skip(first_column).flatten().copied().filter(|value| !value.is_nan())
    }
}

/// Returns whether `numbers` is 0, 1, 2, … or 1, 2, 3, …
pub(super) fn is_index_sequence(numbers: &[f64]) -> bool {
    matches!(numbers, [0.0 | 1.0, ..])
        && numbers.array_windows().all(|&[previous, next]| next == previous + 1.0)
}

/// Returns whether `column` holds row indices, or distinct text.
pub(super) fn is_row_label_column(rows: &[HeadRow], column: usize) -> bool {
    let numbers: Option<Vec<f64>> = rows.iter().map(|row| *row.values.get(column)?).collect();
    let is_index = rows.len() > 2 && numbers.is_some_and(|numbers| is_index_sequence(&numbers));
    is_index || (is_text_column(rows, column) && has_distinct_cells(rows, column))
}

/// Returns whether more than half of the cells in `column` are text.
pub(super) fn is_text_column(rows: &[HeadRow], column: usize) -> bool {
    2 * rows.iter().filter(|row| row.is_text(column)).count() > rows.len()
}

pub(super) fn count_distinct_cells(rows: &[HeadRow], column: usize) -> usize {
    rows.iter().map(|row| row.record.cells.get(column)).collect::<BTreeSet<_>>().len()
}

/// Returns whether all cells in `column` differ.
pub(super) fn has_distinct_cells(rows: &[HeadRow], column: usize) -> bool {
    count_distinct_cells(rows, column) == rows.len()
}
