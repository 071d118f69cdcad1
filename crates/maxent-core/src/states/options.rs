//! The options for solving a table of states.

/// The method that computes Newton steps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NewtonMethod {
    /// `Factorised` for up to 1,500 features, or more if there are few states, and otherwise
    /// `MatrixFree`.
    #[default]
    Auto,
    /// Cholesky factorisation of the feature covariance. It also detects dependent features.
    Factorised,
    /// Conjugate gradients, which never form the feature covariance.
    MatrixFree,
}

/// The options of [`StateTable::solve`](super::StateTable::solve).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SolveOptions {
    /// The maximum difference between an average and its target, in standard deviations of the
    /// feature over the states. The default is 1e-12.
    pub tolerance: f64,
    /// The method that computes Newton steps. The default is [`NewtonMethod::Auto`].
    pub method: NewtonMethod,
}

impl Default for SolveOptions {
    fn default() -> Self {
        Self { tolerance: 1e-12, method: NewtonMethod::Auto }
    }
}
