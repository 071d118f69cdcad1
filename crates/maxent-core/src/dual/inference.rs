//! The engine interface of the dual solver.

use faer::Mat;

/// An engine that computes the feature averages and covariances of a model from its multipliers.
pub trait Inference {
    /// Sets the current model to `multipliers`, writes its feature averages to `averages`, and
    /// returns ln Z.
    fn infer_averages(&mut self, multipliers: &[f64], averages: &mut [f64]) -> f64;

    /// Returns the feature covariance matrix of the current model times `direction`.
    fn multiply_covariance(&self, direction: &[f64]) -> Vec<f64>;

    /// Returns the feature covariance matrix of the current model, or `None`, the default, if it
    /// is too expensive to build and factorise.
    fn compute_covariance(&self) -> Option<Mat<f64>> {
        None
    }

    /// Multiplies `residual` by a cheap, positive definite approximation of the inverse covariance.
    ///
    /// `damping` is the positive value that the solver adds to the covariance's diagonal. The
    /// default preconditioner is the identity.
    fn apply_preconditioner(&self, residual: &[f64], _damping: f64) -> Vec<f64> {
        residual.to_vec()
    }

    /// Returns whether the current multipliers prove that no distribution has the target averages.
    fn has_infeasible_targets(&self) -> bool {
        false
    }
}
