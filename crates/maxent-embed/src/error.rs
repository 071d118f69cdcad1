//! The error type of this crate.

use maxent_core::diagnostic::{Diagnostic, Message, option, option_value};
use maxent_core::message;

/// An invalid table, setting, family or point. Row, state and feature indices start at 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}", self.to_message())]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's comment describes its fields")]
pub enum EmbedError {
    /// The table has no rows.
    NoRows,
    /// `state` has `actual` counts, but the table has `expected` rows.
    RowCountMismatch { state: usize, expected: usize, actual: usize },
    /// The count `value` is negative, infinite or NaN.
    InvalidCount { row: usize, state: usize, value: f64 },
    /// The counts of `row` sum to 0.
    EmptyRow { row: usize },
    /// The counts of `row` have a sum that is too large to normalise.
    RowSumOverflow { row: usize },
    /// The count of `state` is 0 in every row.
    EmptyState { state: usize },
    /// `requested` exceeds `max_features`, the limit for a table of this size.
    TooManyFeatures {
        requested: usize,
        max_features: usize,
        distinct_row_count: usize,
        state_count: usize,
    },
    /// `ridge` is negative, infinite or NaN.
    InvalidRidge { ridge: f64 },
    /// The family has no states.
    NoStates,
    /// The family has more than `max_features` features.
    FeatureLimitExceeded { feature_count: usize, max_features: usize },
    /// `feature` has `actual` values, but the family has `expected` states.
    FeatureLengthMismatch { feature: usize, expected: usize, actual: usize },
    /// A point has `actual` coordinates, but the family has `expected` features.
    CoordinateCountMismatch { expected: usize, actual: usize },
    /// The table has `actual` states, but the family has `expected`.
    StateCountMismatch { expected: usize, actual: usize },
    /// A baseline, feature or coordinate `value` is NaN, or its magnitude reaches `max_magnitude`.
    ValueOutOfRange { value: f64, max_magnitude: f64 },
}

impl Diagnostic for EmbedError {
    fn to_message(&self) -> Message {
        match *self {
            Self::NoRows => message!["the table has no rows"],
            Self::RowCountMismatch { state, expected, actual } => {
                message!["state {state} has {actual} counts, but the table has {expected} rows"]
            }
            Self::InvalidCount { row, state, value } => message![
                "row {row}, state {state}: the count is {value}, but must be finite and non-negative"
            ],
            Self::EmptyRow { row } => {
                message!["the counts of row {row} sum to 0, so it is not a distribution"]
            }
            Self::RowSumOverflow { row } => {
                message!["the sum of the counts of row {row} is too large to normalise"]
                    .with_fix("rescale the counts")
            }
            Self::EmptyState { state } => {
                message!["state {state} is 0 in every row, so it has no finite features"]
            }
            Self::TooManyFeatures { requested, max_features, distinct_row_count, state_count } => {
                let cause = message![
                    option("features"),
                    " is {requested}, but the data supports at most {max_features}",
                    " (distinct rows: {distinct_row_count}; states: {state_count})"
                ];
                if max_features == 0 {
                    cause
                } else {
                    cause.with_fix(message!["set ", option_value("features", max_features)])
                }
            }
            Self::InvalidRidge { ridge } => {
                message![option("ridge"), " is {ridge}, but must be finite and non-negative"]
            }
            Self::NoStates => message!["the family has no states"],
            Self::FeatureLimitExceeded { feature_count, max_features } => {
                message!["the family has {feature_count} features, but the limit is {max_features}"]
            }
            Self::FeatureLengthMismatch { feature, expected, actual } => message![
                "feature {feature} has {actual} values, but the family has {expected} states"
            ],
            Self::CoordinateCountMismatch { expected, actual } => {
                message!["a point has {actual} coordinates, but the family has {expected} features"]
            }
            Self::StateCountMismatch { expected, actual } => {
                message!["the table has {actual} states, but the family has {expected}"]
            }
            Self::ValueOutOfRange { value, max_magnitude } => message![
                "a baseline, feature or coordinate value is {value:e},",
                " but its magnitude must be below {max_magnitude:e}"
            ],
        }
    }
}
