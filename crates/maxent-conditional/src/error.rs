//! The errors of fitting and evaluating a conditional model.

use maxent_core::diagnostic::{Diagnostic, Message, option};
use maxent_core::message;

/// An error in fitting or evaluating a conditional model. All indices are zero-based.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[error("{}", self.to_message())]
#[expect(missing_docs, reason = "each variant's documentation describes its fields")]
pub enum ConditionalError {
    /// Every row has the same `class`.
    SingleClass { class: String },
    /// `class_count` is below 2.
    TooFewClasses { class_count: usize },
    /// `class_count` exceeds `max_class_count`.
    TooManyClasses { class_count: usize, max_class_count: usize },
    /// No row is labelled with `class`.
    EmptyClass { class: String },
    /// The row count is 0.
    NoRows,
    /// There are `actual` labels for `expected` rows.
    LabelCountMismatch { expected: usize, actual: usize },
    /// The `label` of `row` is not below `class_count`.
    LabelOutOfRange { row: usize, label: u32, class_count: usize },
    /// `ridge` is negative or not finite.
    InvalidRidge { ridge: f64 },
    /// Conjunctions up to `order` would have `entry_count` nonzero values, which exceeds
    /// `max_entry_count`.
    TooManyConjunctions { order: usize, entry_count: f64, max_entry_count: f64 },
    /// The origin or scale of `column`, or of a conjunction with it, is outside the usable range.
    InvalidScale { column: String },
    /// The column `index` is not below `column_count`.
    ColumnOutOfRange { index: usize, column_count: usize },
    /// The feature `index` is not below `feature_count`.
    FeatureOutOfRange { index: usize, feature_count: usize },
    /// The data lacks a `column` that the model uses.
    MissingColumn { column: String },
    /// `column` is categorical in the data, but numeric in the model.
    NonNumericColumn { column: String },
    /// A class score of `row` is not finite.
    ScoreOverflow { row: usize },
    /// The `value` of the joint `feature` at `row` and `class` is not finite.
    NonFiniteFeature { row: usize, class: usize, feature: usize, value: f64 },
    /// `row_count` × `class_count`, or `feature_count`, exceeds `max_dimension`.
    JointFeaturesTooLarge {
        row_count: usize,
        class_count: usize,
        feature_count: usize,
        max_dimension: usize,
    },
    /// There are `actual` intercepts, but the classes require `expected`.
    InterceptCountMismatch { expected: usize, actual: usize },
    /// There are `actual` multipliers, but the features require `expected`.
    MultiplierCountMismatch { expected: usize, actual: usize },
    /// `feature` has no inputs.
    EmptyFeature { feature: usize },
    /// `feature` refers to the input `index`, which is not below `input_count`.
    InputOutOfRange { feature: usize, index: u32, input_count: usize },
}

impl Diagnostic for ConditionalError {
    fn to_message(&self) -> Message {
        match self {
            Self::SingleClass { class } => {
                message!["the target has only one class, `{class}`, but at least 2 are required"]
            }
            Self::TooFewClasses { class_count } => {
                message!["the class count is {class_count}, but must be at least 2"]
            }
            Self::TooManyClasses { class_count, max_class_count } => {
                message!["the target has {class_count} classes, and the limit is {max_class_count}"]
                    .with_fix(message!["check ", option("target")])
            }
            Self::EmptyClass { class } => message!["no row has the class `{class}`"],
            Self::NoRows => message!["the row count is 0, but must be at least 1"],
            Self::LabelCountMismatch { expected, actual } => {
                message!["the label count is {actual}, but the row count is {expected}"]
            }
            Self::LabelOutOfRange { row, label, class_count } => message![
                "row index {row} has the label {label}, but the class count is {class_count}"
            ],
            Self::InvalidRidge { ridge } => {
                message![option("ridge"), " is {ridge}, but must be finite and non-negative"]
            }
            Self::TooManyConjunctions { order, entry_count, max_entry_count } => message![
                "conjunctions of up to {order} columns would have {entry_count:.1e} nonzero values, and the limit is {max_entry_count:.0e}"
            ]
            .with_fix(message!["decrease ", option("conjunctions")])
            .with_fix("use fewer columns"),
            Self::InvalidScale { column } => message![
                "the values in column `{column}` are too large or too close together for floating-point arithmetic"
            ]
            .with_fix("rescale the column"),
            Self::ColumnOutOfRange { index, column_count } => {
                message!["column index {index} is out of range for {column_count} columns"]
            }
            Self::FeatureOutOfRange { index, feature_count } => {
                message!["feature index {index} is out of range for {feature_count} features"]
            }
            Self::MissingColumn { column } => message!["the data lacks the column `{column}`"]
                .with_fix("provide the columns that the model was fitted to"),
            Self::NonNumericColumn { column } => {
                message!["column `{column}` contains text, but is numeric in the model"]
            }
            Self::ScoreOverflow { row } => {
                message!["the values at row index {row} are so large that a class score overflows"]
            }
            Self::NonFiniteFeature { row, class, feature, value } => message![
                "feature {feature} is {value} at row index {row} and class {class}, but must be finite"
            ],
            Self::JointFeaturesTooLarge { row_count, class_count, feature_count, max_dimension } => {
                message![
                    "there are {row_count} × {class_count} row-class pairs and {feature_count} features, and the limit for each is {max_dimension}"
                ]
            }
            Self::InterceptCountMismatch { expected, actual } => {
                message!["the intercept count is {actual}, but the classes require {expected}"]
            }
            Self::MultiplierCountMismatch { expected, actual } => {
                message!["the multiplier count is {actual}, but the features require {expected}"]
            }
            Self::EmptyFeature { feature } => message!["feature {feature} has no inputs"],
            Self::InputOutOfRange { feature, index, input_count } => message![
                "feature {feature} refers to input index {index}, but the input count is {input_count}"
            ],
        }
    }
}
