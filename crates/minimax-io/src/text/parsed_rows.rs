//! The output of the text table parsers.

use super::decimal_separator::DecimalSeparatorTracker;
use crate::buffer::ElementBuffer;
use crate::categories::Interner;
use crate::memory::OutOfMemory;

/// The rows of one or more blocks.
#[derive(Default)]
pub(super) struct ParsedRows {
    /// The selected cells, in row-major order.
    pub values: ElementBuffer,
    /// The line number of each row.
    pub line_numbers: Vec<usize>,
    /// The variable name, state label or group of each row, or empty.
    pub labels: Vec<String>,
    /// The name of each row, or empty.
    pub row_names: Vec<String>,
    pub separators: DecimalSeparatorTracker,
    /// The categories of each selected column in one block. Empty if no column is categorical.
    pub categories: Vec<Interner>,
}

impl ParsedRows {
    /// Appends the rows of `block`, whose category codes must already be global.
    pub fn append(&mut self, mut block: Self) -> Result<(), OutOfMemory> {
        self.line_numbers.append(&mut block.line_numbers);
        self.labels.append(&mut block.labels);
        self.row_names.append(&mut block.row_names);
        self.separators.merge(block.separators);
        self.values.append(block.values, 0)
    }
}
