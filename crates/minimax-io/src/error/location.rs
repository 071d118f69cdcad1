//! The location of a value in an input, for error messages.

use std::fmt;

use crate::display::format_excerpt;

/// The location of a cell or a sample. Line numbers start at 1, and sample indices at 0.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each variant's documentation describes its fields")]
pub enum CellLocation {
    /// The value of `variable` in the sample with index `sample` of an array.
    ArrayElement { variable: String, sample: usize },
    /// The sample with index `sample` of an array.
    ArraySample { sample: usize },
    /// The cell of a text table on `line`, in the named `column`.
    TextCell { line: usize, column: String },
    /// The value with index `sample` on `line`, which holds all values of `variable`.
    TextRowValue { line: usize, variable: String, sample: usize },
    /// A whole `line` of a text table.
    TextLine { line: usize },
}

impl fmt::Display for CellLocation {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::ArrayElement { variable, sample } => {
                let variable = format_excerpt(variable);
                write!(formatter, "variable `{variable}`, sample {sample} (counted from 0)")
            }
            Self::ArraySample { sample } => write!(formatter, "sample {sample} (counted from 0)"),
            Self::TextCell { line, column } => {
                write!(formatter, "line {line}, column `{}`", format_excerpt(column))
            }
            Self::TextRowValue { line, variable, sample } => {
                let variable = format_excerpt(variable);
                write!(formatter, "line {line}, variable `{variable}`, value {}", sample + 1)
            }
            Self::TextLine { line } => write!(formatter, "line {line}"),
        }
    }
}
