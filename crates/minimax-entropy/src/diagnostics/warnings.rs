//! Warnings that more than one job gives.

use maxent_core::diagnostic::{Warning, option};
use maxent_core::{Coding, message};

/// A warning that is not specific to one job.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum CommonWarning {
    /// The model comes from a job that was interrupted or did not converge.
    IncompleteModel,
    /// An exact search reached its time limit.
    TimeLimit,
    /// The model's variables have no names, so named data was matched to them by position.
    MatchedByPosition,
    /// Binary data has other values than the model's training data had.
    DifferentCoding {
        /// The data's values.
        actual: Coding,
        /// The model's values.
        expected: Coding,
    },
}

impl From<CommonWarning> for Warning {
    fn from(warning: CommonWarning) -> Self {
        match warning {
            CommonWarning::IncompleteModel => {
                Self::new("incomplete_model", "the model comes from a job that did not finish")
            }
            CommonWarning::TimeLimit => Self::new(
                "time_limit",
                message![
                    "the exact search reached its time limit, so each size that it could not prove has its best selection so far, and a bound"
                ]
                .with_fix(message!["increase ", option("time_limit")]),
            ),
            CommonWarning::MatchedByPosition => Self::new(
                "matched_by_position",
                "the model's variables have no names, so the data's were matched by position",
            ),
            CommonWarning::DifferentCoding { actual, expected } => {
                let actual = [actual.silent, actual.active];
                let expected = [expected.silent, expected.active];
                Self::new(
                    "different_coding",
                    message!["the data's values {actual:?} were mapped to the model's {expected:?}"],
                )
            }
        }
    }
}
