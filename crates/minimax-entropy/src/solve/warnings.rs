//! The warnings of `solve` and of its model.

use maxent_core::diagnostic::format::{format_names, format_rounded};
use maxent_core::diagnostic::{Warning, option};
use maxent_core::message;

/// A warning about a table of states, or about its solution.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum SolveWarning {
    /// Some columns only identify the rows, so they are not features.
    IndexColumns {
        /// The names of the columns.
        names: Vec<String>,
    },
    /// The first column is consecutive integers, but its name does not mark it as an index.
    PossibleIndexColumn {
        /// The name of the column.
        name: String,
    },
    /// Some features are constant or linearly dependent on others.
    DependentFeatures {
        /// The names of the features.
        names: Vec<String>,
    },
    /// Some features are linear functions of others to seven digits.
    NearlyDependentFeatures {
        /// The names of the features.
        names: Vec<String>,
    },
    /// The targets lie on the boundary of the feasible set.
    BoundaryTargets {
        /// The number of states with probability 0.
        impossible_state_count: usize,
    },
    /// A model that is in use was solved on the boundary of the feasible set.
    BoundaryModel,
    /// Tuning ended before a minimum of the entropy.
    TuningNotConverged {
        /// The maximum absolute component of the entropy's gradient.
        max_gradient_nats: f64,
    },
    /// The solver did not converge.
    NotConverged,
    /// The monitor cancelled the job.
    Interrupted,
}

impl From<SolveWarning> for Warning {
    fn from(warning: SolveWarning) -> Self {
        match warning {
            SolveWarning::IndexColumns { names } => Self::new(
                "index_columns",
                message![format_names(names), " numbers the rows, so it is not a feature"].with_fix(
                    message!["to include it, list the features in ", option("columns")],
                ),
            ),
            SolveWarning::PossibleIndexColumn { name } => Self::new(
                "possible_index_column",
                message!["`{name}` holds consecutive integers, and is treated as a feature"]
                    .with_fix(message!["if it is an index, exclude it with ", option("drop")]),
            ),
            SolveWarning::DependentFeatures { names } => Self::new(
                "dependent_features",
                message![
                    "these features are constant or linearly dependent on others, so they add no information and have a multiplier of 0: ",
                    format_names(names)
                ],
            ),
            SolveWarning::NearlyDependentFeatures { names } => Self::new(
                "nearly_dependent_features",
                message![
                    "these features are linear functions of others to seven digits, so the model may be fitting rounding error: ",
                    format_names(names)
                ]
                .with_fix(message!["exclude them with ", option("drop")]),
            ),
            SolveWarning::BoundaryTargets { impossible_state_count } => Self::new(
                "boundary_targets",
                message![
                    "the targets lie on the boundary of the feasible set, so {impossible_state_count} of the states have probability 0. The exact multipliers are infinite, and the reported ones are finite approximations"
                ],
            ),
            SolveWarning::BoundaryModel => Self::new(
                "boundary_model",
                "the model lies on the boundary of the feasible set, so some states have a probability of almost 0",
            ),
            SolveWarning::TuningNotConverged { max_gradient_nats } => {
                let gradient = format_rounded(max_gradient_nats);
                Self::new(
                    "tuning_not_converged",
                    message![
                        "tuning ended with an entropy gradient of {gradient} nats, so better weights exist; the model is exact for the reported weights"
                    ],
                )
            }
            SolveWarning::NotConverged => Self::new(
                "not_converged",
                message![
                    "the solver did not converge, so the model does not match the targets. They may lie very near the boundary of the feasible set, or the features may be nearly dependent"
                ]
                .with_fix("use fewer features"),
            ),
            SolveWarning::Interrupted => {
                Self::new("interrupted", "the job was interrupted, so the result is incomplete")
            }
        }
    }
}
