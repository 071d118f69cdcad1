//! The errors of `solve` and of its model.

use maxent_core::diagnostic::format::{format_names, format_number, format_rounded};
use maxent_core::diagnostic::{Diagnostic, Message, option, option_value};
use maxent_core::message;
use maxent_core::states::StateError;

use crate::diagnostics::Error;

/// A table of states, or a set of targets, that cannot be solved or scored.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}", self.to_message())]
#[non_exhaustive]
pub enum SolveError {
    /// Neither targets nor a column of counts is given.
    NoTargets,
    /// A target is not of the form `NAME=VALUE`, with a finite value.
    MalformedTarget {
        /// The given text.
        text: String,
    },
    /// The label of the last row indicates a total, not a state.
    TotalRow {
        /// The label.
        label: String,
    },
    /// The table has no numeric column with this name.
    UnknownColumn {
        /// The requested name.
        name: String,
        /// The names of the numeric columns.
        known_names: Vec<String>,
    },
    /// The table lacks the column of prior weights.
    MissingPrior {
        /// The name of that column.
        name: String,
        /// The names of the numeric columns.
        known_names: Vec<String>,
    },
    /// The options name one column twice.
    DuplicateColumnRole {
        /// The name of the column.
        name: String,
        /// The option that names it first.
        first_option: &'static str,
        /// The option that names it again, which may be the same one.
        second_option: &'static str,
    },
    /// The table has no columns other than its counts and prior.
    NoFeatureColumns,
    /// A count or a prior weight is negative.
    InvalidWeight {
        /// The name of the column.
        column_name: String,
        /// The index of the state.
        state: usize,
        /// The label of the state, if it has one.
        label: Option<String>,
        /// The weight.
        value: f64,
    },
    /// The counts or the prior weights are all 0.
    ZeroTotalWeight {
        /// The name of the column.
        column_name: String,
    },
    /// A state has a positive count and a prior weight of 0.
    ObservedImpossibleState {
        /// The name of the column of counts.
        column_name: String,
        /// The index of the state.
        state: usize,
        /// The label of the state, if it has one.
        label: Option<String>,
    },
    /// A scored state has a positive count and a probability of 0 under the model.
    ZeroLikelihood {
        /// The index of the state.
        state: usize,
        /// The label of the state, if it has one.
        label: Option<String>,
    },
    /// The magnitude or the range of a feature is outside 1e-290 to 1e290.
    FeatureOutOfRange {
        /// The name of the feature.
        name: String,
    },
    /// No distribution over the states matches all targets.
    InfeasibleTarget {
        /// The name of a feature whose target is infeasible.
        name: String,
        /// Its target.
        target: f64,
        /// The features whose targets conflict with it. Empty if it is infeasible alone.
        conflicting_names: Vec<String>,
        /// Its minimum and maximum feasible averages given those targets, if they were computed.
        feasible_range: Option<[f64; 2]>,
    },
    /// Even the model of all candidates does not reach the requested entropy or information.
    UnreachableThreshold {
        /// The option that sets the threshold: `max_entropy` or `min_information`.
        option: &'static str,
        /// Its value.
        threshold_bits: f64,
        /// The entropy of the model of all candidates.
        entropy_bits: f64,
        /// The information of that model.
        information_bits: f64,
    },
}

/// The reason that a deserialised [`super::StateModel`] is invalid.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum StateModelError {
    /// The probabilities are not a distribution.
    #[error("`probabilities` must be non-negative, with a positive finite sum")]
    InvalidProbabilities,
    /// There are labels, but not one for each state.
    #[error("there are {label_count} labels for {state_count} states")]
    LabelCount {
        /// The number of labels.
        label_count: usize,
        /// The number of states.
        state_count: usize,
    },
    /// A tuned feature does not have one weight for each column.
    #[error("the tuned feature `{name}` has {weight_count} weights for {column_count} columns")]
    WeightCount {
        /// The name of the feature.
        name: String,
        /// The number of its weights.
        weight_count: usize,
        /// The number of the model's columns.
        column_count: usize,
    },
    /// A feature has weights, but the settings name no family.
    #[error("the feature `{name}` has weights, but `settings.family` is null")]
    MissingFamily {
        /// The name of the feature.
        name: String,
    },
}

impl From<SolveError> for Error {
    fn from(error: SolveError) -> Self {
        Self::from_diagnostic(error)
    }
}

/// Converts an `error` of the solver, replacing feature indices by their `feature_names`.
pub(super) fn convert_feature_error(error: StateError, feature_names: &[String]) -> Error {
    let get_name = |feature: usize| feature_names[feature].clone();
    match error {
        StateError::FeatureOutOfRange { feature } => {
            SolveError::FeatureOutOfRange { name: get_name(feature) }.into()
        }
        StateError::Infeasible { feature, target, conflicting_features, feasible_range } => {
            SolveError::InfeasibleTarget {
                name: get_name(feature),
                target,
                conflicting_names: conflicting_features.into_iter().map(get_name).collect(),
                feasible_range,
            }
            .into()
        }
        _ => Error::from_engine(error),
    }
}

impl Diagnostic for SolveError {
    fn to_message(&self) -> Message {
        match self {
            Self::NoTargets => message!["the averages that the model must match are not specified"]
                .with_fix(message!["set ", option("target"), " to the average of each feature"])
                .with_fix(message!["set ", option("counts"), " to the column of observed counts"]),
            Self::MalformedTarget { text } => message!["`{text}` is not a valid target"]
                .with_fix("write NAME=VALUE, such as face=4.5 or left=3/10"),
            Self::TotalRow { label } => {
                message!["the last row is labelled `{label}`, and would be treated as a state"]
                    .with_fix("remove the row")
                    .with_fix("rename it if it is a state")
            }
            Self::UnknownColumn { name, known_names } => {
                let known_names = format_names(known_names);
                message!["there is no numeric column named `{name}`; there are {known_names}"]
            }
            Self::MissingPrior { name, known_names } => {
                let known_names = format_names(known_names);
                message![
                    "the prior is required, but there is no numeric column named `{name}`; there are {known_names}"
                ]
            }
            Self::DuplicateColumnRole { name, first_option, second_option } => {
                let roles = if first_option == second_option {
                    message!["twice for ", option(first_option)]
                } else {
                    message!["for both ", option(first_option), " and ", option(second_option)]
                };
                message!["column `{name}` is used ", roles, "; a column can have only one role"]
            }
            Self::NoFeatureColumns => {
                "the table has no feature column, only its counts and prior".into()
            }
            Self::InvalidWeight { column_name, state, label, value } => {
                let state = format_state(*state, label.as_deref());
                let value = format_number(*value);
                message![
                    "column `{column_name}`: {state} has the weight {value}, but a weight cannot be negative"
                ]
                .with_fix("correct the value")
            }
            Self::ZeroTotalWeight { column_name } => {
                message!["column `{column_name}` is 0 in every state"]
                    .with_fix("give at least one state a positive weight")
            }
            Self::ObservedImpossibleState { column_name, state, label } => {
                let state = format_state(*state, label.as_deref());
                message!["column `{column_name}`: {state} was observed, but its prior is 0"]
                    .with_fix("give it a positive prior weight")
                    .with_fix("set its count to 0")
            }
            Self::ZeroLikelihood { state, label } => {
                let state = format_state(*state, label.as_deref());
                message![
                    "{state} was observed, but its probability under the model is 0, so the likelihood is 0"
                ]
            }
            Self::FeatureOutOfRange { name } => {
                message!["the magnitude or range of `{name}` is outside 1e-290 to 1e290"]
                    .with_fix("change its units")
            }
            Self::InfeasibleTarget { name, target, conflicting_names, feasible_range } => {
                let reason = describe_feasible_range(*target, conflicting_names, *feasible_range);
                let target = format_number(*target);
                message!["the target `{name}` = {target} is infeasible: {reason}"]
            }
            Self::UnreachableThreshold {
                option,
                threshold_bits,
                entropy_bits,
                information_bits,
            } => {
                let entropy = format_rounded(*entropy_bits);
                let information = format_rounded(*information_bits);
                message![
                    "no subset of the features reaches ",
                    option_value(option, format_number(*threshold_bits)),
                    ": the model of all features has an entropy of {entropy} bits, and {information} bits of information"
                ]
            }
        }
    }
}

/// Refers to a state by its `label`, or else by its index `state`.
fn format_state(state: usize, label: Option<&str>) -> String {
    match label {
        Some(label) => format!("state `{label}`"),
        None => format!("state {state} (0-based)"),
    }
}

/// Describes the feasible averages of a feature whose `target` is infeasible.
fn describe_feasible_range(
    target: f64,
    conflicting_names: &[String],
    feasible_range: Option<[f64; 2]>,
) -> String {
    let names = format_names(conflicting_names);
    match feasible_range {
        Some([min, max]) if conflicting_names.is_empty() && min == max => {
            format!("it is {} in every possible state", format_number(min))
        }
        Some([min, max]) if conflicting_names.is_empty() => {
            format!("the feasible range is {} to {}", format_number(min), format_number(max))
        }
        Some([min, max]) if min == max => {
            // Rounding must not make the implied value look equal to the target.
            let rounded = format_rounded(min);
            let implied =
                if rounded == format_rounded(target) { format_number(min) } else { rounded };
            format!("it is a linear function of {names}, whose targets make it {implied}")
        }
        Some([min, max]) => format!(
            "given the targets of {names}, the feasible range is {} to {}",
            format_rounded(min),
            format_rounded(max)
        ),
        None => format!("no distribution matches it together with the targets of {names}"),
    }
}
