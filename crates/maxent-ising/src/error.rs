//! The error type of this crate.

use maxent_core::diagnostic::{Diagnostic, Message, option};
use maxent_core::{LengthError, NetworkError, Variable, message};

use crate::limits::{
    MAX_ENUMERATED_VARIABLES, MAX_PARAMETER_MAGNITUDE, MAX_PSEUDOCOUNT, MAX_SAMPLE_COUNT, MAX_WIDTH,
};

/// An error in constructing, fitting or querying an Ising model.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}", self.to_message())]
pub enum IsingError {
    /// An edge is a self-loop or a duplicate, or a variable index is out of range.
    #[error(transparent)]
    Network(#[from] NetworkError),
    /// Two inputs that must have the same length differ.
    #[error(transparent)]
    Length(#[from] LengthError),
    /// The treewidth is too large for exact inference.
    TooWide {
        /// The number of parents of the variable at which elimination stopped.
        width: usize,
    },
    /// A product has fewer than three variables, is unsorted, or lacks one of its sub-products.
    InvalidProduct {
        /// The variables of the product.
        product: Vec<Variable>,
    },
    /// A product is listed more than once.
    DuplicateProduct {
        /// The variables of the product.
        product: Vec<Variable>,
    },
    /// A model with higher-order products was passed to a pairwise engine.
    NotPairwise {
        /// The number of products of three or more variables.
        product_count: usize,
    },
    /// The operation reads individual samples, but the moments were built from pair counts.
    SamplesRequired,
    /// The elimination order is not a permutation of the variables.
    InvalidEliminationOrder {
        /// The number of variables in the model.
        variable_count: usize,
    },
    /// The variable count exceeds [`MAX_ENUMERATED_VARIABLES`].
    TooManyToEnumerate {
        /// The number of variables in the model.
        variable_count: usize,
    },
    /// The pseudocount is negative, NaN or greater than 10¹².
    InvalidPseudocount {
        /// The rejected value.
        pseudocount: f64,
    },
    /// The sample count is 0 or exceeds [`MAX_SAMPLE_COUNT`].
    InvalidSampleCount {
        /// The rejected value.
        sample_count: usize,
    },
    /// The pair counts are asymmetric, or imply a negative count for a state of a pair.
    InconsistentPairCounts {
        /// The first pair of variables whose counts are invalid.
        pair: [Variable; 2],
        /// The total number of samples.
        sample_count: usize,
    },
    /// A field or coupling is NaN, infinite, or large enough to overflow.
    InvalidParameter {
        /// The rejected value.
        value: f64,
    },
}

impl Diagnostic for IsingError {
    fn to_message(&self) -> Message {
        match self {
            Self::Network(error) => error.to_string().into(),
            Self::Length(error) => error.to_string().into(),
            Self::TooWide { width } => message![
                "the network is too dense to solve exactly: variable elimination reaches width \
                 {width}, and the limit is {MAX_WIDTH}, or less in a large network"
            ]
            .with_fix("remove edges")
            .with_fix("use Monte Carlo"),
            Self::InvalidProduct { product } => message![
                "the product of variables {product:?} is invalid: a product must have three or \
                 more variables in increasing order, and each of its sub-products must be a term"
            ],
            Self::DuplicateProduct { product } => {
                message!["the product of variables {product:?} is listed more than once"]
            }
            Self::NotPairwise { product_count } => message![
                "only the exact engine supports products of more than two variables, and the \
                 model has {product_count}"
            ],
            Self::SamplesRequired => message![
                "this operation requires the samples; pair counts support only exact pairwise fits"
            ],
            Self::InvalidEliminationOrder { variable_count } => message![
                "the elimination order must list each of the {variable_count} variables once"
            ],
            Self::TooManyToEnumerate { variable_count } => message![
                "there are {variable_count} variables, but state enumeration supports at most \
                 {MAX_ENUMERATED_VARIABLES}"
            ],
            Self::InvalidPseudocount { pseudocount } => message![
                option("pseudocount"),
                " is {pseudocount}, but must be a number from 0 to {MAX_PSEUDOCOUNT:e}"
            ],
            Self::InvalidSampleCount { sample_count } => message![
                "the sample count is {sample_count}, but must be from 1 to {MAX_SAMPLE_COUNT}"
            ],
            Self::InconsistentPairCounts { pair: [first, second], sample_count } => message![
                "the pair counts of variables {first} and {second} are inconsistent with each \
                 other or with the sample count of {sample_count}"
            ],
            Self::InvalidParameter { value } => message![
                "a field or coupling is {value}, but must be a number within \
                 ±{MAX_PARAMETER_MAGNITUDE:e}"
            ],
        }
    }
}
