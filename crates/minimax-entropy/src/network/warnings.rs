//! The warnings of network fits that do not depend on the family.

use maxent_core::diagnostic::format::{format_count, format_list, format_names};
use maxent_core::diagnostic::{Message, Warning, option, option_value};
use maxent_core::{Variable, message};
use minimax_io::OutOfMemory;

use super::options::Graph;

/// A warning about a network fit, its bootstrap or its report.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum FitWarning {
    /// Some variables are constant.
    ConstantVariables {
        /// Their names.
        names: Vec<String>,
    },
    /// Some variables are copies or complements of each other.
    DuplicateVariables {
        /// The names in each such set.
        name_groups: Vec<Vec<String>>,
    },
    /// The fit of a given or complete network, or its cross-validation, was interrupted.
    HeldOutInterrupted,
    /// A search for the best size was interrupted.
    SearchInterrupted {
        /// The size of the best network so far.
        edge_count: usize,
    },
    /// A fit of a fixed size was interrupted.
    FitInterrupted {
        /// The size that was reached.
        edge_count: usize,
    },
    /// The search stopped because any larger network has no fit.
    RankLimit {
        /// The size that was reached.
        edge_count: usize,
    },
    /// The search stopped because Markov chains do not mix on any larger network.
    MixingLimit {
        /// The size that was reached.
        edge_count: usize,
    },
    /// The search ran out of allowed edges before the requested size.
    Saturated {
        /// The size that was reached.
        edge_count: usize,
    },
    /// A thin network replaced a free one that had reached its mixing limit.
    ThinFallback {
        /// The size that the free search reached.
        edge_count: usize,
        /// The treewidth of the thin search.
        width: usize,
    },
    /// The fit did not converge.
    NotConverged,
    /// Held-out information was requested, but the folds do not repeat this search.
    HeldOutUnavailable,
    /// The model was fitted by an approximate engine.
    ApproximateModel,
    /// Data is binarized with another threshold than the model's training data was.
    DifferentThreshold {
        /// The threshold for this data, in standard deviations.
        actual: f64,
        /// The model's.
        expected: f64,
    },
    /// The bootstrap does not fit in memory.
    BootstrapSkipped(OutOfMemory),
    /// The bootstrap was interrupted.
    BootstrapInterrupted {
        /// The number of resamples that were finished.
        resample_count: usize,
    },
    /// Some resamples could not be fitted.
    BootstrapFailures {
        /// The index and the cause of each.
        failures: Vec<(usize, String)>,
        /// The number of resamples, failed ones included.
        resample_count: usize,
    },
    /// There are too few resamples or groups for 95% intervals.
    NarrowIntervals {
        /// How many there are.
        count: usize,
        /// `resample` or `group`.
        unit: &'static str,
    },
    /// A saved model describes new data worse than that data's independent model does.
    WorseThanIndependent,
    /// The report's search of new data did not converge.
    RefitNotConverged,
    /// Some of the report's null surrogates could not be fitted.
    NullFailures {
        /// How many.
        failure_count: usize,
    },
}

impl FitWarning {
    /// Returns the warning about `groups` of duplicate variables, unless there are none.
    pub fn for_duplicates(groups: &[Vec<Variable>], variable_names: &[String]) -> Option<Self> {
        let name_groups = groups.iter().map(|group| select_names(group, variable_names)).collect();
        (!groups.is_empty()).then_some(Self::DuplicateVariables { name_groups })
    }

    fn code(&self) -> &'static str {
        match self {
            Self::ConstantVariables { .. } => "constant_variables",
            Self::DuplicateVariables { .. } => "duplicate_variables",
            Self::HeldOutInterrupted
            | Self::SearchInterrupted { .. }
            | Self::FitInterrupted { .. } => "interrupted",
            Self::RankLimit { .. } => "rank_limit",
            Self::MixingLimit { .. } => "mixing_limit",
            Self::Saturated { .. } => "saturated",
            Self::ThinFallback { .. } => "thin_fallback",
            Self::NotConverged => "not_converged",
            Self::HeldOutUnavailable => "held_out_unavailable",
            Self::ApproximateModel => "approximate_model",
            Self::DifferentThreshold { .. } => "different_threshold",
            Self::BootstrapSkipped(_) => "bootstrap_skipped",
            Self::BootstrapInterrupted { .. } => "bootstrap_interrupted",
            Self::BootstrapFailures { .. } => "bootstrap_failures",
            Self::NarrowIntervals { .. } => "narrow_intervals",
            Self::WorseThanIndependent => "worse_than_independent",
            Self::RefitNotConverged => "refit_not_converged",
            Self::NullFailures { .. } => "null_failures",
        }
    }

    fn to_message(&self) -> Message {
        match self {
            Self::ConstantVariables { names } => message![
                "constant variables are kept, and a search gives them no edges: ",
                format_names(names)
            ],
            Self::DuplicateVariables { name_groups } => message![
                "some variables are duplicates or complements of each other: ",
                format_list(name_groups.iter().map(format_names), "; ")
            ],
            Self::HeldOutInterrupted => message![
                "the job was interrupted, so the held-out information or the fit itself is missing"
            ],
            Self::SearchInterrupted { edge_count } => message![
                "the search was interrupted; these {edge_count} edges are the best so far, with no held-out test"
            ],
            Self::FitInterrupted { edge_count } => {
                message!["the fit was interrupted at {edge_count} edges"]
            }
            Self::RankLimit { edge_count } => message![
                "the search stopped at {edge_count} edges: with more, some variable would be determined by its neighbours, and there would be no fit"
            ],
            Self::MixingLimit { edge_count } => message![
                "the search stopped at {edge_count} edges: with more, the model has a metastable mode of high activity, or Markov chains mix too slowly to fit it"
            ]
            .with_fix(message!["use ", option_value("graph", Graph::Thin), ", which is exact"]),
            Self::Saturated { edge_count } => {
                message!["only {edge_count} edges are allowed among the variables that vary"]
            }
            Self::ThinFallback { edge_count, width } => message![
                "Markov chains could follow the free search only to {edge_count} edges. An exact search of width {width} did better, so this is its network"
            ],
            Self::NotConverged => {
                "the fit did not converge, so this is not a model of the data".into()
            }
            Self::HeldOutUnavailable => message![
                "the folds do not repeat this search, so its network has no held-out information; a greedy search has"
            ],
            Self::ApproximateModel => message![
                "the model is an approximate fit, and need not have its data's means and correlations"
            ],
            Self::DifferentThreshold { actual, expected } => message![
                option("binarize"),
                " is {actual}, but the model was fitted with {expected}"
            ],
            Self::BootstrapSkipped(error) => message!["the bootstrap was skipped: {error}"],
            Self::BootstrapInterrupted { resample_count } => message![
                "the bootstrap was interrupted after {resample_count} resamples; the fit itself is complete"
            ],
            Self::BootstrapFailures { failures, resample_count } => {
                let failure_count = failures.len();
                let causes =
                    failures.iter().map(|(index, cause)| format!("resample {index}: {cause}"));
                message![
                    "{failure_count} of {resample_count} resamples failed, and are excluded from the bootstrap. ",
                    format_list(causes, "; ")
                ]
            }
            Self::NarrowIntervals { count, unit } => {
                let amount = format_count(*count, unit);
                message!["with only {amount}, the bootstrap's intervals are too narrow to cover 95%"]
            }
            Self::WorseThanIndependent => message![
                "the saved model describes this data worse than independent variables with this data's means and variances would"
            ],
            Self::RefitNotConverged => message![
                "the search of this data did not converge, so its information is unreliable"
            ],
            Self::NullFailures { failure_count } => {
                message!["{failure_count} shifted copies could not be fitted, and are excluded"]
            }
        }
    }
}

impl From<FitWarning> for Warning {
    fn from(warning: FitWarning) -> Self {
        Self::new(warning.code(), warning.to_message())
    }
}

/// Returns the names of `variables`.
pub(super) fn select_names(variables: &[Variable], variable_names: &[String]) -> Vec<String> {
    variables.iter().map(|&variable| variable_names[variable].clone()).collect()
}
