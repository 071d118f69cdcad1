//! Cholesky factorisation of a covariance matrix that can be numerically singular.

use faer::linalg::solvers::Llt;
use faer::{MatRef, Side};

/// The fraction of each diagonal entry that is always added to it.
const RELATIVE_JITTER: f64 = 1e-14;
/// The additional damping in the first retry of a failed factorisation.
const INITIAL_JITTER: f64 = 1e-16;
/// The factor by which each further retry increases the additional damping.
const JITTER_GROWTH: f64 = 100.0;
const MAX_RETRIES: i32 = 9;

/// Returns the Cholesky factor of `covariance` with `damping` added to its diagonal.
///
/// If rounding makes that matrix indefinite, it retries with more damping. Returns `None` if all
/// retries fail.
pub(super) fn factorise_damped(covariance: MatRef<f64>, damping: f64) -> Option<Llt<f64>> {
    let try_factorise = |total_damping: f64| {
        let mut damped = covariance.to_owned();
        for entry in damped.diagonal_mut().column_vector_mut().iter_mut() {
            *entry += RELATIVE_JITTER * entry.abs() + total_damping;
        }
        damped.llt(Side::Lower).ok()
    };
    try_factorise(damping).or_else(|| {
        (0..MAX_RETRIES)
            .find_map(|retry| try_factorise(damping + INITIAL_JITTER * JITTER_GROWTH.powi(retry)))
    })
}
