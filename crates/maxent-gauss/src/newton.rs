//! Fits the precision matrix K of any network by Newton's method on tr(KS) − ln det K.
//!
//! Unlike the number of sweeps, the number of Newton steps does not depend on the conditioning of
//! the data. However, each step factorises a matrix with one row per variable and per edge.

use faer::linalg::solvers::Solve;
use faer::{Mat, Side};
use maxent_core::vector::add_scaled;
use maxent_core::{Monitor, Variable};

use crate::correlations::Correlations;
use crate::precision::{PrecisionMatrix, get_multiplicity};

const MAX_STEP_COUNT: usize = 120;
/// The squared Newton decrement below which the fit has converged.
const DECREMENT_TOLERANCE: f64 = 1e-22;
/// Below `STAGNATION_DECREMENT`, convergence is quadratic. A squared decrement that still exceeds
/// `STAGNATION_RATIO` times the previous one is therefore rounding error.
const STAGNATION_DECREMENT: f64 = 1e-6;
const STAGNATION_RATIO: f64 = 0.5;
/// Below this squared decrement, any step that keeps K positive definite is accepted.
const FULL_STEP_DECREMENT: f64 = 0.1;
/// The sufficient-increase constant of the backtracking line search.
const ARMIJO_CONSTANT: f64 = 0.05;
const MAX_HALVING_COUNT: i32 = 30;
/// An intermediate iterate may have residual variances down to this fraction of their bounds.
const INTERMEDIATE_BOUND_FRACTION: f64 = 0.1;
/// The relative increases of the Hessian's diagonal that are applied until it can be factorised.
/// Its condition number is the square of the data's.
const HESSIAN_RIDGES: [f64; 5] = [0.0, 1e-15, 1e-14, 1e-13, 1e-11];

/// The search direction of one iteration.
struct NewtonStep {
    /// The change in each entry of K, as one column.
    direction: Mat<f64>,
    squared_decrement: f64,
}

/// Improves `precision`, whose entries are at `pattern`, until the constraints hold to rounding
/// error, no step makes progress, the step limit is reached or `monitor` cancels.
///
/// Returns `None` if the Hessian is singular, or if a residual variance is below its entry of
/// `variance_bounds` or below the minimum for `data`.
pub(crate) fn refine_by_newton(
    mut precision: PrecisionMatrix,
    data: &Correlations,
    pattern: &[[Variable; 2]],
    variance_bounds: &[f64],
    monitor: &dyn Monitor,
) -> Option<PrecisionMatrix> {
    // The pattern starts with the diagonal, and Kᵢᵢ is the reciprocal of a residual variance.
    let violates_bounds = |precision: &PrecisionMatrix, bound_fraction: f64| {
        variance_bounds.iter().zip(&precision.entries).any(|(bound, diagonal_entry)| {
            bound_fraction * bound.max(data.get_min_residual_variance()) * diagonal_entry > 1.0
        })
    };
    let mut previous_decrement = f64::INFINITY;
    for _ in 0..MAX_STEP_COUNT {
        if monitor.should_stop() {
            break;
        }
        let step = compute_newton_step(&precision, data, pattern)?;
        let has_stagnated = step.squared_decrement < STAGNATION_DECREMENT
            && step.squared_decrement > STAGNATION_RATIO * previous_decrement;
        if step.squared_decrement < DECREMENT_TOLERANCE || has_stagnated {
            break;
        }
        previous_decrement = step.squared_decrement;
        let Some(next_precision) = search_line(&precision, &step, data, pattern) else { break };
        precision = next_precision;
        if violates_bounds(&precision, INTERMEDIATE_BOUND_FRACTION) {
            return None;
        }
    }
    if violates_bounds(&precision, 1.0) { None } else { Some(precision) }
}

/// Halves `step` until it keeps K positive definite and increases the information sufficiently.
/// Returns `None` if no step size does.
fn search_line(
    precision: &PrecisionMatrix,
    step: &NewtonStep,
    data: &Correlations,
    pattern: &[[Variable; 2]],
) -> Option<PrecisionMatrix> {
    let initial_information = precision.compute_information_nats(data, pattern);
    (0..MAX_HALVING_COUNT).find_map(|halving_count| {
        let step_size = 0.5_f64.powi(halving_count);
        let mut entries = precision.entries.clone();
        add_scaled(&mut entries, step_size, step.direction.col_as_slice(0));
        let trial = PrecisionMatrix::new(data.variable_count(), pattern, entries)?;
        let min_information =
            initial_information + ARMIJO_CONSTANT * step_size * step.squared_decrement;
        let is_accepted = step.squared_decrement < FULL_STEP_DECREMENT
            || trial.compute_information_nats(data, pattern) > min_information;
        is_accepted.then_some(trial)
    })
}

/// Computes the Newton step at `precision`. Returns `None` if the Hessian cannot be factorised.
fn compute_newton_step(
    precision: &PrecisionMatrix,
    data: &Correlations,
    pattern: &[[Variable; 2]],
) -> Option<NewtonStep> {
    let covariance = precision.factor.compute_inverse();
    let parameter_count = pattern.len();
    let residuals = Mat::from_fn(parameter_count, 1, |index, _| {
        let [low, high] = pattern[index];
        get_multiplicity([low, high]) * (covariance[(high, low)] - data.matrix.row(low)[high])
    });
    // Only the lower triangle is filled.
    let mut hessian = Mat::zeros(parameter_count, parameter_count);
    for (column, &column_pair) in pattern.iter().enumerate() {
        let [first, second] = column_pair.map(|variable| covariance.col_as_slice(variable));
        let entries = hessian.col_as_slice_mut(column).iter_mut().zip(pattern).skip(column);
        for (entry, &[low, high]) in entries {
            *entry = 0.5
                * get_multiplicity([low, high])
                * get_multiplicity(column_pair)
                * (first[low] * second[high] + second[low] * first[high]);
        }
    }
    let factor = HESSIAN_RIDGES.into_iter().find_map(|ridge| {
        for index in 0..parameter_count {
            hessian[(index, index)] *= 1.0 + ridge;
        }
        hessian.llt(Side::Lower).ok()
    })?;
    let direction = factor.solve(&residuals);
    let squared_decrement =
        (0..parameter_count).map(|index| direction[(index, 0)] * residuals[(index, 0)]).sum();
    Some(NewtonStep { direction, squared_decrement })
}
