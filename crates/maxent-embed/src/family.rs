//! The exponential family that a set of features defines, and its Fisher–Rao metric.

use faer::{Mat, Side};
use maxent_core::simd::{self, Arch};
use maxent_core::vector::{add_scaled, dot, exponentiate, max_value};
use pulp::{Simd, WithSimd};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::error::EmbedError;

/// The maximum number of features in a family.
pub const MAX_FEATURES: usize = 100;
/// Sums of products of values below this magnitude cannot overflow.
const MAX_MAGNITUDE: f64 = 1e50;

/// The distributions P(state) ∝ exp(baseline + Σ coordinate·feature).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Family {
    /// The baseline log-weight of each state. All are 0 if no baseline was learned.
    pub baseline: Vec<f64>,
    /// The feature values, indexed by feature and then by state.
    pub features: Vec<Vec<f64>>,
}

/// One member of a [`Family`].
pub(crate) struct Distribution {
    pub probabilities: Vec<f64>,
    /// The logarithm of the partition function.
    pub ln_z: f64,
}

impl Family {
    /// Validates the family, and that each of `points` has one coordinate per feature.
    ///
    /// # Errors
    ///
    /// Fails if there are no states or more than [`MAX_FEATURES`] features, if a feature or a point
    /// has the wrong length, or if a value is NaN or has a magnitude of 10⁵⁰ or more.
    pub fn validate(&self, points: &[&[f64]]) -> Result<(), EmbedError> {
        let state_count = self.baseline.len();
        let feature_count = self.features.len();
        if state_count == 0 {
            return Err(EmbedError::NoStates);
        }
        if feature_count > MAX_FEATURES {
            return Err(EmbedError::FeatureLimitExceeded {
                feature_count,
                max_features: MAX_FEATURES,
            });
        }
        validate_magnitudes(&self.baseline)?;
        for (feature, values) in self.features.iter().enumerate() {
            if values.len() != state_count {
                return Err(EmbedError::FeatureLengthMismatch {
                    feature,
                    expected: state_count,
                    actual: values.len(),
                });
            }
            validate_magnitudes(values)?;
        }
        for point in points {
            if point.len() != feature_count {
                return Err(EmbedError::CoordinateCountMismatch {
                    expected: feature_count,
                    actual: point.len(),
                });
            }
            validate_magnitudes(point)?;
        }
        Ok(())
    }

    /// Computes the probability of each state at `coordinates`, which has one value per feature.
    ///
    /// # Errors
    ///
    /// Fails if the family or `coordinates` is invalid; see [`Self::validate`].
    pub fn compute_probabilities(&self, coordinates: &[f64]) -> Result<Vec<f64>, EmbedError> {
        self.validate(&[coordinates])?;
        Ok(self.compute_distribution(coordinates).probabilities)
    }

    /// Computes the Fisher–Rao metric at `coordinates`: the rows of the features' covariance
    /// matrix.
    ///
    /// # Errors
    ///
    /// Fails if the family or `coordinates` is invalid; see [`Self::validate`].
    pub fn compute_metric(&self, coordinates: &[f64]) -> Result<Vec<Vec<f64>>, EmbedError> {
        let metric = self.compute_covariance(&self.compute_probabilities(coordinates)?);
        Ok(metric.row_iter().map(|row| row.iter().copied().collect()).collect())
    }

    /// Computes √det g of the metric g at each of `points`. It is 0 where g is singular.
    ///
    /// # Errors
    ///
    /// Fails if the family or a point is invalid; see [`Self::validate`].
    pub fn compute_volume_elements(&self, points: &[&[f64]]) -> Result<Vec<f64>, EmbedError> {
        self.validate(points)?;
        let compute_volume_element = |point: &&[f64]| {
            self.compute_covariance(&self.compute_distribution(point).probabilities)
                .llt(Side::Lower)
                .map_or(0.0, |cholesky| cholesky.L().diagonal().column_vector().iter().product())
        };
        Ok(points.par_iter().map(compute_volume_element).collect())
    }

    /// Computes the distribution at `coordinates`, without validation.
    pub(crate) fn compute_distribution(&self, coordinates: &[f64]) -> Distribution {
        Arch::new().dispatch(DistributionKernel { family: self, coordinates })
    }

    /// Computes Σ weight·feature over the states for each feature. If `weights` are probabilities,
    /// these are the features' means.
    pub(crate) fn compute_weighted_sums(&self, weights: &[f64]) -> Vec<f64> {
        let mut sums = vec![0.0; self.features.len()];
        simd::run_kernel(
            Arch::new(),
            #[inline(always)]
            || {
                for (sum, feature) in sums.iter_mut().zip(&self.features) {
                    *sum = dot(feature, weights);
                }
            },
        );
        sums
    }

    /// Computes the covariance matrix of the features under `probabilities`.
    pub(crate) fn compute_covariance(&self, probabilities: &[f64]) -> Mat<f64> {
        let means = self.compute_weighted_sums(probabilities);
        let feature_count = self.features.len();
        let mut covariance = Mat::zeros(feature_count, feature_count);
        let mut weighted_deviations = vec![0.0; probabilities.len()];
        simd::run_kernel(
            Arch::new(),
            #[inline(always)]
            || {
                for (row, feature) in self.features.iter().enumerate() {
                    let mean = means[row];
                    for ((deviation, value), probability) in
                        weighted_deviations.iter_mut().zip(feature).zip(probabilities)
                    {
                        *deviation = probability * (value - mean);
                    }
                    for column in 0..=row {
                        let entry = dot(&weighted_deviations, &self.features[column]);
                        covariance[(row, column)] = entry;
                        covariance[(column, row)] = entry;
                    }
                }
            },
        );
        covariance
    }
}

fn validate_magnitudes(values: &[f64]) -> Result<(), EmbedError> {
    match values.iter().find(|value| value.is_nan() || value.abs() >= MAX_MAGNITUDE) {
        Some(&value) => Err(EmbedError::ValueOutOfRange { value, max_magnitude: MAX_MAGNITUDE }),
        None => Ok(()),
    }
}

/// The SIMD kernel of [`Family::compute_distribution`].
struct DistributionKernel<'a> {
    family: &'a Family,
    coordinates: &'a [f64],
}

impl WithSimd for DistributionKernel<'_> {
    type Output = Distribution;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Distribution {
        let mut weights = self.family.baseline.clone();
        for (feature, &coordinate) in self.family.features.iter().zip(self.coordinates) {
            add_scaled(&mut weights, coordinate, feature);
        }
        let max_logit = max_value(simd, &weights);
        let weight_sum = exponentiate(simd, &mut weights, max_logit);
        let scale = weight_sum.recip();
        for weight in &mut weights {
            *weight *= scale;
        }
        Distribution { probabilities: weights, ln_z: max_logit + weight_sum.ln() }
    }
}
