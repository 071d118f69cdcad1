//! The warnings of `embed` and of its model.

use maxent_core::diagnostic::format::{format_count, format_names};
use maxent_core::diagnostic::{Warning, option};
use maxent_core::message;

/// A warning about an embedding, or about rows that are projected onto it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum EmbedWarning {
    /// Some states are 0 in every row, so they have no features.
    ExcludedStates {
        /// The names of the states.
        names: Vec<String>,
    },
    /// The ridge shrank some features to nearly 0.
    NegligibleFeatures {
        /// The number of such features.
        feature_count: usize,
    },
    /// The model was fitted without a ridge, and its optimum is at infinity.
    UnboundedParameters,
    /// Projected rows have counts in states that the model excludes.
    IgnoredCounts {
        /// The number of such rows.
        row_count: usize,
    },
    /// The projections of some rows did not converge, because their optimum is at infinity.
    UnboundedCoordinates {
        /// The number of such rows.
        row_count: usize,
    },
}

impl From<EmbedWarning> for Warning {
    fn from(warning: EmbedWarning) -> Self {
        match warning {
            EmbedWarning::ExcludedStates { names } => Self::new(
                "excluded_states",
                message![
                    "excluded ",
                    format_count(names.len(), "state"),
                    " with a count of 0 in every row: ",
                    format_names(names)
                ],
            ),
            EmbedWarning::NegligibleFeatures { feature_count } => Self::new(
                "negligible_features",
                message![
                    "the norm of ",
                    format_count(feature_count, "feature"),
                    " is negligible, so the data supports fewer features at this ",
                    option("ridge")
                ],
            ),
            EmbedWarning::UnboundedParameters => Self::new(
                "unbounded_parameters",
                message![
                    "without a ridge, some features or coordinates diverge, so their values are finite approximations"
                ]
                .with_fix(message!["set ", option("ridge"), " above 0 to keep them finite"]),
            ),
            EmbedWarning::IgnoredCounts { row_count } => Self::new(
                "ignored_counts",
                message![
                    "in ",
                    format_count(row_count, "row"),
                    ", counts were ignored in states that were always 0 in the training data"
                ],
            ),
            EmbedWarning::UnboundedCoordinates { row_count } => Self::new(
                "unbounded_coordinates",
                message![
                    "without a ridge, the exact coordinates of ",
                    format_count(row_count, "row"),
                    " are infinite, so their values are finite approximations"
                ],
            ),
        }
    }
}
