//! The column of classes: finding it in a table, and encoding it as labels.

use maxent_core::Frame;
use minimax_io::normalize_name;

use super::error::ClassifyError;
use crate::diagnostics::{Error, OptionError};

/// A target with more distinct values than this is rejected if any has a fractional part, or if
/// most rows have distinct values.
const MAX_UNCHECKED_CLASS_COUNT: usize = 10;

/// The column of classes in training data.
pub(super) struct Target {
    /// The column's index.
    pub column: usize,
    /// The class names.
    pub classes: Vec<String>,
    /// For each row, an index into `classes`.
    pub labels: Vec<u32>,
}

impl Target {
    /// Encodes the column `name` of `data`. For libsvm data, `name` defaults to the first column.
    pub fn from_frame(data: &Frame, name: Option<&str>) -> Result<Self, Error> {
        let column = match name {
            Some(name) => find_target_column(data, name)?,
            None if data.omits_zeros => 0,
            None => {
                let meaning = "the column of classes";
                return Err(OptionError::Missing { option: "target", meaning }.into());
            }
        };
        let (classes, labels) = data.columns()[column].to_categories(data.row_count());
        let has_fractions = classes
            .iter()
            .any(|class| class.parse::<f64>().is_ok_and(|value| value.fract() != 0.0));
        let is_mostly_distinct = 2 * classes.len() > data.row_count();
        if classes.len() > MAX_UNCHECKED_CLASS_COUNT && (has_fractions || is_mostly_distinct) {
            let name = data.names()[column].clone();
            let value_count = classes.len();
            return Err(ClassifyError::NonCategoricalTarget { name, value_count }.into());
        }
        Ok(Self { column, classes, labels })
    }
}

/// Returns the index of the first column of `data` that matches the target's `name`.
pub(super) fn find_target_column(data: &Frame, name: &str) -> Result<usize, ClassifyError> {
    let normalized_name = normalize_name(name);
    let index = data.names().iter().position(|column| normalize_name(column) == normalized_name);
    index.ok_or_else(|| ClassifyError::UnknownTarget {
        name: name.into(),
        column_names: data.names().into(),
    })
}
