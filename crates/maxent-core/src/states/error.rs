//! The errors of building and solving a table of states.

use crate::length::LengthError;

/// A table of states could not be built or solved. Feature and state indices are zero-based.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum StateError {
    /// The table has no states.
    #[error("the table has no states")]
    Empty,
    /// A list has the wrong length.
    #[error(transparent)]
    Length(#[from] LengthError),
    /// A feature has a non-finite value, or a scale that would overflow or underflow.
    #[error(
        "feature {feature} must be finite, with a magnitude and a range between 1e-290 and 1e290"
    )]
    FeatureOutOfRange {
        /// The index of the feature.
        feature: usize,
    },
    /// A count or a prior weight is negative or not finite.
    #[error("state {state} has weight {value}, but weights must be finite and non-negative")]
    InvalidWeight {
        /// The index of the state.
        state: usize,
        /// Its weight.
        value: f64,
    },
    /// The counts or the prior weights are all 0.
    #[error("every weight is 0, but at least one must be positive")]
    ZeroTotalWeight,
    /// A state has a positive count and a prior of 0.
    #[error("state {state} was observed, but its prior is 0")]
    ObservedImpossibleState {
        /// The index of the state.
        state: usize,
    },
    /// No distribution over the states satisfies all the targets.
    #[error("the target {target} of feature {feature} is infeasible")]
    Infeasible {
        /// The feature to which the infeasibility is attributed.
        feature: usize,
        /// The target of `feature`.
        target: f64,
        /// The features whose targets conflict with `target`. Empty if it is infeasible alone.
        conflicting_features: Vec<usize>,
        /// The minimum and maximum average of `feature`, given the targets of
        /// `conflicting_features`. It is not computed for a large table.
        feasible_range: Option<[f64; 2]>,
    },
}
