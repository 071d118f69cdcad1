//! The errors of fitting and using a classifier.

use maxent_conditional::ConditionalError;
use maxent_core::diagnostic::format::format_names;
use maxent_core::diagnostic::{option, option_value};
use maxent_core::message;

use crate::diagnostics::{Diagnostic, Error, Message};

/// An error that is specific to the job `classify` or its models.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.to_message())]
#[non_exhaustive]
pub enum ClassifyError {
    /// The data has no column with the target's name.
    UnknownTarget {
        /// The target's name.
        name: String,
        /// The names of the data's columns.
        column_names: Vec<String>,
    },
    /// The target looks like a measurement or an identifier.
    NonCategoricalTarget {
        /// The target's name.
        name: String,
        /// The number of distinct values in it.
        value_count: usize,
    },
    /// The target is the only column.
    NoInputColumns {
        /// The target's name.
        target: String,
    },
    /// More features were requested than there are candidates.
    TooManyFeatures {
        /// The requested number of features.
        requested_count: usize,
        /// The number of candidates.
        candidate_count: usize,
    },
    /// The data has groups, but not one per sample.
    GroupCountMismatch {
        /// The number of samples.
        expected: usize,
        /// The number of group labels.
        actual: usize,
    },
    /// The samples or groups cannot be split into cross-validation folds.
    TooFewSamplesForFolds {
        /// The number of samples.
        sample_count: usize,
        /// Whether the folds had to keep groups intact.
        has_groups: bool,
    },
    /// Data without column names has another number of columns than the training data had.
    ColumnCountMismatch {
        /// The number of columns in the training data, including the target.
        expected: usize,
        /// The number of columns in the data.
        actual: usize,
    },
    /// Data without column names is to be scored, but has only the input columns.
    MissingTargetColumn {
        /// The number of columns in the training data, including the target.
        expected: usize,
        /// The number of columns in the data.
        actual: usize,
    },
    /// A model file does not have one sample count per class.
    ClassCountsMismatch {
        /// The number of classes.
        expected: usize,
        /// The number of sample counts.
        actual: usize,
    },
}

impl Diagnostic for ClassifyError {
    fn to_message(&self) -> Message {
        match self {
            Self::UnknownTarget { name, column_names } => message![
                "the target `{name}` is not among the columns, which are ",
                format_names(column_names)
            ],
            Self::NonCategoricalTarget { name, value_count } => message![
                "the target `{name}` has {value_count} distinct values, so it is a measurement or an identifier, not a class"
            ]
            .with_fix(message!["check ", option("target")])
            .with_fix(message!["try ", option_value("binarize", 2)]),
            Self::NoInputColumns { target } => {
                message!["the target `{target}` is the only column, so there are no input columns"]
            }
            Self::TooManyFeatures { requested_count, candidate_count } => message![
                option("features"),
                " is {requested_count}, but there are {candidate_count} candidates"
            ]
            .with_fix(message!["decrease ", option("features")]),
            Self::GroupCountMismatch { expected, actual } => message![
                option("groups"),
                " needs a group for every sample, but has {actual} for {expected} samples"
            ],
            Self::TooFewSamplesForFolds { sample_count, has_groups } => {
                let condition = if *has_groups { " without splitting a group" } else { "" };
                message![
                    "there are too few samples or groups to divide the {sample_count} samples into cross-validation folds{condition}"
                ]
                .with_fix(message![
                    "set ",
                    option("features"),
                    " to a number, without ",
                    option("held_out")
                ])
            }
            Self::ColumnCountMismatch { expected, actual } => message![
                "the data has {actual} unnamed columns, but the training data had {expected}"
            ]
            .with_fix("provide the same columns"),
            Self::MissingTargetColumn { expected, actual } => message![
                "the data has {actual} unnamed columns and the training data had {expected}, so it lacks the target"
            ],
            Self::ClassCountsMismatch { expected, actual } => {
                message!["`class_counts` has {actual} entries, but there are {expected} classes"]
            }
        }
    }
}

impl From<ClassifyError> for Error {
    fn from(error: ClassifyError) -> Self {
        Self::from_diagnostic(error)
    }
}

impl From<ConditionalError> for Error {
    fn from(error: ConditionalError) -> Self {
        Self::from_diagnostic(error)
    }
}
