//! Block coordinate ascent on det W, one row at a time.
//!
//! With the rest of W fixed, det W is a concave quadratic function of one variable's row. Among
//! the rows that equal S on the variable's edges, the maximum is at the regression on its
//! neighbours. Any step of up to twice the distance to that row still increases det W, so
//! over-relaxation keeps W positive definite, and it needs several times fewer sweeps.
//!
//! On a new edge, W may be too far from S to reach it in one step. The row then takes the step that
//! halves the variable's residual variance. If that variance tends to 0, the network is infeasible.

use maxent_core::simd::Arch;
use maxent_core::{RefitError, Variable};
use pulp::{Simd, WithSimd};

use crate::completion::MaxDetCompletion;
use crate::dense::{LANE_COUNT, ScaledRow, add_scaled_rows};
use crate::regression::RegressionSolver;

/// A full step is taken if it removes at most this fraction of the residual variance.
const MAX_VARIANCE_REDUCTION: f64 = 0.75;

/// The statistics of one update of a set of rows.
#[derive(Clone, Copy, Default)]
pub(crate) struct SweepStatistics {
    /// The maximum change of an entry before over-relaxation, divided by its row's residual
    /// variance.
    pub max_change: f64,
    /// The sum of the squared changes, each divided by its row's residual variance.
    pub squared_change_sum: f64,
    /// Whether W still differs from S on some edge.
    pub violates_constraints: bool,
    /// Whether some residual variance is below its bound.
    pub violates_variance_bounds: bool,
}

impl MaxDetCompletion<'_> {
    /// Updates the rows and columns of `variables`, which must be in ascending order.
    /// `relaxation_factor` is from 1 to below 2.
    pub(crate) fn update_rows(
        &mut self,
        variables: &[Variable],
        relaxation_factor: f64,
    ) -> Result<SweepStatistics, RefitError> {
        Arch::new().dispatch(SweepKernel { completion: self, variables, relaxation_factor })
    }
}

/// The SIMD implementation of [`MaxDetCompletion::update_rows`].
struct SweepKernel<'a, 'data> {
    completion: &'a mut MaxDetCompletion<'data>,
    variables: &'a [Variable],
    relaxation_factor: f64,
}

impl WithSimd for SweepKernel<'_, '_> {
    type Output = Result<SweepStatistics, RefitError>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
        let MaxDetCompletion { data, matrix, neighbours: adjacency_lists, variance_bounds, .. } =
            self.completion;
        let size = matrix.row_count();
        let stride = matrix.stride();
        let min_residual_variance = data.get_min_residual_variance();
        let mut solver = RegressionSolver::default();
        let mut coefficients = Vec::new();
        let mut optimal_row = vec![0.0; stride];
        let mut statistics = SweepStatistics::default();
        // Updated rows are copied to their columns a block at a time, to write whole cache lines.
        // Within a block, only the rows that are about to be read are brought up to date.
        for block in self.variables.chunk_by(|left, right| left / LANE_COUNT == right / LANE_COUNT)
        {
            for (index, &variable) in block.iter().enumerate() {
                let updated_variables = &block[..index];
                let neighbours = &adjacency_lists[variable];
                let target_row = data.matrix.row(variable);
                for &row in neighbours.iter().chain([&variable]) {
                    matrix.copy_transposed_entries(row, updated_variables);
                }
                if !solver.factorise(simd, matrix, neighbours, [target_row, matrix.row(variable)]) {
                    return Err(RefitError::Infeasible);
                }
                let satisfies_constraints = neighbours
                    .iter()
                    .all(|&neighbour| matrix.row(variable)[neighbour] == target_row[neighbour]);
                let step_size =
                    if satisfies_constraints { 1.0 } else { compute_step_size(&solver) };
                coefficients.clear();
                coefficients.extend(
                    solver
                        .iter_whitened_sides()
                        .map(|[target, current]| current + step_size * (target - current)),
                );
                let residual_variance = solver.solve_in_place(&mut coefficients);
                if residual_variance.is_nan() || residual_variance < min_residual_variance {
                    return Err(RefitError::Infeasible);
                }
                optimal_row.fill(0.0);
                let terms =
                    coefficients.iter().zip(neighbours).map(|(&coefficient, &neighbour)| {
                        ScaledRow { coefficient, offset: neighbour * stride }
                    });
                add_scaled_rows(simd, &mut optimal_row, matrix.as_slice(), terms);
                optimal_row[variable] = 1.0;

                let row = matrix.row_mut(variable);
                let factor = if satisfies_constraints { self.relaxation_factor } else { 1.0 };
                let change = relax_row(simd, row, &optimal_row, factor);
                if step_size == 1.0 {
                    for &neighbour in neighbours {
                        row[neighbour] = target_row[neighbour];
                    }
                }
                statistics.violates_constraints |= step_size < 1.0;
                statistics.violates_variance_bounds |=
                    residual_variance < variance_bounds[variable];
                statistics.max_change =
                    statistics.max_change.max(change.max_abs / residual_variance);
                statistics.squared_change_sum += change.squared_norm / residual_variance;
                for &row in updated_variables {
                    matrix.copy_transposed_entries(row, &[variable]);
                }
            }
            for row in 0..size {
                matrix.copy_transposed_entries(row, block);
            }
        }
        Ok(statistics)
    }
}

/// The difference between a row and its optimum.
struct RowChange {
    max_abs: f64,
    squared_norm: f64,
}

/// Adds `factor` × (`optimal_row` − `row`) to `row`, and returns the norms of that difference.
#[inline(always)]
fn relax_row<S: Simd>(simd: S, row: &mut [f64], optimal_row: &[f64], factor: f64) -> RowChange {
    let mut max_square = simd.splat_f64s(0.0);
    let mut square_sum = simd.splat_f64s(0.0);
    let optimal_vectors = S::as_simd_f64s(optimal_row).0;
    for (vector, &optimum) in S::as_mut_simd_f64s(row).0.iter_mut().zip(optimal_vectors) {
        let difference = simd.sub_f64s(optimum, *vector);
        *vector = simd.mul_add_e_f64s(simd.splat_f64s(factor), difference, *vector);
        max_square = simd.max_f64s(max_square, simd.mul_f64s(difference, difference));
        square_sum = simd.mul_add_e_f64s(difference, difference, square_sum);
    }
    RowChange {
        max_abs: simd.reduce_max_f64s(max_square).sqrt(),
        squared_norm: simd.reduce_sum_f64s(square_sum),
    }
}

/// Returns the fraction of the step from W to S to take on a variable's edges. It is 1 if a full
/// step leaves at least a quarter of the residual variance, and otherwise the step that leaves
/// half.
#[inline(always)]
fn compute_step_size(solver: &RegressionSolver) -> f64 {
    // After a step of size t, the residual variance is lower by 2 t `slope` + t² `curvature`.
    let mut residual_variance = 1.0;
    let mut slope = 0.0;
    let mut curvature = 0.0;
    for [target, current] in solver.iter_whitened_sides() {
        residual_variance -= current * current;
        slope += current * (target - current);
        curvature += (target - current).powi(2);
    }
    if 2.0 * slope + curvature <= MAX_VARIANCE_REDUCTION * residual_variance {
        return 1.0;
    }
    ((slope * slope + curvature * residual_variance / 2.0).sqrt() - slope) / curvature
}
