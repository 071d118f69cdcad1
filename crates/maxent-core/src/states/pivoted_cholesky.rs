//! A rank-revealing Cholesky factorisation with threshold pivoting, which prefers early columns.

use faer::Mat;

use super::blocks::compute_centred_dot;

/// A residual below this fraction of its feature's standard deviation is treated as 0. Dropping it
/// still satisfies the constraint, and its target would be dominated by rounding error.
pub(super) const DEPENDENCE_TOLERANCE: f64 = 1e-9;
/// A round ends when the residual variances fall to this fraction of their initial maximum.
const MIN_VARIANCE_RATIO_PER_ROUND: f64 = 1e-6;
/// A column is deferred while another has this many times its relative residual variance.
const PIVOT_RATIO: f64 = 100.0;
/// A column with a smaller standard deviation is constant up to rounding. This can occur on a
/// subsample of the states.
const MIN_STANDARD_DEVIATION: f64 = 1e-12;

/// Runs one round of the factorisation of `covariance`.
///
/// It eliminates the columns already in `pivots`, then appends as many more as the precision of
/// `covariance` can resolve. `standard_deviations` has the original scale of each column. The
/// returned factor has one row per column and one column per pivot.
pub(super) fn extend_factorisation(
    covariance: &Mat<f64>,
    standard_deviations: &[f64],
    pivots: &mut Vec<usize>,
) -> Mat<f64> {
    let column_count = standard_deviations.len();
    let mut factor_rows = vec![Vec::new(); column_count];
    let mut remaining: Vec<usize> = (0..column_count).collect();
    let mut residual_variances: Vec<f64> =
        (0..column_count).map(|column| covariance[(column, column)]).collect();
    let compute_relative_variance = |residual_variances: &[f64], column: usize| {
        if standard_deviations[column] > MIN_STANDARD_DEVIATION {
            residual_variances[column] / standard_deviations[column].powi(2)
        } else {
            0.0
        }
    };
    let initial_max_variance = (0..column_count)
        .filter(|column| !pivots.contains(column))
        .map(|column| compute_relative_variance(&residual_variances, column))
        .fold(0.0, f64::max);
    let round_threshold = (MIN_VARIANCE_RATIO_PER_ROUND * initial_max_variance)
        .max(DEPENDENCE_TOLERANCE.powi(2) / 4.0);
    for step in 0..column_count {
        if step == pivots.len() {
            let max_variance = remaining
                .iter()
                .map(|&column| compute_relative_variance(&residual_variances, column))
                .fold(0.0, f64::max);
            let threshold = round_threshold.max(max_variance / PIVOT_RATIO);
            let next_pivot = remaining.iter().find(|&&column| {
                compute_relative_variance(&residual_variances, column) > threshold
            });
            let Some(&next_pivot) = next_pivot else { break };
            pivots.push(next_pivot);
        }
        let pivot = pivots[step];
        let diagonal = residual_variances[pivot].max(f64::MIN_POSITIVE).sqrt();
        remaining.retain(|&column| column != pivot);
        for &column in &remaining {
            let explained = compute_centred_dot(&factor_rows[column], 0.0, &factor_rows[pivot]);
            let entry = (covariance[(column, pivot)] - explained) / diagonal;
            factor_rows[column].push(entry);
            residual_variances[column] -= entry * entry;
        }
        factor_rows[pivot].push(diagonal);
    }
    Mat::from_fn(column_count, pivots.len(), |row, step| {
        factor_rows[row].get(step).copied().unwrap_or(0.0)
    })
}
