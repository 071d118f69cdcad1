//! The Jacobi preconditioner of the centred features. Centring decouples them from the intercept.

use maxent_core::vector::dot;

use crate::design::DesignMatrix;

/// Added to a variance in a denominator, to avoid division by zero.
pub(crate) const VARIANCE_EPSILON: f64 = 1e-12;

/// The diagonal of the Hessian after each feature is regressed on the intercept.
pub(super) struct DiagonalPreconditioner {
    /// The number of multipliers per feature.
    width: usize,
    /// For each multiplier, its feature's variance given the intercept.
    pub variances: Vec<f64>,
    /// For each multiplier, its feature's regression coefficient on the intercept.
    slopes: Vec<f64>,
}

impl DiagonalPreconditioner {
    /// Creates the unpenalised preconditioner from the variance of each score of each row.
    pub fn new(design: &DesignMatrix, score_variances: &[f64], has_intercept: bool) -> Self {
        let width = design.width;
        // These start as the second and the first moments.
        let mut variances = design.compute_feature_sums::<true>(score_variances);
        let mut slopes = if design.features.iter().all(|feature| feature.is_indicator()) {
            variances.clone()
        } else {
            design.compute_feature_sums::<false>(score_variances)
        };
        let intercept_precisions: Vec<f64> = variances
            .iter()
            .take(width)
            .map(|variance| if has_intercept { 1.0 / (variance + VARIANCE_EPSILON) } else { 0.0 })
            .collect();
        let features = variances.chunks_exact_mut(width).zip(slopes.chunks_exact_mut(width));
        for (variances, slopes) in features.skip(1) {
            for ((variance, slope), precision) in
                variances.iter_mut().zip(slopes).zip(&intercept_precisions)
            {
                *variance = (*variance - *slope * *slope * precision).max(0.0);
                *slope *= precision;
            }
        }
        for slope in slopes.iter_mut().take(width) {
            *slope = 0.0;
        }
        Self { width, variances, slopes }
    }

    /// Returns the approximate Newton step for `residual`, with `damping` added to the diagonal.
    pub fn compute_step(&self, residual: &[f64], damping: f64) -> Vec<f64> {
        let width = self.width;
        let mut steps = residual.to_vec();
        let mut intercept_shifts = vec![0.0; width];
        if width == 1 {
            for ((step, variance), slope) in steps.iter_mut().zip(&self.variances).zip(&self.slopes)
            {
                *step = (*step - slope * residual[0]) / (variance + damping);
            }
            intercept_shifts[0] = dot(&steps, &self.slopes);
        } else {
            let features = steps
                .chunks_exact_mut(width)
                .zip(self.variances.chunks_exact(width))
                .zip(self.slopes.chunks_exact(width));
            for ((steps, variances), slopes) in features {
                let lanes = steps.iter_mut().zip(variances).zip(slopes);
                let intercept_lanes = intercept_shifts.iter_mut().zip(residual);
                for (((step, variance), slope), (shift, intercept_residual)) in
                    lanes.zip(intercept_lanes)
                {
                    *step = (*step - slope * intercept_residual) / (variance + damping);
                    *shift += slope * *step;
                }
            }
        }
        for (step, shift) in steps.iter_mut().zip(intercept_shifts) {
            *step -= shift;
        }
        steps
    }
}
