//! The errors of network fits that do not depend on the family.

use maxent_core::diagnostic::format::{format_count, format_names};
use maxent_core::diagnostic::{Diagnostic, Message, option, option_value};
use maxent_core::{NetworkError, message};

use super::options::Graph;
use crate::diagnostics::Error;

/// The reason that a network cannot be fitted, or that an operation on its model failed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}", self.to_message())]
#[non_exhaustive]
pub enum FitError {
    /// The requested family is not in the registry.
    UnknownFamily {
        /// The requested name.
        name: String,
        /// The registered names.
        known_names: Vec<&'static str>,
    },
    /// No registered family accepts the data with these options.
    NoSuitableFamily,
    /// More than one covariance matrix was given.
    MultipleMatrices {
        /// The number of inputs.
        input_count: usize,
    },
    /// The data has a single sample.
    SingleSample,
    /// Every value in the data is the same.
    ConstantData {
        /// That value.
        value: f64,
    },
    /// A column of groups is named in the options, but the data has no groups.
    MissingGroups,
    /// One group has so many of the samples that holding it out leaves too few.
    DominantGroup {
        /// The number of samples in that group.
        group_size: usize,
        /// The number of samples in all.
        sample_count: usize,
    },
    /// An edge list is invalid.
    InvalidEdges(NetworkError),
    /// A required edge is forbidden, or joins two copies of one variable.
    ConflictingEdge {
        /// The names of its endpoints.
        endpoint_names: [String; 2],
    },
    /// A required or given edge has a constant variable as an endpoint.
    ConstantEndpoint {
        /// That variable's name.
        name: String,
    },
    /// The family does not implement the search that the options select.
    UnsupportedSearch {
        /// The requested class of networks.
        graph: Graph,
    },
    /// The family cannot measure held-out information on a given or complete network.
    UnsupportedHeldOut,
    /// An option needs samples, and only sufficient statistics are available.
    SamplesRequired {
        /// The option's name.
        option: &'static str,
    },
    /// The size is to be selected by cross-validation, which sufficient statistics do not allow.
    NoSamplesToHoldOut,
    /// The family cannot carry out this search from sufficient statistics.
    UnsupportedSums,
    /// Sufficient statistics are not all of the same variables and family.
    InconsistentSums,
    /// Bootstrap replicates have another number of edges than the model.
    ForeignReplicates {
        /// The model's number of edges.
        expected: usize,
        /// A replicate's.
        actual: usize,
    },
    /// A model with products of more than two variables cannot be exported as a network.
    ExportWithProducts {
        /// The number of such products.
        product_count: usize,
    },
    /// A report was requested for a fit that did not converge.
    NotConverged,
}

impl Diagnostic for FitError {
    fn to_message(&self) -> Message {
        match self {
            Self::UnknownFamily { name, known_names } => {
                let known_names = format_names(known_names);
                message![option("model"), " is `{name}`, but must be one of {known_names}"]
            }
            Self::NoSuitableFamily => "no registered network family accepts this data".into(),
            Self::MultipleMatrices { input_count } => message!["covariance matrices cannot be joined, but {input_count} were given"].with_fix("give one"),
 Self::SingleSample => message!["a fit needs at least two samples, but there is 1 sample"]
                .with_fix(message!["check ", option("variables")]),
            Self::ConstantData { value } => {
                message!["every value in the data is {value}, so there is nothing to model"]
            }
            Self::MissingGroups => {
                message![option("groups"), " is set, but the data has no group for each sample"]
            }
            Self::DominantGroup { group_size, sample_count } => message![
                "one group has {group_size} of the {sample_count} samples, which is over 80%, so holding it out leaves too few"
            ]
            .with_fix("remove the groups from the data").with_fix(message!["fit without ", option("groups")]),
            Self::InvalidEdges(error) => error.to_string().into(),
            Self::ConflictingEdge { endpoint_names: [first, second] } => message![
                "the edge between `{first}` and `{second}` is required, but it is forbidden or joins two copies of one variable"
            ],
            Self::ConstantEndpoint { name } => {
                message!["`{name}` is constant, so it cannot have an edge"]
                    .with_fix("remove its edges from the list")
            }
            Self::UnsupportedSearch { graph } => {
                message!["the family does not implement this search of ", option_value("graph", graph)]
                    .with_fix(message!["use a greedy search of ", option_value("graph", Graph::Gsp)])
            }
            Self::UnsupportedHeldOut => message![
                "the family does not implement ",
                option("held_out"),
                " for a network that is not searched for"
            ],
            Self::SamplesRequired { option: name } => {
                message![option(name), " needs samples, but only sums over the data are available"]
            }
            Self::NoSamplesToHoldOut => message!["sums over the data leave no samples to hold out"]
                .with_fix(message!["use ", option_value("criterion", "mdl")])
                .with_fix(message!["give a size with ", option("edges")]),
            Self::UnsupportedSums => message!["this family and search cannot work from sums over the data"]
                .with_fix(message![
                    "for binary data use the exact engine with ",
                    option_value("graph", Graph::Tree),
                    " or ",
                    option_value("graph", Graph::Gsp)
                ]),
            Self::InconsistentSums => "the parts of the data do not have the same variables".into(),
            Self::ForeignReplicates { expected, actual } => {
                message!["a bootstrap replicate has {actual} edges, but the model has {expected}"]
            }
            Self::ExportWithProducts { product_count } => message![
                "a network of pairs would omit the model's ", format_count(*product_count, "higher-order product")
            ]
            .with_fix("use its edges.csv and products.csv"),
            Self::NotConverged => {
                "the fit did not converge, so there is no model to report on".into()
            }
        }
    }
}

impl From<FitError> for Error {
    fn from(error: FitError) -> Self {
        Self::from_diagnostic(error)
    }
}

/// The reason that a network's model file fails validation.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InvalidNetwork {
    /// The model has no variables.
    #[error("`variables` is empty")]
    NoVariables,
    /// Two variables have the same name.
    #[error("two variables are named `{name}`")]
    DuplicateName {
        /// That name.
        name: String,
    },
    /// A variable's parameter is not a number, or is absent where the family needs it.
    #[error("the `{parameter}` of `{name}` is not a number")]
    InvalidVariableParameter {
        /// The variable's name.
        name: String,
        /// The parameter's key.
        parameter: &'static str,
    },
    /// The bootstrap does not have one entry for each edge.
    #[error("`bootstrap.edges` has {actual} entries, but `edges` has {expected}")]
    BootstrapLength {
        /// The number of edges.
        expected: usize,
        /// The number of entries.
        actual: usize,
    },
}
