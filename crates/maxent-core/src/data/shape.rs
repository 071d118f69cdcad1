//! Validation of the dimensions and names of a data set or frame.

use std::collections::HashSet;
use std::ops::Range;

/// The values, names or metadata of a data set or frame are inconsistent.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ShapeError {
    /// The number of names differs from the number of variables.
    #[error("there are {name_count} names for {variable_count} variables")]
    NameCount {
        /// The number of names.
        name_count: usize,
        /// The number of variables.
        variable_count: usize,
    },
    /// Two variables have the same name.
    #[error("two variables are named `{name}`; give each variable a unique name")]
    DuplicateName {
        /// The repeated name.
        name: String,
    },
    /// There are no variables, or no samples.
    #[error("the data is empty: {variable_count} variables, {sample_count} samples")]
    Empty {
        /// The number of variables.
        variable_count: usize,
        /// The number of samples.
        sample_count: usize,
    },
    /// A column of a frame does not have a finite value or a category for each row.
    #[error("column `{name}` does not have one finite value for each of the {row_count} rows")]
    InvalidColumn {
        /// The name of the column.
        name: String,
        /// The number of rows in the frame.
        row_count: usize,
    },
    /// A frame has more rows than its 32-bit row indices can address.
    #[error("the table has {row_count} rows, but the maximum is {max_row_count}")]
    TooManyRows {
        /// The number of rows.
        row_count: usize,
        /// The maximum number of rows.
        max_row_count: usize,
    },
    /// A per-sample metadata list is not empty, and does not have one entry per sample.
    #[error("`{field}` has {entry_count} entries for {sample_count} samples")]
    MetadataLength {
        /// The name of the metadata field.
        field: &'static str,
        /// The length of that field.
        entry_count: usize,
        /// The number of samples.
        sample_count: usize,
    },
    /// The segments do not partition the samples.
    #[error(
        "the segments {segments:?} must be non-empty consecutive ranges that cover 0..{sample_count}"
    )]
    InvalidSegments {
        /// The sample ranges of the segments.
        segments: Vec<Range<usize>>,
        /// The number of samples.
        sample_count: usize,
    },
}

/// Checks that neither count is 0, and that `names` has one unique name per variable.
pub(crate) fn check_shape(
    names: &[String],
    variable_count: usize,
    sample_count: usize,
) -> Result<(), ShapeError> {
    if variable_count == 0 || sample_count == 0 {
        return Err(ShapeError::Empty { variable_count, sample_count });
    }
    if names.len() != variable_count {
        return Err(ShapeError::NameCount { name_count: names.len(), variable_count });
    }
    let mut seen_names = HashSet::with_capacity(variable_count);
    for name in names {
        if !seen_names.insert(name.as_str()) {
            return Err(ShapeError::DuplicateName { name: name.clone() });
        }
    }
    Ok(())
}
