//! The damped Newton iteration on the dual, with a backtracking line search.

use super::direction::DirectionSolver;
use super::inference::Inference;
use crate::monitor::Monitor;
use crate::vector::{add_scaled, dot, max_abs};

const MAX_NEWTON_STEPS: usize = 300;
const MAX_HALVINGS: i32 = 40;
/// The solver stops after this many consecutive steps that improve neither the dual nor the error.
const MAX_STEPS_WITHOUT_PROGRESS: usize = 6;
/// A step improves the error if it reduces it below this fraction of its minimum so far.
const PROGRESS_ERROR_RATIO: f64 = 0.9;
/// A step changes no multiplier by more than this or the largest absolute multiplier, whichever is
/// greater. The quadratic approximation is inaccurate beyond a few nats.
const MAX_STEP_NORM: f64 = 4.0;
/// A final step longer than this indicates the boundary. Steps shrink quadratically near an
/// interior optimum, but stay near 1 toward the boundary.
const BOUNDARY_STEP_NORM: f64 = 0.2;
/// The fraction of the predicted decrease in the dual that a step must achieve.
const ARMIJO_FRACTION: f64 = 1e-4;

/// The termination status of the solver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SolverStatus {
    /// Every constraint is satisfied within the tolerance.
    Converged,
    /// The constraints are satisfied, but the multipliers were still diverging: the targets are on
    /// the boundary of the feasible set, and the exact multipliers are infinite.
    Boundary,
    /// The solver could not reach the tolerance.
    NoProgress,
    /// The monitor cancelled the run.
    Interrupted,
}

/// The result of [`solve`].
#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    /// One multiplier per feature.
    pub multipliers: Vec<f64>,
    /// The logarithm of the partition function.
    pub ln_z: f64,
    /// The final value of the dual: the maximum entropy at convergence, and otherwise an upper
    /// bound on it.
    pub entropy_nats: f64,
    /// The maximum absolute difference between an average and its target.
    pub max_constraint_error: f64,
    /// The termination status.
    pub status: SolverStatus,
    /// The maximum absolute component of the last Newton direction.
    pub(crate) last_step_norm: f64,
}

/// Finds the multipliers whose feature averages are within the absolute `tolerance` of `targets`.
///
/// `start` has one initial multiplier per target. `monitor` can cancel the run between steps. On
/// return, the current model of `engine` has the returned multipliers.
pub fn solve(
    engine: &mut dyn Inference,
    targets: &[f64],
    start: Vec<f64>,
    tolerance: f64,
    monitor: &dyn Monitor,
) -> Solution {
    let mut current = evaluate_dual(engine, targets, start);
    let mut direction_solver = DirectionSolver::default();
    let mut last_step_norm = 0.0;
    let mut steps_without_progress = 0;
    let mut min_error = current.error;
    let mut status = SolverStatus::NoProgress;
    for _ in 0..MAX_NEWTON_STEPS {
        if current.error <= tolerance {
            let is_diverging = last_step_norm > BOUNDARY_STEP_NORM;
            status = if is_diverging { SolverStatus::Boundary } else { SolverStatus::Converged };
            break;
        }
        if monitor.should_stop() {
            status = SolverStatus::Interrupted;
            break;
        }
        if steps_without_progress == MAX_STEPS_WITHOUT_PROGRESS || engine.has_infeasible_targets() {
            break;
        }
        let direction = direction_solver.compute_direction(engine, &current.residual, tolerance);
        let Some(AcceptedStep { next, halving_count }) =
            search_line(engine, targets, &current, &direction)
        else {
            // The engine is at the last rejected trial, so restore its model.
            current = evaluate_dual(engine, targets, current.multipliers);
            break;
        };
        direction_solver.record_step(halving_count, next.error / current.error);
        let has_progressed = current.dual - next.dual > current.dual_rounding_error
            || next.error < PROGRESS_ERROR_RATIO * min_error;
        steps_without_progress = if has_progressed { 0 } else { steps_without_progress + 1 };
        last_step_norm = max_abs(&direction);
        min_error = min_error.min(next.error);
        current = next;
    }
    Solution {
        multipliers: current.multipliers,
        ln_z: current.ln_z,
        entropy_nats: current.dual,
        max_constraint_error: current.error,
        status,
        last_step_norm,
    }
}

/// The dual and its gradient at one vector of multipliers.
struct Iterate {
    multipliers: Vec<f64>,
    /// The targets minus the averages: the negative gradient.
    residual: Vec<f64>,
    /// The maximum absolute residual.
    error: f64,
    ln_z: f64,
    dual: f64,
    /// An estimated bound on the rounding error of `dual`.
    dual_rounding_error: f64,
}

fn evaluate_dual(engine: &mut dyn Inference, targets: &[f64], multipliers: Vec<f64>) -> Iterate {
    let mut residual = vec![0.0; targets.len()];
    let ln_z = engine.infer_averages(&multipliers, &mut residual);
    for (average, target) in residual.iter_mut().zip(targets) {
        *average = target - *average;
    }
    let term_magnitude: f64 = multipliers
        .iter()
        .zip(targets)
        .map(|(multiplier, target)| (multiplier * target).abs())
        .sum();
    let dual = ln_z - dot(&multipliers, targets);
    let dual_rounding_error =
        1e-13 * (1.0 + ln_z.abs() + term_magnitude) + 1e-15 * max_abs(&multipliers);
    let error = max_abs(&residual);
    Iterate { multipliers, residual, error, ln_z, dual, dual_rounding_error }
}

/// The result of a successful line search.
struct AcceptedStep {
    next: Iterate,
    halving_count: i32,
}

/// Halves the step along `direction` until the Armijo condition holds to within rounding error.
fn search_line(
    engine: &mut dyn Inference,
    targets: &[f64],
    current: &Iterate,
    direction: &[f64],
) -> Option<AcceptedStep> {
    let descent_rate = dot(direction, &current.residual);
    let max_step_norm = MAX_STEP_NORM.max(max_abs(&current.multipliers));
    let max_step_size = (max_step_norm / max_abs(direction)).min(1.0);
    for halving_count in 0..MAX_HALVINGS {
        let step_size = max_step_size * 0.5_f64.powi(halving_count);
        let mut multipliers = current.multipliers.clone();
        add_scaled(&mut multipliers, step_size, direction);
        let next = evaluate_dual(engine, targets, multipliers);
        let min_decrease = ARMIJO_FRACTION * step_size * descent_rate - current.dual_rounding_error;
        if current.dual - next.dual >= min_decrease {
            return Some(AcceptedStep { next, halving_count });
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::monitor::Silent;

    /// A six-sided die whose only feature is the face value.
    #[derive(Default)]
    struct Die {
        variance: f64,
    }

    impl Inference for Die {
        fn infer_averages(&mut self, multipliers: &[f64], averages: &mut [f64]) -> f64 {
            let sum_weighted_powers = |power: i32| -> f64 {
                let faces = (1..=6).map(f64::from);
                faces.map(|face| face.powi(power) * (multipliers[0] * face).exp()).sum()
            };
            let partition_function = sum_weighted_powers(0);
            averages[0] = sum_weighted_powers(1) / partition_function;
            self.variance = sum_weighted_powers(2) / partition_function - averages[0].powi(2);
            partition_function.ln()
        }

        fn multiply_covariance(&self, direction: &[f64]) -> Vec<f64> {
            vec![self.variance * direction[0]]
        }
    }

    fn solve_die(mean: f64) -> Solution {
        solve(&mut Die::default(), &[mean], vec![0.0], 1e-11, &Silent)
    }

    #[test]
    fn jaynes_die_matches_known_solution() {
        let solution = solve_die(4.5);
        assert_eq!(solution.status, SolverStatus::Converged);
        assert!((solution.multipliers[0] - 0.371_048_938_081_033).abs() < 1e-10);
        assert!((solution.entropy_nats - 1.613_581_098_153_829).abs() < 1e-12);
    }

    #[test]
    fn extreme_target_reports_boundary() {
        let solution = solve_die(6.0);
        assert_eq!(solution.status, SolverStatus::Boundary);
        assert!(solution.entropy_nats.abs() < 1e-9);
    }

    #[test]
    fn infeasible_target_reports_no_progress() {
        assert_eq!(solve_die(6.5).status, SolverStatus::NoProgress);
    }
}
