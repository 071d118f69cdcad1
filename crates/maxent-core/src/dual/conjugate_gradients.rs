//! The preconditioned conjugate gradient method for damped, positive semidefinite systems.

use crate::vector::{add_scaled, dot};

/// Solves (A + `damping` · I) x = `right_hand_side` for x, starting from 0.
///
/// `multiply_matrix` multiplies a vector by A, and `apply_preconditioner` by an approximation of
/// its inverse. The iteration stops after `max_iterations`, or when the preconditioned squared
/// residual norm falls from its initial value r to r × `get_relative_tolerance(r)`.
///
/// On a non-positive or non-finite step it returns the current iterate or, in the first
/// iteration, the preconditioned right-hand side.
pub fn solve_conjugate_gradients(
    multiply_matrix: impl Fn(&[f64]) -> Vec<f64>,
    apply_preconditioner: impl Fn(&[f64]) -> Vec<f64>,
    damping: f64,
    right_hand_side: &[f64],
    max_iterations: usize,
    get_relative_tolerance: impl Fn(f64) -> f64,
) -> Vec<f64> {
    let mut solution = vec![0.0; right_hand_side.len()];
    let mut residual = right_hand_side.to_vec();
    let mut direction = apply_preconditioner(&residual);
    let mut squared_norm = dot(&residual, &direction);
    let tolerance = squared_norm * get_relative_tolerance(squared_norm);
    for iteration in 0..max_iterations {
        let mut product = multiply_matrix(&direction);
        add_scaled(&mut product, damping, &direction);
        let step_size = squared_norm / dot(&direction, &product);
        if !(step_size.is_finite() && step_size > 0.0) {
            return if iteration == 0 { direction } else { solution };
        }
        add_scaled(&mut solution, step_size, &direction);
        add_scaled(&mut residual, -step_size, &product);
        let mut next_direction = apply_preconditioner(&residual);
        let next_squared_norm = dot(&residual, &next_direction);
        if next_squared_norm <= tolerance {
            break;
        }
        add_scaled(&mut next_direction, next_squared_norm / squared_norm, &direction);
        direction = next_direction;
        squared_norm = next_squared_norm;
    }
    solution
}
