//! The objective, its gradient and the diagonal blocks of its Hessian.
//!
//! Each is computed in one pass over the table, one tile of rows at a time, so no buffer has the
//! size of the table.

use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, MatMut, MatRef, Par};
use maxent_core::vector::{AlignedVec, add_scaled};
use pulp::Arch;
use rayon::prelude::*;

use crate::layout::{Factors, ParameterLayout};
use crate::softmax::{SoftmaxKernel, TILE_HEIGHT, TileOutput};
use crate::table::Table;
use crate::whitening::WhiteningBlock;

/// The rows are split into at most this many partitions, so that the order of summation does not
/// depend on the thread count.
const PARTITION_COUNT: usize = 16;
/// The minimum of rows × states in one parallel task.
const MIN_CELLS_PER_TASK: usize = 1 << 14;
/// The minimum number of Hessian blocks that one parallel task factorises.
const MIN_BLOCKS_PER_TASK: usize = 64;

/// Σ KL(data ‖ model) over the rows, plus ridge·½·(‖λ‖² + ‖f‖²).
#[derive(Clone, Copy)]
pub(crate) struct Objective<'a> {
    pub table: &'a Table<'a>,
    pub layout: ParameterLayout,
    pub ridge: f64,
}

/// The sums of a pass over some rows. C is the rows × states matrix that [`TileOutput`] selects.
struct TableSums {
    /// The summed divergence of the rows.
    divergence: f64,
    /// C × the state weights, in row-major order.
    by_row: Vec<f64>,
    /// The transposed row weights × C, with one column per state.
    by_state: Mat<f64>,
}

impl TableSums {
    fn new() -> Self {
        Self { divergence: 0.0, by_row: Vec::new(), by_state: Mat::new() }
    }

    /// Adds the sums of the rows that follow these.
    fn merge_next(mut self, next: Self) -> Self {
        self.by_row.extend(next.by_row);
        Self {
            divergence: self.divergence + next.divergence,
            by_row: self.by_row,
            by_state: self.by_state + next.by_state,
        }
    }
}

impl Objective<'_> {
    /// Computes the ridge penalty.
    pub fn compute_penalty(&self, parameters: &[f64]) -> f64 {
        let factors = self.layout.split_parameters(parameters);
        let squared_norm =
            factors.multipliers.squared_norm_l2() + factors.get_features().squared_norm_l2();
        self.ridge * squared_norm / 2.0
    }

    /// Returns the objective and its gradient, in the form that L-BFGS takes.
    pub fn evaluate_with_gradient(&self, parameters: &[f64]) -> (f64, Vec<f64>) {
        let factors = self.layout.split_parameters(parameters);
        let features = factors.get_features();
        let sums = self.sum_over_table(factors, TileOutput::Residual, features, |multipliers| {
            multipliers.to_owned()
        });
        let mut gradient = sums.by_row;
        add_scaled(&mut gradient, self.ridge, parameters);
        for (state, divergence_gradient) in sums.by_state.col_iter().enumerate() {
            gradient.extend(divergence_gradient.iter().enumerate().map(|(column, component)| {
                let is_feature = column < features.ncols();
                component + if is_feature { self.ridge * features[(state, column)] } else { 0.0 }
            }));
        }
        (sums.divergence + self.compute_penalty(parameters), gradient)
    }

    /// Approximates the Hessian block of each row's multipliers and then of each state's
    /// parameters, and returns their whitening transforms.
    pub fn compute_whitening_blocks(&self, parameters: &[f64]) -> Vec<WhiteningBlock> {
        let factors = self.layout.split_parameters(parameters);
        let feature_count = self.layout.feature_count;
        let state_dimension = self.layout.count_state_parameters();
        let state_weights = append_pair_products(factors.get_features());
        let sums = self.sum_over_table(
            factors,
            TileOutput::Mean,
            state_weights.as_ref(),
            append_pair_products,
        );
        let get_penalty_curvature = |row: usize, column: usize| {
            if row == column && row < feature_count { self.ridge } else { 0.0 }
        };
        let build_row_hessian = |moments: &[f64]| {
            Mat::from_fn(feature_count, feature_count, |row, column| {
                moments[feature_count + get_pair_index(row, column)]
                    - moments[row] * moments[column]
                    + get_penalty_curvature(row, column)
            })
        };
        let build_state_hessian = |state: usize| {
            Mat::from_fn(state_dimension, state_dimension, |row, column| {
                sums.by_state[(state_dimension + get_pair_index(row, column), state)]
                    + get_penalty_curvature(row, column)
            })
        };
        let row_hessians =
            sums.by_row.par_chunks(state_weights.ncols().max(1)).map(build_row_hessian);
        let state_hessians = (0..self.layout.state_count).into_par_iter().map(build_state_hessian);
        row_hessians
            .chain(state_hessians)
            .with_min_len(MIN_BLOCKS_PER_TASK)
            .map(WhiteningBlock::new)
            .collect()
    }

    /// Makes one pass over the table. `state_weights` has one row per state, and
    /// `compute_row_weights` maps the multipliers of a tile to one row of weights per table row.
    fn sum_over_table(
        &self,
        factors: Factors,
        output: TileOutput,
        state_weights: MatRef<f64>,
        compute_row_weights: impl Fn(MatRef<f64>) -> Mat<f64> + Sync,
    ) -> TableSums {
        let ParameterLayout { row_count, state_count, .. } = self.layout;
        let partition_height = row_count.div_ceil(PARTITION_COUNT).next_multiple_of(TILE_HEIGHT);
        let sum_partition = |partition_start: usize| {
            let partition_end = row_count.min(partition_start + partition_height);
            let mut sums = TableSums::new();
            let mut tile = AlignedVec::zeros(TILE_HEIGHT * state_count);
            for first_row in (partition_start..partition_end).step_by(TILE_HEIGHT) {
                let tile_row_count = TILE_HEIGHT.min(row_count - first_row);
                let multipliers = extract_tile_multipliers(factors, first_row, tile_row_count);
                let logits =
                    MatMut::from_column_major_slice_mut(&mut tile, TILE_HEIGHT, state_count);
                let state_parameters = factors.state_parameters.transpose();
                matmul(logits, Accum::Replace, &multipliers, state_parameters, 1.0, Par::Seq);
                sums.divergence += Arch::new().dispatch(SoftmaxKernel {
                    table: self.table,
                    first_row,
                    row_count: tile_row_count,
                    output,
                    tile: &mut tile,
                });

                let cells = MatRef::from_column_major_slice(&tile, TILE_HEIGHT, state_count)
                    .subrows(0, tile_row_count);
                let row_sums = cells * state_weights;
                sums.by_row.extend(row_sums.row_iter().flat_map(|row| row.iter().copied()));
                let row_weights = compute_row_weights(multipliers.subrows(0, tile_row_count));
                if first_row == partition_start {
                    sums.by_state = Mat::zeros(row_weights.ncols(), state_count);
                }
                matmul(
                    &mut sums.by_state,
                    Accum::Add,
                    row_weights.transpose(),
                    cells,
                    1.0,
                    Par::Seq,
                );
            }
            sums
        };
        let partition_sums: Vec<TableSums> = (0..row_count)
            .into_par_iter()
            .step_by(partition_height)
            .with_min_len(MIN_CELLS_PER_TASK / (partition_height * state_count))
            .map(sum_partition)
            .collect();
        partition_sums.into_iter().reduce(TableSums::merge_next).unwrap_or_else(TableSums::new)
    }
}

/// Copies the multipliers of `row_count` rows from `first_row` into a matrix of [`TILE_HEIGHT`]
/// rows. The padding rows and the baseline's multiplier are 1.
fn extract_tile_multipliers(factors: Factors, first_row: usize, row_count: usize) -> Mat<f64> {
    Mat::from_fn(TILE_HEIGHT, factors.state_parameters.ncols(), |row, column| {
        if row < row_count && column < factors.multipliers.ncols() {
            factors.multipliers[(first_row + row, column)]
        } else {
            1.0
        }
    })
}

/// Returns the index of an unordered pair in a lower triangle that is packed by rows.
fn get_pair_index(first: usize, second: usize) -> usize {
    let row = first.max(second);
    row * (row + 1) / 2 + first.min(second)
}

/// Returns the columns of `matrix`, followed by the elementwise product of each pair of columns in
/// the order of [`get_pair_index`].
fn append_pair_products(matrix: MatRef<f64>) -> Mat<f64> {
    let columns = 0..matrix.ncols();
    let linear_terms = columns.clone().map(|column| (column, None));
    let quadratic_terms =
        columns.flat_map(|first| (0..=first).map(move |second| (first, Some(second))));
    let terms: Vec<_> = linear_terms.chain(quadratic_terms).collect();
    Mat::from_fn(matrix.nrows(), terms.len(), |row, term| {
        let (first, second) = terms[term];
        matrix[(row, first)] * second.map_or(1.0, |second| matrix[(row, second)])
    })
}
