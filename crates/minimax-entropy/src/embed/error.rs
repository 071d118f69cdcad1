//! The errors of `embed` and of its model.

use maxent_core::diagnostic::{Diagnostic, Message, option, option_value};
use maxent_core::message;
use maxent_embed::EmbedError;

use crate::diagnostics::Error;

/// An invalid table, option or row for an embedding.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}", self.to_message())]
#[non_exhaustive]
pub enum EmbedJobError {
    /// The read option `groups` is set, but an embedding has no held-out groups.
    GroupsNotSupported {
        /// The column that the option names.
        column_name: String,
    },
    /// The image shape does not have one pixel per state.
    ShapeMismatch {
        /// The requested height.
        height: usize,
        /// The requested width.
        width: usize,
        /// The number of states in the table.
        state_count: usize,
    },
    /// A count is negative or not finite.
    InvalidCount {
        /// The index of the row.
        row: usize,
        /// The name of the row, if it has one.
        row_name: Option<String>,
        /// The name of the state's column.
        column_name: String,
        /// The count.
        value: f64,
    },
    /// A row is 0 in every state that has features.
    EmptyRow {
        /// The index of the row.
        row: usize,
        /// The name of the row, if it has one.
        row_name: Option<String>,
    },
    /// An endpoint of a geodesic is neither the name nor the index of a row of the model.
    UnknownRow {
        /// The requested name or index.
        name: String,
        /// The number of rows in the model.
        row_count: usize,
    },
}

impl Diagnostic for EmbedJobError {
    fn to_message(&self) -> Message {
        match self {
            Self::GroupsNotSupported { column_name } => message![
                option_value("groups", column_name),
                " defines held-out samples, which an embedding does not use"
            ]
            .with_fix(message!["to colour the map, use ", option_value("label", column_name)]),
            Self::ShapeMismatch { height, width, state_count } => message![
                option("shape"),
                " is {height}x{width}, but there are {state_count} states"
            ]
            .with_fix("give a shape with one pixel per state")
            .with_fix(message!["name the column of labels, if there is one, with ", option("label")]),
            Self::InvalidCount { row, row_name, column_name, value } => message![
                format_row(*row, row_name.as_deref()),
                ", column `{column_name}`: the count is {value}, but must be finite and non-negative"
            ]
            .with_fix("correct it")
            .with_fix(message!["exclude the column with ", option("drop")]),
            Self::EmptyRow { row, row_name } => message![
                format_row(*row, row_name.as_deref()),
                " is empty in the states that have features, so it is not a distribution"
            ]
            .with_fix("remove it"),
            Self::UnknownRow { name, row_count } => message!["the model has no row `{name}`"]
                .with_fix(message![
                    "give a name from the first column of coordinates.csv, or an index below {row_count}"
                ]),
        }
    }
}

fn format_row(row: usize, row_name: Option<&str>) -> String {
    match row_name {
        Some(name) => format!("row {row} (counted from 0, and named `{name}`)"),
        None => format!("row {row} (counted from 0)"),
    }
}

impl From<EmbedJobError> for Error {
    fn from(error: EmbedJobError) -> Self {
        Self::from_diagnostic(error)
    }
}

impl From<EmbedError> for Error {
    fn from(error: EmbedError) -> Self {
        Self::from_diagnostic(error)
    }
}

/// An inconsistency in a deserialised [`super::EmbeddingModel`].
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum EmbeddingModelError {
    /// The family or a row's coordinates are invalid.
    #[error(transparent)]
    Family(#[from] EmbedError),
    /// The family has no features.
    #[error("`family.features` is empty")]
    NoFeatures,
    /// The indices of the excluded states are not sorted.
    #[error("`set_aside` is not in ascending order")]
    UnsortedExcludedStates,
    /// The family does not have one value per included state.
    #[error("`family` has {actual} states, but {expected} of `states` are not in `set_aside`")]
    StateCountMismatch {
        /// The number of included states.
        expected: usize,
        /// The number of states in the family.
        actual: usize,
    },
    /// The image shape does not have one pixel per state.
    #[error("`settings.shape` is {height}x{width}, but there are {state_count} states")]
    ShapeMismatch {
        /// The saved height.
        height: usize,
        /// The saved width.
        width: usize,
        /// The number of states, including the excluded ones.
        state_count: usize,
    },
}
