//! The design matrix X of feature values, and its products X·λ and Xᵀ·w.
//!
//! Multipliers are stored with `width` values per feature, and scores with `width` values per row.
//! Each sum is computed by one thread or in a fixed partition, so results are independent of the
//! thread count.

use std::ops::Range;
use std::sync::OnceLock;

use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, MatMut, MatRef, Par};
use maxent_core::simd::{self, Arch};
use maxent_core::vector::add_scaled;
use rayon::prelude::*;

use crate::sparse::{CompressedMatrix, Real, SparseVector};

/// The approximate minimum number of additions in a parallel task.
const GRAIN_SIZE: usize = 20_000;
/// The fixed cost of processing a sparse vector, in entries.
const VECTOR_OVERHEAD: usize = 4;
/// The maximum number of feature ranges that are scattered into separate score buffers.
const MAX_PARTITION_COUNT: usize = 16;
/// The minimum number of entries per row in such a range, to amortise its buffer.
const MIN_PARTITION_ENTRIES_PER_ROW: usize = 4;
/// The maximum number of parallel tasks in the sparse part of Xᵀ·w.
const MAX_SPARSE_TASK_COUNT: usize = 64;
/// The maximum number of parallel tasks in the dense part of Xᵀ·w.
const MAX_DENSE_TASK_COUNT: usize = 32;
/// The minimum number of rows in such a task.
const MIN_DENSE_TASK_ROW_COUNT: usize = 1024;
/// The target number of scores in a chunk of rows.
const CHUNK_SCORE_COUNT: usize = 2048;
/// The minimum number of rows in a chunk.
const MIN_CHUNK_ROW_COUNT: usize = 64;
/// The minimum number of chunks in a parallel task if `width` is 1.
const MIN_SCALAR_CHUNKS_PER_TASK: usize = 8;

/// A matrix with one column per feature. A dense feature has a stored value in every row.
pub(crate) struct DesignMatrix<'a> {
    pub features: Vec<SparseVector<'a>>,
    pub row_count: usize,
    /// The number of multipliers per feature, and of scores per row.
    pub width: usize,
    /// The rows of the sparse features, built on first use.
    sparse_rows: OnceLock<CompressedMatrix>,
    /// The indices of the dense features.
    dense_features: Vec<usize>,
    /// Their values in column-major order. Empty if `width` is 1, which needs no contiguous copy.
    dense_values: Vec<f64>,
    /// The number of entries in the sparse features, plus their overhead.
    sparse_cost: usize,
    /// The number of rows in a chunk of scores.
    chunk_row_count: usize,
    /// A few ranges of features with about equal cost.
    partitions: Vec<Range<usize>>,
}

impl<'a> DesignMatrix<'a> {
    /// Creates the matrix with the columns `features`.
    ///
    /// A sample has `stride` scores, in one row or in `stride / width` consecutive rows. A chunk
    /// never splits a sample.
    pub fn new(
        features: Vec<SparseVector<'a>>,
        row_count: usize,
        width: usize,
        stride: usize,
    ) -> Self {
        let is_dense = |vector: &SparseVector| vector.values.len() == row_count;
        let dense_features: Vec<usize> =
            (0..features.len()).filter(|&feature| is_dense(&features[feature])).collect();
        let dense_value_count = if width == 1 { 0 } else { row_count * dense_features.len() };
        let mut dense_values = vec![0.0; dense_value_count];
        dense_values
            .par_chunks_mut(row_count.max(1))
            .zip(&dense_features)
            .with_min_len(GRAIN_SIZE / row_count.max(1))
            .for_each(|(column, &feature)| column.copy_from_slice(features[feature].values));

        let estimate_cost = |vector: &SparseVector| {
            if is_dense(vector) { 0 } else { vector.indices.len() + VECTOR_OVERHEAD }
        };
        let sparse_cost: usize = features.iter().map(estimate_cost).sum();
        let min_partition_cost = (MIN_PARTITION_ENTRIES_PER_ROW * row_count).max(GRAIN_SIZE);
        let partition_count =
            (sparse_cost / min_partition_cost).clamp(1, MAX_PARTITION_COUNT).next_power_of_two();
        let mut partitions: Vec<Range<usize>> = Vec::new();
        let mut cumulative_cost = 0;
        for (index, vector) in features.iter().enumerate() {
            cumulative_cost += estimate_cost(vector);
            let is_full = cumulative_cost * partition_count > (partitions.len() + 1) * sparse_cost;
            if is_full || index + 1 == features.len() {
                let start = partitions.last().map_or(0, |partition| partition.end);
                partitions.push(start..index + 1);
            }
        }
        let chunk_row_count =
            (CHUNK_SCORE_COUNT / width).max(MIN_CHUNK_ROW_COUNT).next_multiple_of(stride / width);
        Self {
            features,
            row_count,
            width,
            sparse_rows: OnceLock::new(),
            dense_features,
            dense_values,
            sparse_cost,
            chunk_row_count,
            partitions,
        }
    }

    fn get_sparse_rows(&self) -> &CompressedMatrix {
        let columns = self.features.iter().map(|&vector| {
            if vector.values.len() == self.row_count { SparseVector::default() } else { vector }
        });
        self.sparse_rows.get_or_init(|| CompressedMatrix::from_transpose(columns, self.row_count))
    }

    fn get_dense_matrix(&self) -> Option<MatRef<'_, f64>> {
        if self.dense_values.is_empty() {
            return None;
        }
        let column_count = self.dense_features.len();
        Some(MatRef::from_column_major_slice(&self.dense_values, self.row_count, column_count))
    }

    /// Returns the approximate number of CPU cycles in one product.
    pub fn estimate_product_cycles(&self) -> usize {
        let cycles_per_vector =
            2 * self.sparse_cost + self.row_count * (VECTOR_OVERHEAD + self.dense_features.len());
        // One SIMD operation covers about 8 lanes.
        cycles_per_vector * self.width.div_ceil(8)
    }

    /// Returns whether any feature is dense.
    pub fn has_dense_features(&self) -> bool {
        !self.dense_features.is_empty()
    }

    /// Sets `scores` to X·`multipliers`.
    ///
    /// Calls `process_chunk` with the offset and the scores of each chunk while it is in the cache,
    /// and returns the results in row order.
    pub fn compute_scores<Output: Send>(
        &self,
        multipliers: &[f64],
        scores: &mut [f64],
        process_chunk: impl Fn(usize, &mut [f64]) -> Output + Sync,
    ) -> Vec<Output> {
        let width = self.width;
        let dense_matrix = self.get_dense_matrix();
        let dense_multipliers = Mat::from_fn(self.dense_features.len(), width, |column, lane| {
            multipliers[self.dense_features[column] * width + lane]
        });
        self.compute_sparse_scores(multipliers, scores, |offset, scores| {
            if let Some(dense_matrix) = dense_matrix {
                let rows = dense_matrix.subrows(offset / width, scores.len() / width);
                matmul(
                    MatMut::from_row_major_slice_mut(scores, rows.nrows(), width),
                    Accum::Add,
                    rows,
                    &dense_multipliers,
                    1.0,
                    Par::Seq,
                );
            } else {
                simd::run_kernel(
                    Arch::new(),
                    #[inline(always)]
                    || {
                        for &feature in &self.dense_features {
                            let values = &self.features[feature].values[offset..];
                            add_scaled(scores, multipliers[feature], values);
                        }
                    },
                );
            }
            process_chunk(offset, scores)
        })
    }

    /// Equivalent to [`Self::compute_scores`] with the dense features omitted.
    pub fn compute_sparse_scores<T: Real, Output: Send>(
        &self,
        multipliers: &[T],
        scores: &mut [T],
        process_chunk: impl Fn(usize, &mut [T]) -> Output + Sync,
    ) -> Vec<Output> {
        let width = self.width;
        let chunk_length = self.chunk_row_count * width;
        let partial_scores = if width == 1 { self.scatter_scores(multipliers) } else { Vec::new() };
        let sparse_rows = (width > 1).then(|| self.get_sparse_rows());
        let compute_chunk = |(index, scores): (usize, &mut [T])| {
            let offset = index * chunk_length;
            simd::run_kernel(
                Arch::new(),
                #[inline(always)]
                || match sparse_rows {
                    Some(sparse_rows) => {
                        let first_row = index * self.chunk_row_count;
                        for (row, scores) in (first_row..).zip(scores.chunks_exact_mut(width)) {
                            let features = sparse_rows.get_vector(row);
                            features.multiply_matrix::<false, T>(multipliers, scores);
                        }
                    }
                    None => {
                        scores.fill(T::default());
                        for buffer in &partial_scores {
                            for (score, &term) in scores.iter_mut().zip(&buffer[offset..]) {
                                *score += term;
                            }
                        }
                    }
                },
            );
            process_chunk(offset, scores)
        };
        let min_chunks_per_task = if width == 1 {
            MIN_SCALAR_CHUNKS_PER_TASK
        } else {
            GRAIN_SIZE * self.row_count / (self.chunk_row_count * self.estimate_product_cycles())
        };
        scores
            .par_chunks_mut(chunk_length)
            .enumerate()
            .with_min_len(min_chunks_per_task)
            .map(compute_chunk)
            .collect()
    }

    /// Returns the scores from each partition's sparse features, for a `width` of 1.
    ///
    /// Scattering by feature is faster than gathering by row, because rows have few entries.
    fn scatter_scores<T: Real>(&self, multipliers: &[T]) -> Vec<Vec<T>> {
        let scatter_partition = |partition: &Range<usize>| {
            let mut scores = vec![T::default(); self.row_count];
            let features = &self.features[partition.clone()];
            for (vector, &multiplier) in features.iter().zip(&multipliers[partition.clone()]) {
                if vector.is_indicator() {
                    for &row in vector.indices {
                        scores[row as usize] += multiplier;
                    }
                } else if vector.values.len() < self.row_count {
                    for (row, value) in vector.iter_entries() {
                        scores[row] += multiplier * T::from_f64(value);
                    }
                }
            }
            scores
        };
        self.partitions.par_iter().with_max_len(1).map(scatter_partition).collect()
    }

    /// Writes the result of [`Self::compute_feature_sums`] to `sums`, but skips the features that
    /// it computes from the dense matrix: the dense ones, unless `SQUARED` or `width` is 1.
    pub fn compute_sparse_feature_sums<const SQUARED: bool, T: Real>(
        &self,
        weights: &[T],
        sums: &mut [T],
    ) {
        let width = self.width;
        let task_count =
            (self.estimate_product_cycles() / GRAIN_SIZE).clamp(1, MAX_SPARSE_TASK_COUNT);
        let features_per_task = self.features.len().div_ceil(task_count).max(1);
        sums.par_chunks_mut(features_per_task * width)
            .zip(self.features.par_chunks(features_per_task))
            .with_max_len(1)
            .for_each(|(sums, features)| {
                simd::run_kernel(
                    Arch::new(),
                    #[inline(always)]
                    || {
                        for (sums, vector) in sums.chunks_exact_mut(width).zip(features) {
                            if SQUARED || width == 1 || vector.values.len() < self.row_count {
                                vector.multiply_matrix::<SQUARED, T>(weights, sums);
                            }
                        }
                    },
                );
            });
    }

    /// Returns Xᵀ·`weights`, with each element of X squared if `SQUARED`.
    pub fn compute_feature_sums<const SQUARED: bool>(&self, weights: &[f64]) -> Vec<f64> {
        let width = self.width;
        let mut sums = vec![0.0; self.features.len() * width];
        self.compute_sparse_feature_sums::<SQUARED, _>(weights, &mut sums);
        if !SQUARED && let Some(dense_matrix) = self.get_dense_matrix() {
            let rows_per_task =
                self.row_count.div_ceil(MAX_DENSE_TASK_COUNT).max(MIN_DENSE_TASK_ROW_COUNT);
            let multiply_rows = |(index, weights): (usize, &[f64])| {
                let weights = MatRef::from_row_major_slice(weights, weights.len() / width, width);
                weights.transpose() * dense_matrix.subrows(index * rows_per_task, weights.nrows())
            };
            let partial_sums: Vec<_> =
                weights.par_chunks(rows_per_task * width).enumerate().map(multiply_rows).collect();
            for partial_sum in partial_sums {
                for (column, feature) in self.dense_features.iter().enumerate() {
                    let sums = &mut sums[feature * width..][..width];
                    add_scaled(sums, 1.0, partial_sum.col_as_slice(column));
                }
            }
        }
        sums
    }

    /// Returns `row_count` rows, starting at `first_row`, as a dense matrix.
    pub fn to_dense_block(&self, first_row: usize, row_count: usize) -> Mat<f64> {
        let mut block = Mat::zeros(row_count, self.features.len());
        for row in 0..row_count {
            let features = self.get_sparse_rows().get_vector(first_row + row);
            for (feature, value) in features.iter_entries() {
                block[(row, feature)] = value;
            }
        }
        for &feature in &self.dense_features {
            let values = &self.features[feature].values[first_row..][..row_count];
            block.col_as_slice_mut(feature).copy_from_slice(values);
        }
        block
    }
}

#[cfg(test)]
mod tests;
