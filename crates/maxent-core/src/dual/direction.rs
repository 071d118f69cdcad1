//! The Newton direction: the solution of (covariance + damping) × direction = residual.

use faer::MatMut;
use faer::linalg::solvers::{Llt, Solve};

use super::cholesky::factorise_damped;
use super::conjugate_gradients::solve_conjugate_gradients;
use super::inference::Inference;
use crate::vector::max_abs;

const MAX_CONJUGATE_GRADIENT_ITERATIONS: usize = 500;
/// The limits on the relative squared residual at which conjugate gradients stop.
const MIN_RELATIVE_TOLERANCE: f64 = 1e-6;
const MAX_RELATIVE_TOLERANCE: f64 = 1e-2;
/// The fraction of the constraint error that is added to the covariance's diagonal. On the
/// boundary some directions have no variance, and an undamped step would amplify rounding error
/// along them without limit.
const RELATIVE_DAMPING: f64 = 1e-3;
/// The limits on [`DirectionSolver::damping_exponent`].
const MIN_DAMPING_EXPONENT: i32 = -3;
const MAX_DAMPING_EXPONENT: i32 = 12;
/// A factorisation is reused while each step leaves at most this fraction of the error.
const MAX_ERROR_RATIO_FOR_REUSE: f64 = 0.01;

/// Computes Newton directions, and caches the factorisation and the damping between steps.
#[derive(Default)]
pub(super) struct DirectionSolver {
    factor: Option<Llt<f64>>,
    /// The damping of a factorisation is divided by 10 to this power. Full steps increase it.
    damping_exponent: i32,
}

impl DirectionSolver {
    /// Returns the Newton direction for `residual` at the engine's current model. `tolerance` is
    /// the constraint error at which the Newton iteration stops.
    pub fn compute_direction(
        &mut self,
        engine: &dyn Inference,
        residual: &[f64],
        tolerance: f64,
    ) -> Vec<f64> {
        let error = max_abs(residual);
        let damping = RELATIVE_DAMPING * error;
        if self.factor.is_none()
            && let Some(covariance) = engine.compute_covariance()
        {
            let adapted_damping = damping * 0.1_f64.powi(self.damping_exponent);
            self.factor = factorise_damped(covariance.as_ref(), adapted_damping);
        }
        let Some(factor) = &self.factor else {
            // The linear solve becomes more accurate near the optimum, but no more accurate than
            // `tolerance` requires.
            let sufficient_tolerance = 0.1 * (tolerance / error).powi(2);
            return solve_conjugate_gradients(
                |vector| engine.multiply_covariance(vector),
                |vector| engine.apply_preconditioner(vector, damping),
                damping,
                residual,
                MAX_CONJUGATE_GRADIENT_ITERATIONS,
                |squared_norm| {
                    squared_norm
                        .sqrt()
                        .max(sufficient_tolerance)
                        .clamp(MIN_RELATIVE_TOLERANCE, MAX_RELATIVE_TOLERANCE)
                },
            );
        };
        let mut direction = residual.to_vec();
        let column = MatMut::from_column_major_slice_mut(&mut direction, residual.len(), 1);
        factor.solve_in_place(column);
        direction
    }

    /// Adapts to a step that was halved `halving_count` times and multiplied the constraint error
    /// by `error_ratio`.
    pub fn record_step(&mut self, halving_count: i32, error_ratio: f64) {
        let change = if halving_count == 0 { 1 } else { -halving_count };
        self.damping_exponent =
            (self.damping_exponent + change).clamp(MIN_DAMPING_EXPONENT, MAX_DAMPING_EXPONENT);
        if halving_count > 0 || error_ratio > MAX_ERROR_RATIO_FOR_REUSE {
            self.factor = None;
        }
    }
}
