//! The errors of building, fitting and using a Gaussian model.

use maxent_core::{Edge, LengthError, NetworkError, Variable};

/// The reason that a Gaussian model could not be built, fitted or used.
///
/// Row, column and variable indices start at 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's message documents its fields")]
pub enum GaussError {
    /// The edge list is invalid.
    #[error(transparent)]
    Network(#[from] NetworkError),

    /// Two inputs have inconsistent lengths.
    #[error(transparent)]
    Length(#[from] LengthError),

    /// The input matrix is not square.
    #[error(
        "a covariance matrix must be square, but this one has {row_count} rows and \
         {column_count} columns"
    )]
    NotSquare { row_count: usize, column_count: usize },

    /// A variable of the input matrix has zero variance but a non-zero covariance.
    #[error(
        "the matrix is not a covariance matrix: its diagonal is zero at row {row}, but column \
         {column} of that row is {covariance}, {}; provide the original covariances or correlations",
        if *suggests_fisher_z {
            "and entries beyond ±1 suggest Fisher z values"
        } else {
            "as in a matrix of connection weights or Fisher z values"
        }
    )]
    ZeroDiagonal { row: usize, column: usize, covariance: f64, suggests_fisher_z: bool },

    /// A diagonal entry of the input matrix is negative.
    #[error(
        "the matrix is not a covariance matrix: the variance in row {row} is negative ({variance})"
    )]
    NegativeVariance { row: usize, variance: f64 },

    /// An entry of the input matrix implies a correlation outside −1 to 1.
    #[error(
        "the matrix is not a covariance matrix: row {row}, column {column} implies a correlation \
         of {correlation:.4}; if the entries are Fisher z values, apply tanh to them"
    )]
    CorrelationOutOfRange { row: usize, column: usize, correlation: f64 },

    /// The input matrix differs from its transpose by more than rounding error.
    #[error(
        "the matrix is not symmetric: row {row}, column {column} is {value}, but row {column}, \
         column {row} is {transposed_value}"
    )]
    Asymmetric { row: usize, column: usize, value: f64, transposed_value: f64 },

    /// The input matrix is indefinite by more than rounding error.
    #[error(
        "the matrix is not a covariance matrix: its correlations have the negative eigenvalue \
         {eigenvalue:.3e}, below the tolerance of {min_eigenvalue:.3e}, which thresholding, \
         Fisher z values, coarse rounding and pairwise deletion can all cause; provide the \
         covariances of complete samples"
    )]
    NegativeEigenvalue { eigenvalue: f64, min_eigenvalue: f64 },

    /// A variable has non-finite values, or a scale whose square would overflow or underflow.
    #[error(
        "variable {variable} has a standard deviation of {standard_deviation:.3e}, but it must be \
         0 or between 1e-150 and 1e150; remove non-finite values, or rescale the variable"
    )]
    InvalidStandardDeviation { variable: Variable, standard_deviation: f64 },

    /// A mean of the model is NaN or infinite.
    #[error("the mean of variable {variable} is {mean}, but it must be finite")]
    NonFiniteMean { variable: Variable, mean: f64 },

    /// An edge has an endpoint with zero variance.
    #[error(
        "variable {variable} is constant, so it cannot be an endpoint of the edge {:?}; remove \
         that edge",
        .edge.ends()
    )]
    ConstantEndpoint { variable: Variable, edge: Edge },

    /// No positive definite matrix has the data's covariances on the network.
    #[error(
        "the network of {edge_count} edges on {variable_count} variables has no maximum entropy \
         model: its covariances make a variable a linear function of others, because there are \
         too few samples or a column duplicates or sums other columns; use fewer edges"
    )]
    Infeasible { variable_count: usize, edge_count: usize },

    /// A diagonal entry of the precision matrix is not a positive finite number.
    #[error(
        "the precision matrix is not positive definite: the precision of variable {variable} is \
         {precision}, but it must be positive and finite"
    )]
    InvalidPrecision { variable: Variable, precision: f64 },

    /// A coupling is too large for the precisions of its endpoints, or is NaN.
    #[error(
        "the precision matrix is not positive definite: the edge {:?} has a partial correlation \
         of {partial_correlation}, but its magnitude must be below 1",
        .edge.ends()
    )]
    PartialCorrelationOutOfRange { edge: Edge, partial_correlation: f64 },

    /// The factorisation of the precision matrix failed.
    #[error(
        "the precision matrix of {variable_count} variables and {edge_count} edges is not \
         positive definite"
    )]
    NotPositiveDefinite { variable_count: usize, edge_count: usize },

    /// A mean log-likelihood was requested over zero samples.
    #[error("the mean log-likelihood needs at least 1 sample, but there are 0")]
    NoSamples,

    /// The samples have non-finite values, or are too far from the model's mean.
    #[error(
        "the mean log-likelihood is {mean_log_likelihood}, because variable {variable} has values \
         that are not finite or are too far from the model's mean; check its values and units"
    )]
    NonFiniteLogLikelihood { variable: Variable, mean_log_likelihood: f64 },
}
