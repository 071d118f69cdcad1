//! The exponentially tilted prior, q·exp(Σ λf): its averages and covariances, computed by blocks.

use std::ops::Range;

use faer::Mat;
use rayon::prelude::*;

use super::blocks::{
    BLOCK_SIZE, BlockKernel, BlockTotals, MIN_PARALLEL_ELEMENTS, ScaledColumn, Weighting,
};
use super::gram::GramAccumulator;
use crate::simd::Arch;
use crate::vector::{add_scaled, dot};

/// The maximum number of partial sums of a covariance. It is independent of the thread count, so
/// that the result is too.
const MAX_PARTITIONS: usize = 32;
/// Large matrices use fewer partial sums, with about this many elements in total.
const MAX_PARTITION_ELEMENTS: usize = 1 << 24;
/// The cost of exponentiating a state's energy, as an equivalent number of columns.
const EXPONENTIAL_COST: usize = 8;

/// The distribution q·exp(Σ λf) over all states, or over an evenly spaced subsample.
pub(super) struct TiltedDistribution<'a> {
    columns: &'a [ScaledColumn<'a>],
    ln_prior: Option<&'a [f64]>,
    /// The state range of each block that is used.
    blocks: Vec<Range<usize>>,
    /// The unnormalised weight of each state, on the scale of its block.
    weights: Vec<f64>,
    /// For each block, the factor that converts its weights to probabilities.
    block_scales: Vec<f64>,
    /// The average of each column.
    pub averages: Vec<f64>,
    /// The maximum of Σ λf over the states.
    pub max_energy: f64,
}

/// The output of a [`BlockKernel`].
struct BlockResult {
    totals: BlockTotals,
    /// Σ weight × feature for each column.
    sums: Vec<f64>,
}

impl<'a> TiltedDistribution<'a> {
    /// Creates the distribution over one in every `block_stride` blocks of `state_count` states.
    /// If `ln_prior` is `None`, each state has a prior weight of 1.
    pub fn new(
        columns: &'a [ScaledColumn],
        ln_prior: Option<&'a [f64]>,
        state_count: usize,
        block_stride: usize,
    ) -> Self {
        let blocks: Vec<_> = (0..state_count)
            .step_by(block_stride * BLOCK_SIZE)
            .map(|start| start..state_count.min(start + BLOCK_SIZE))
            .collect();
        Self {
            columns,
            ln_prior,
            weights: vec![0.0; blocks.iter().map(Range::len).sum()],
            block_scales: Vec::new(),
            blocks,
            averages: vec![0.0; columns.len()],
            max_energy: 0.0,
        }
    }

    /// Sets the multipliers, updates `averages` and `max_energy`, and returns ln Z.
    pub fn set_multipliers(&mut self, multipliers: &[f64]) -> f64 {
        let mut weights = std::mem::take(&mut self.weights);
        let results = self.process_blocks(multipliers, &mut weights, |block| {
            let states = self.blocks[block].clone();
            Weighting::Boltzmann(self.ln_prior.map(|ln_prior| &ln_prior[states]))
        });
        self.weights = weights;
        let totals = results.iter().map(|result| result.totals);
        let shift = totals.clone().map(|block| block.shift).fold(f64::MIN, f64::max);
        self.max_energy = totals.clone().map(|block| block.max_energy).fold(f64::MIN, f64::max);
        self.block_scales = totals.clone().map(|block| (block.shift - shift).exp()).collect();
        let total_weight: f64 =
            totals.zip(&self.block_scales).map(|(block, scale)| block.total_weight * scale).sum();
        for scale in &mut self.block_scales {
            *scale /= total_weight;
        }
        self.averages = self.combine_block_sums(&results);
        shift + total_weight.ln()
    }

    /// Returns the probability of each state under the current multipliers.
    pub fn into_probabilities(mut self) -> Vec<f64> {
        for (weights, scale) in self.weights.chunks_mut(BLOCK_SIZE).zip(&self.block_scales) {
            for weight in weights {
                *weight *= scale;
            }
        }
        self.weights
    }

    /// Returns Σ λf for each state, with λ = `multipliers`.
    pub fn compute_energies(&self, multipliers: &[f64]) -> Vec<f64> {
        let mut energies = vec![0.0; self.weights.len()];
        self.process_blocks(multipliers, &mut energies, |_| Weighting::EnergiesOnly);
        energies
    }

    /// Returns the covariance matrix of the columns under the current multipliers.
    pub fn compute_covariance(&self) -> Mat<f64> {
        let column_count = self.columns.len();
        let block_count = self.blocks.len();
        let lower_triangle = if self.is_parallel(self.weights.len()) {
            let max_partition_count = (MAX_PARTITION_ELEMENTS / (column_count * column_count + 1))
                .clamp(2, MAX_PARTITIONS);
            let blocks_per_partition = block_count
                .div_ceil(max_partition_count)
                .max(MIN_PARALLEL_ELEMENTS / BLOCK_SIZE / (column_count + 1));
            let partial_sums: Vec<_> = (0..block_count)
                .into_par_iter()
                .step_by(blocks_per_partition)
                .map(|start| {
                    self.accumulate_covariance(start..block_count.min(start + blocks_per_partition))
                })
                .collect();
            partial_sums
                .into_iter()
                .fold(Mat::zeros(column_count, column_count), |sum, partial_sum| sum + partial_sum)
        } else {
            self.accumulate_covariance(0..block_count)
        };
        Mat::from_fn(column_count, column_count, |row, column| {
            lower_triangle[(row.max(column), row.min(column))]
        })
    }

    /// Returns the covariance matrix times `direction`, without forming the matrix.
    pub fn multiply_covariance(&self, direction: &[f64]) -> Vec<f64> {
        let mut scratch = vec![0.0; self.weights.len()];
        let results = self.process_blocks(direction, &mut scratch, |block| {
            Weighting::Multiply(self.get_block_weights(block))
        });
        let mut product = self.combine_block_sums(&results);
        add_scaled(&mut product, -dot(direction, &self.averages), &self.averages);
        product
    }

    fn is_parallel(&self, state_count: usize) -> bool {
        state_count * (self.columns.len() + EXPONENTIAL_COST) >= MIN_PARALLEL_ELEMENTS
    }

    /// Runs a [`BlockKernel`] on each block, and returns the results in block order.
    fn process_blocks<'w>(
        &self,
        multipliers: &[f64],
        weights: &mut [f64],
        get_weighting: impl Fn(usize) -> Weighting<'w> + Sync,
    ) -> Vec<BlockResult> {
        let arch = Arch::new();
        let process_block = |(block, weights): (usize, &mut [f64])| {
            let mut sums = vec![0.0; self.columns.len()];
            let totals = arch.dispatch(BlockKernel {
                columns: self.columns,
                states: self.blocks[block].clone(),
                multipliers,
                weighting: get_weighting(block),
                weights,
                sums: &mut sums,
            });
            BlockResult { totals, sums }
        };
        if self.is_parallel(weights.len()) {
            weights.par_chunks_mut(BLOCK_SIZE).enumerate().map(process_block).collect()
        } else {
            weights.chunks_mut(BLOCK_SIZE).enumerate().map(process_block).collect()
        }
    }

    fn get_block_weights(&self, block: usize) -> &[f64] {
        &self.weights[BLOCK_SIZE * block..][..self.blocks[block].len()]
    }

    /// Adds the column sums of all blocks, each multiplied by the block's scale.
    fn combine_block_sums(&self, results: &[BlockResult]) -> Vec<f64> {
        let mut sums = vec![0.0; self.columns.len()];
        for (result, &scale) in results.iter().zip(&self.block_scales) {
            add_scaled(&mut sums, scale, &result.sums);
        }
        sums
    }

    /// Returns the contribution of `blocks` to the lower triangle of the covariance.
    fn accumulate_covariance(&self, blocks: Range<usize>) -> Mat<f64> {
        let mut gram = GramAccumulator::new(self.columns, &self.averages, self.blocks[0].len());
        for block in blocks {
            let states = self.blocks[block].clone();
            gram.add_states(states, self.get_block_weights(block), self.block_scales[block]);
        }
        gram.sums
    }
}
