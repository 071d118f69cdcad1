//! Feature families that are functions of a projection w·x of each state's coordinates x.
//!
//! The parameters are the components of w along whitened axes, so that the units and correlations
//! of the coordinates do not slow the optimisation.

use faer::{ColRef, Mat, Side};

use super::blocks::ValueRange;
use super::error::StateError;
use super::table::StateTable;
use super::tuning::FeatureFamily;
use crate::length::check_length;
use crate::vector::dot;

/// An axis is dropped if its eigenvalue is at most this fraction of the largest.
const MIN_RELATIVE_EIGENVALUE: f64 = 1e-13;

/// The projection w·x, parameterised on whitened axes.
#[derive(Clone, Debug)]
struct Projection {
    /// One row per state: its coordinates on the whitened axes, relative to `origin`.
    whitened_coordinates: Mat<f64>,
    /// One column per axis: its weights on the original coordinates.
    axes: Mat<f64>,
    /// The centre of the coordinates, on the whitened axes.
    origin: Vec<f64>,
}

impl Projection {
    /// Whitens the columns of `coordinates` about their means if `is_centred`, and otherwise about
    /// 0.
    fn new(coordinates: &StateTable, is_centred: bool) -> Result<Self, StateError> {
        let state_count = coordinates.support_size;
        let dimension = coordinates.feature_count();
        check_length("states with a positive prior", coordinates.state_count(), state_count)?;
        let centres: Vec<f64> = if is_centred {
            let columns = coordinates.columns.iter();
            columns.map(|column| column.iter().sum::<f64>() / state_count as f64).collect()
        } else {
            vec![0.0; dimension]
        };
        let compute_scale = |(range, centre): (&ValueRange, &f64)| {
            if range.is_constant() && (is_centred || range.min == 0.0) {
                0.0
            } else {
                1.0 / (range.max - centre).max(centre - range.min)
            }
        };
        let scales: Vec<f64> = coordinates.ranges.iter().zip(&centres).map(compute_scale).collect();
        let scaled = Mat::from_fn(state_count, dimension, |state, coordinate| {
            (coordinates.columns[coordinate][state] - centres[coordinate]) * scales[coordinate]
        });
        let eigen = (scaled.transpose() * &scaled)
            .self_adjoint_eigen(Side::Lower)
            .map_err(|_| StateError::FeatureOutOfRange { feature: 0 })?;
        let eigenvalues: Vec<f64> = eigen.S().column_vector().iter().copied().collect();
        let dropped_count = eigenvalues.partition_point(|&eigenvalue| {
            eigenvalue <= MIN_RELATIVE_EIGENVALUE * eigenvalues[dimension - 1]
        });
        let axis_count = dimension - dropped_count;
        let whitening = Mat::from_fn(dimension, axis_count, |coordinate, axis| {
            let index = dropped_count + axis;
            eigen.U()[(coordinate, index)] * (state_count as f64 / eigenvalues[index]).sqrt()
        });
        let axes = Mat::from_fn(dimension, axis_count, |coordinate, axis| {
            whitening[(coordinate, axis)] * scales[coordinate]
        });
        let origin = (axes.transpose() * ColRef::from_slice(&centres)).iter().copied().collect();
        Ok(Self { whitened_coordinates: scaled * whitening, axes, origin })
    }

    fn parameter_count(&self) -> usize {
        self.origin.len()
    }

    /// Returns w·x for each state.
    fn compute_values(&self, parameters: &[f64]) -> Vec<f64> {
        let offset = dot(&self.origin, parameters);
        let centred_values = &self.whitened_coordinates * ColRef::from_slice(parameters);
        centred_values.iter().map(|value| value + offset).collect()
    }

    /// Returns Σ weight × ∇(w·x) over the states, which does not depend on the parameters.
    fn compute_weighted_gradient(&self, weights: &[f64]) -> Vec<f64> {
        let sums = self.whitened_coordinates.transpose() * ColRef::from_slice(weights);
        let total_weight: f64 = weights.iter().sum();
        sums.iter().zip(&self.origin).map(|(sum, origin)| sum + total_weight * origin).collect()
    }

    /// Returns w in the original coordinates.
    fn compute_weights(&self, parameters: &[f64]) -> Vec<f64> {
        (&self.axes * ColRef::from_slice(parameters)).iter().copied().collect()
    }
}

/// The family of features w·x.
///
/// Its optimal member gives the model that matches the means of all coordinates. For binary
/// variables, that is the independent model.
#[derive(Clone, Debug)]
pub struct LinearProjection(Projection);

/// The family of features (w·x)².
#[derive(Clone, Debug)]
pub struct SquaredProjection(Projection);

impl LinearProjection {
    /// Creates the family whose coordinates x are the columns of `coordinates`.
    ///
    /// # Errors
    ///
    /// Fails if `coordinates` has a prior that excludes a state, or if the eigendecomposition of
    /// its columns' covariance fails.
    pub fn new(coordinates: &StateTable) -> Result<Self, StateError> {
        Projection::new(coordinates, true).map(Self)
    }

    /// Converts `parameters` to w, with one weight per coordinate.
    ///
    /// # Panics
    ///
    /// Panics if the length of `parameters` is not [`FeatureFamily::parameter_count`].
    pub fn compute_weights(&self, parameters: &[f64]) -> Vec<f64> {
        self.0.compute_weights(parameters)
    }
}

impl SquaredProjection {
    /// Creates the family whose coordinates x are the columns of `coordinates`.
    ///
    /// # Errors
    ///
    /// Fails as [`LinearProjection::new`] does.
    pub fn new(coordinates: &StateTable) -> Result<Self, StateError> {
        Projection::new(coordinates, false).map(Self)
    }

    /// Converts `parameters` to w, with one weight per coordinate.
    ///
    /// # Panics
    ///
    /// Panics if the length of `parameters` is not [`FeatureFamily::parameter_count`].
    pub fn compute_weights(&self, parameters: &[f64]) -> Vec<f64> {
        self.0.compute_weights(parameters)
    }
}

impl FeatureFamily for LinearProjection {
    fn parameter_count(&self) -> usize {
        self.0.parameter_count()
    }

    fn compute_values(&self, parameters: &[f64]) -> Vec<f64> {
        self.0.compute_values(parameters)
    }

    fn compute_weighted_gradient(&self, _parameters: &[f64], weights: &[f64]) -> Vec<f64> {
        self.0.compute_weighted_gradient(weights)
    }
}

impl FeatureFamily for SquaredProjection {
    fn parameter_count(&self) -> usize {
        self.0.parameter_count()
    }

    fn compute_values(&self, parameters: &[f64]) -> Vec<f64> {
        self.0.compute_values(parameters).into_iter().map(|value| value * value).collect()
    }

    fn compute_weighted_gradient(&self, parameters: &[f64], weights: &[f64]) -> Vec<f64> {
        // By the chain rule, ∇(w·x)² = 2(w·x) ∇(w·x).
        let mut chain_weights = self.0.compute_values(parameters);
        for (value, weight) in chain_weights.iter_mut().zip(weights) {
            *value *= 2.0 * weight;
        }
        self.0.compute_weighted_gradient(&chain_weights)
    }
}
