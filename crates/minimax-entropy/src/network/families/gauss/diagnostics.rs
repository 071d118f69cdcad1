//! The errors and warnings of the Gaussian family.

use maxent_core::diagnostic::format::format_names;
use maxent_core::diagnostic::{Diagnostic, Message, Warning, option};
use maxent_core::message;
use maxent_gauss::GaussError;

use crate::diagnostics::Error;

/// Data whose form contradicts the options or the model.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.to_message())]
#[non_exhaustive]
pub enum GaussFamilyError {
    /// A table that was given as samples is square and symmetric.
    SymmetricSamples {
        /// Its number of rows, and of columns.
        size: usize,
    },
    /// The model comes from a covariance matrix, and the data is not square.
    ExpectedMatrix {
        /// The number of rows of the data.
        row_count: usize,
        /// Its number of columns.
        column_count: usize,
    },
}

impl Diagnostic for GaussFamilyError {
    fn to_message(&self) -> Message {
        match self {
            Self::SymmetricSamples { size } => {
                message!["the table is {size} × {size} and symmetric, so it is not samples"]
                    .with_fix(message![
                        "if it is a covariance or correlation matrix, set ",
                        option("covariance")
                    ])
            }
            Self::ExpectedMatrix { row_count, column_count } => message![
                "the model comes from a covariance matrix, so its data must be one, but it is {row_count} × {column_count}"
            ],
        }
    }
}

impl From<GaussFamilyError> for Error {
    fn from(error: GaussFamilyError) -> Self {
        Self::from_diagnostic(error)
    }
}

impl From<GaussError> for Error {
    fn from(error: GaussError) -> Self {
        Self::from_engine(error)
    }
}

/// A warning about a Gaussian model or its data.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum GaussWarning {
    /// The rank of the data is low because there are few samples.
    TooFewSamples {
        /// The number of variables that vary.
        variable_count: usize,
        /// The rank of their correlation matrix.
        rank: usize,
        /// The number of samples.
        sample_count: usize,
    },
    /// Some variables are linear functions of earlier ones.
    DependentVariables {
        /// The number of variables that vary.
        variable_count: usize,
        /// The names of the dependent ones.
        names: Vec<String>,
    },
    /// A value is far too extreme for a Gaussian.
    Outlier {
        /// The name of its variable.
        name: String,
        /// The value.
        value: f64,
        /// Its distance from the mean, in standard deviations.
        z_score: f64,
    },
    /// The data would be binary but for a few variables.
    NearlyBinary {
        /// The names of those variables.
        names: Vec<String>,
    },
    /// A model of a covariance matrix is used with samples.
    MatrixModel,
}

impl From<GaussWarning> for Warning {
    fn from(warning: GaussWarning) -> Self {
        let describe_rank = |variable_count: usize, rank: usize| {
            format!(
                "the {variable_count} variables have rank {rank}, so dense networks have no fit and the total information is infinite"
            )
        };
        match warning {
            GaussWarning::TooFewSamples { variable_count, rank, sample_count } => Self::new(
                "too_few_samples",
                message![describe_rank(variable_count, rank), "; there are only {sample_count} samples"],
            ),
            GaussWarning::DependentVariables { variable_count, names } => Self::new(
                "dependent_variables",
                message![
                    describe_rank(variable_count, variable_count - names.len()),
                    "; these are linear functions of earlier ones: ",
                    format_names(names)
                ],
            ),
            GaussWarning::Outlier { name, value, z_score } => Self::new(
                "outlier",
                message![
                    "`{name}` has the value {value}, {z_score:.0} standard deviations from its mean. Such values distort a Gaussian and its held-out size"
                ]
                .with_fix("check for codes such as 99")
                .with_fix("transform skewed data"),
            ),
            GaussWarning::NearlyBinary { names } => Self::new(
                "nearly_binary",
                message![
                    "the model is Gaussian only because these variables take more than two values: ",
                    format_names(names)
                ]
                .with_fix("for an Ising model, correct them")
                .with_fix(message!["exclude them with ", option("drop")]),
            ),
            GaussWarning::MatrixModel => Self::new(
                "matrix_model",
                "the model comes from a matrix, so it expects data with means of 0 and that matrix's variances",
            ),
        }
    }
}
