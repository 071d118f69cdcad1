//! The quadratic approximation of the dual at a solution, which predicts the effect of removing
//! features.

use std::sync::OnceLock;

use faer::linalg::solvers::{DenseSolveCore, Solve};
use faer::{Col, Mat};

use super::cholesky::factorise_damped;

/// The value added to the covariance's diagonal before it is inverted.
const INVERSION_DAMPING: f64 = 1e-14;

/// The multipliers and the feature covariance at a solution, under the caller's feature indices.
#[derive(Clone, Debug)]
pub struct Curvature {
    features: Vec<usize>,
    multipliers: Vec<f64>,
    covariance: Mat<f64>,
    inverse_covariance: OnceLock<Mat<f64>>,
}

impl Curvature {
    /// Creates the approximation for the increasing indices `features`. `multipliers` has one
    /// entry per feature, and `covariance` one row and column.
    pub fn new(features: Vec<usize>, multipliers: Vec<f64>, covariance: Mat<f64>) -> Self {
        Self { features, multipliers, covariance, inverse_covariance: OnceLock::new() }
    }

    /// Returns the multiplier of each feature.
    pub fn multipliers(&self) -> &[f64] {
        &self.multipliers
    }

    /// Returns the inverse of the covariance, computed on first use. It is the identity if the
    /// factorisation fails.
    pub fn inverse_covariance(&self) -> &Mat<f64> {
        self.inverse_covariance.get_or_init(|| {
            match factorise_damped(self.covariance.as_ref(), INVERSION_DAMPING) {
                Some(factor) => factor.inverse(),
                None => Mat::identity(self.features.len(), self.features.len()),
            }
        })
    }

    /// Estimates the entropy increase, in nats, from removing each of `features`: half its squared
    /// multiplier times its variance conditional on the others. It is 0 for an absent feature.
    pub fn estimate_losses(&self, features: &[usize]) -> Vec<f64> {
        self.map_features(features, |index| {
            0.5 * self.multipliers[index].powi(2) / self.inverse_covariance()[(index, index)]
        })
    }

    /// Returns initial multipliers for a fit of the increasing indices `features`.
    ///
    /// Retained features are adjusted to compensate for the removed ones. New features start at 0.
    pub fn compute_warm_start(&self, features: &[usize]) -> Vec<f64> {
        let removed: Vec<usize> = (0..self.features.len())
            .filter(|&index| features.binary_search(&self.features[index]).is_err())
            .collect();
        let removed_block = Mat::from_fn(removed.len(), removed.len(), |row, column| {
            self.inverse_covariance()[(removed[row], removed[column])]
        });
        let mut coefficients = Col::from_fn(removed.len(), |row| self.multipliers[removed[row]]);
        if let Some(factor) = factorise_damped(removed_block.as_ref(), 0.0) {
            factor.solve_in_place(&mut coefficients);
        }
        self.map_features(features, |index| {
            let corrections =
                removed.iter().zip(coefficients.iter()).map(|(&removed_index, coefficient)| {
                    self.inverse_covariance()[(index, removed_index)] * coefficient
                });
            self.multipliers[index] - corrections.sum::<f64>()
        })
    }

    /// Maps each of `features` to `compute_value` of its index in this solution, or to 0 if absent.
    fn map_features(&self, features: &[usize], compute_value: impl Fn(usize) -> f64) -> Vec<f64> {
        features
            .iter()
            .map(|feature| self.features.binary_search(feature).map_or(0.0, &compute_value))
            .collect()
    }
}
