//! The user's options for reading a table, and a job's requirements on it.

use serde::{Deserialize, Serialize};

use crate::error::kind::ReadErrorKind;

/// The axis of a table that indexes its variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Axis {
    /// Each row is a variable. An array with three axes is trials × variables × time.
    Rows,
    /// Each column is a variable. An array with three axes is trials × time × variables.
    Columns,
}

/// How a reader handles missing values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum MissingPolicy {
    /// Reject the input, and report the location of the first missing value.
    #[default]
    Error,
    /// Drop every sample that has a missing value.
    Drop,
}

/// The user's options for reading a table. Deserialisation rejects unknown keys.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ReadOptions {
    /// The axis that indexes the variables. The default is columns, unless the input is ambiguous.
    pub variables: Option<Axis>,
    /// The name of the array in a MAT, `.npz` or HDF5 file, or of the sheet in a workbook. The
    /// default is the only matrix or table.
    pub array: Option<String>,
    /// Whether a text table has a header row. The default is to detect it.
    pub header: Option<bool>,
    /// One name per variable of the file, overriding the file's names. Empty by default.
    #[serde(skip)]
    pub names: Vec<String>,
    /// Whether to keep only the variables that all recordings have. By default, recordings with
    /// different variables are rejected.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub common: bool,
    /// The variables to keep, which stay in the file's order. Empty, the default, keeps all.
    pub columns: Vec<String>,
    /// The variables to exclude. Empty by default.
    pub drop: Vec<String>,
    /// The column that holds each sample's group, such as a subject or a trial. It is stored in
    /// the sample metadata, and is not a variable. There is none by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub groups: Option<String>,
    /// How to handle missing values. The default is to reject them.
    pub missing: MissingPolicy,
    /// Binarizes the data: a value is active if it exceeds its variable's mean by more than this
    /// finite number of standard deviations. Data is not binarized by default.
    pub binarize: Option<f64>,
}

impl ReadOptions {
    /// Checks that `binarize` is finite.
    pub(crate) fn validate(&self) -> Result<(), ReadErrorKind> {
        match self.binarize {
            Some(binarize) if !binarize.is_finite() => {
                Err(ReadErrorKind::InvalidThreshold { binarize })
            }
            _ => Ok(()),
        }
    }
}

/// A job's requirements on its input. The default has none.
#[derive(Clone, Copy, Debug, Default)]
pub struct Expected<'a> {
    /// Whether to reject a third distinct value, and report its location.
    pub requires_binary: bool,
    /// The value of [`ReadOptions::binarize`] to apply if that is `None` and the data is not
    /// binary.
    pub fallback_binarize: Option<f64>,
    /// The variables of a model. If the table has all of them, its other columns are skipped.
    pub variable_names: &'a [String],
    /// Whether the rows are states and not samples. A column of consecutive integers, such as the
    /// faces of a die, is then a variable unless its name is blank, and row labels are kept.
    pub rows_are_states: bool,
    /// Whether to keep the row names of a text table.
    pub keeps_row_names: bool,
}

/// The roles of the columns of a classifier's table.
#[derive(Clone, Copy, Debug, Default)]
pub struct ColumnRoles<'a> {
    /// The column of class labels. Its text is kept as text, even `yes` and `no`.
    pub target: Option<&'a str>,
    /// The columns to read as categorical, even if they are numeric.
    pub categorical: &'a [String],
    /// The columns of a fitted model. If this is not empty, other columns are skipped, and only
    /// `target` and `categorical` may hold text.
    pub model_columns: &'a [String],
}
