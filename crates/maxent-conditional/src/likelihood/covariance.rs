//! The Hessian as a dense matrix, for problems where factorising it beats conjugate gradients.

use faer::linalg::matmul::triangular::BlockStructure::{Rectangular, TriangularLower};
use faer::linalg::matmul::triangular::matmul;
use faer::{Accum, Mat, Par};
use rayon::prelude::*;

use crate::design::DesignMatrix;
use crate::softmax::SoftmaxLoss;

/// The maximum number of parallel tasks, each of which sums a range of rows.
const MAX_TASK_COUNT: usize = 16;
/// The number of rows that a task densifies at a time.
const BLOCK_ROW_COUNT: usize = 256;
/// The typical number of conjugate gradient iterations with sparse features and a ridge.
const SPARSE_ITERATION_COUNT: f64 = 15.0;
/// The typical number with dense features, which are often correlated.
const DENSE_ITERATION_COUNT: f64 = 40.0;
/// The typical number without a ridge.
const UNREGULARIZED_ITERATION_COUNT: f64 = 300.0;
/// The fixed cost of a conjugate gradient solve, in CPU cycles.
const ITERATIVE_OVERHEAD_CYCLES: f64 = 1e5;

/// The inputs of the penalised feature covariance, which is the Hessian of the objective.
pub(super) struct DenseCovariance<'a> {
    pub design: &'a DesignMatrix<'a>,
    pub loss: &'a SoftmaxLoss<'a>,
    pub probabilities: &'a [f64],
    /// The ridge penalty of each feature.
    pub penalties: &'a [f64],
}

impl DenseCovariance<'_> {
    /// Returns the number of multipliers.
    fn get_dimension(&self) -> usize {
        self.design.features.len() * self.design.width
    }

    /// Returns whether each sample is one design row, and forming and factorising the matrix is
    /// estimated to cost no more than conjugate gradients.
    pub fn is_efficient(&self) -> bool {
        let row_count = self.design.row_count;
        let dimension = self.get_dimension();
        let iteration_count = match self.penalties.last() {
            Some(0.0) => UNREGULARIZED_ITERATION_COUNT,
            _ if self.design.has_dense_features() => DENSE_ITERATION_COUNT,
            _ => SPARSE_ITERATION_COUNT,
        };
        let iterative_cycles = iteration_count * self.design.estimate_product_cycles() as f64
            + ITERATIVE_OVERHEAD_CYCLES;
        // The product and the Cholesky factorisation run at about 8 operations per cycle.
        let arithmetic_cycles =
            (dimension as f64).powi(2) * (row_count + dimension / 3) as f64 / 8.0;
        let densify_cycles = (4 * dimension * row_count) as f64;
        self.design.width == self.loss.stride
            && arithmetic_cycles + densify_cycles <= iterative_cycles
    }

    /// Returns the matrix divided by `total_weight`, or `None` if there are no rows.
    pub fn compute_matrix(&self, total_weight: f64) -> Option<Mat<f64>> {
        let row_count = self.design.row_count;
        let dimension = self.get_dimension();
        let rows_per_task = row_count.div_ceil(MAX_TASK_COUNT).next_multiple_of(BLOCK_ROW_COUNT);
        let sum_rows = |task: usize| {
            let mut sums = Mat::zeros(dimension, dimension);
            let rows = task * rows_per_task..row_count.min((task + 1) * rows_per_task);
            for first_row in rows.step_by(BLOCK_ROW_COUNT) {
                self.add_block(first_row, &mut sums);
            }
            sums
        };
        let partial_sums: Vec<Mat<f64>> =
            (0..row_count.div_ceil(rows_per_task)).into_par_iter().map(sum_rows).collect();
        let mut sums = partial_sums.into_iter().reduce(|left, right| left + right)?;
        for index in 0..dimension {
            sums[(index, index)] += self.penalties[index / self.design.width];
        }
        Some(Mat::from_fn(dimension, dimension, |row, column| {
            sums[(row.max(column), row.min(column))] / total_weight
        }))
    }

    /// Adds Σ (diag p − p pᵀ) ⊗ x xᵀ over the block at `first_row` to the lower triangle of `sums`.
    fn add_block(&self, first_row: usize, sums: &mut Mat<f64>) {
        let row_count = BLOCK_ROW_COUNT.min(self.design.row_count - first_row);
        let width = self.design.width;
        let dimension = sums.ncols();
        let values = self.design.to_dense_block(first_row, row_count);
        let weights = Mat::from_fn(row_count, width, |row, lane| {
            let probability = self.probabilities[(first_row + row) * width + lane];
            let factor = if width == 1 { probability * (1.0 - probability) } else { probability };
            self.loss.weights[first_row + row] * factor
        });
        let mut weighted_values = Mat::zeros(row_count, dimension);
        for column in 0..dimension {
            let operands = values
                .col_as_slice(column / width)
                .iter()
                .zip(weights.col_as_slice(column % width));
            for (product, (value, weight)) in
                weighted_values.col_as_slice_mut(column).iter_mut().zip(operands)
            {
                *product = value * weight;
            }
        }
        if width == 1 {
            add_lower_product(sums, &values, &weighted_values, 1.0);
            return;
        }
        // Row weights are 0 or 1, so applying them to both operands is exact.
        add_lower_product(sums, &weighted_values, &weighted_values, -1.0);
        let within_class = values.transpose() * weighted_values;
        for column in 0..dimension {
            for feature in 0..values.ncols() {
                sums[(feature * width + column % width, column)] += within_class[(feature, column)];
            }
        }
    }
}

/// Adds `factor`·`left`ᵀ·`right` to the lower triangle of `sums`.
fn add_lower_product(sums: &mut Mat<f64>, left: &Mat<f64>, right: &Mat<f64>, factor: f64) {
    matmul(
        sums,
        TriangularLower,
        Accum::Add,
        left.transpose(),
        Rectangular,
        right,
        Rectangular,
        factor,
        Par::Seq,
    );
}
