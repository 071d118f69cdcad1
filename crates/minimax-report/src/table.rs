//! Tables and their cells: the content of a table block, and the data behind a figure.

use std::fmt;
use std::ops::Range;

/// The magnitudes that are formatted in fixed-point notation.
const FIXED_POINT_RANGE: Range<f64> = 1e-4..1e6;
const SIGNIFICANT_DIGITS: f64 = 4.0;
const MAX_DECIMAL_PLACES: f64 = 5.0;

/// A table with a title and a header row.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    /// The caption. It is empty for the data of a figure.
    pub title: String,
    /// The column names.
    pub header: Vec<String>,
    /// The rows, each with one value per column.
    pub rows: Vec<Vec<Value>>,
}

impl Table {
    /// Creates a table with the caption `title`, the column names `header` and the given `rows`.
    pub fn new(title: &str, header: &[&str], rows: impl IntoIterator<Item = Vec<Value>>) -> Self {
        Self {
            title: title.into(),
            header: header.iter().map(|&name| name.into()).collect(),
            rows: rows.into_iter().collect(),
        }
    }

    /// Returns whether the first row has text in `column`, which makes its header left-aligned.
    ///
    /// `column` is a reference because the template engine passes arguments by reference.
    pub(crate) fn is_text_column(&self, column: &usize) -> bool {
        self.rows.first().and_then(|row| row.get(*column)).is_some_and(Value::is_text)
    }
}

/// One cell of a [`Table`].
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// A string, such as a variable name.
    Text(String),
    /// A non-negative integer.
    Count(usize),
    /// A real number. It is displayed with four significant digits and at most five decimal
    /// places, in scientific notation if its magnitude is outside 1e-4 to 1e6, and as a dash if it
    /// is not finite.
    Number(f64),
}

impl Value {
    pub(crate) fn is_text(&self) -> bool {
        matches!(self, Self::Text(_))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Text(ref text) => write!(formatter, "{text}"),
            Self::Count(count) => write!(formatter, "{count}"),
            Self::Number(0.0) => write!(formatter, "0"),
            Self::Number(number) if !number.is_finite() => write!(formatter, "–"),
            Self::Number(number) if !FIXED_POINT_RANGE.contains(&number.abs()) => {
                write!(formatter, "{number:.2e}")
            }
            Self::Number(number) => {
                let exponent = number.abs().log10().floor();
                let decimal_places =
                    (SIGNIFICANT_DIGITS - 1.0 - exponent).clamp(0.0, MAX_DECIMAL_PLACES) as usize;
                write!(formatter, "{number:.decimal_places$}")
            }
        }
    }
}
