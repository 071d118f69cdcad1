//! The weighted Gram matrix of the centred columns. With few columns and many states, this kernel
//! is about twice as fast as a general matrix product, which would repack its operands.

use std::ops::Range;

use faer::Mat;
use pulp::{Simd, WithSimd};

use super::blocks::ScaledColumn;
use crate::bits::CacheLine;

/// The number of states that are packed together, so that a few columns fit in the L1 cache.
const PANEL_LENGTH: usize = 512;
/// The dimensions of the output tile whose accumulators fit in registers.
const TILE_ROWS: usize = 4;
const TILE_COLUMNS: usize = 3;
/// The number of `f64` values in a cache line.
const VALUES_PER_LINE: usize = 8;

/// Accumulates Σ weight × (feature − average) × (feature − average) for each pair of columns.
pub(super) struct GramAccumulator<'a> {
    columns: &'a [ScaledColumn<'a>],
    averages: &'a [f64],
    /// The square roots of the weights, followed by each centred column multiplied by them.
    packed: Vec<CacheLine>,
    /// The distance between packed columns. It is odd, to avoid cache set conflicts.
    stride_in_lines: usize,
    /// The accumulated sums. Only the lower triangle is complete.
    pub sums: Mat<f64>,
}

impl<'a> GramAccumulator<'a> {
    /// Creates an accumulator for calls to [`Self::add_states`] of up to `max_state_count` states.
    pub fn new(columns: &'a [ScaledColumn], averages: &'a [f64], max_state_count: usize) -> Self {
        let column_count = columns.len();
        let stride_in_lines = max_state_count.min(PANEL_LENGTH).div_ceil(VALUES_PER_LINE) | 1;
        Self {
            columns,
            averages,
            packed: vec![CacheLine::default(); (column_count + 1) * stride_in_lines],
            stride_in_lines,
            sums: Mat::zeros(column_count, column_count),
        }
    }

    /// Adds the terms of `states`, each weighted by `weight_scale` times its entry in `weights`.
    pub fn add_states(&mut self, states: Range<usize>, weights: &[f64], weight_scale: f64) {
        let panels = states.step_by(PANEL_LENGTH).zip(weights.chunks(PANEL_LENGTH));
        for (first_state, weights) in panels {
            let kernel = PanelKernel { accumulator: self, first_state, weights, weight_scale };
            pulp::Arch::new().dispatch(kernel);
        }
    }
}

/// Packs one panel of states, and adds its products to the accumulator.
struct PanelKernel<'a, 'b> {
    accumulator: &'a mut GramAccumulator<'b>,
    first_state: usize,
    weights: &'a [f64],
    weight_scale: f64,
}

impl WithSimd for PanelKernel<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let GramAccumulator { columns, averages, packed, stride_in_lines, sums } = self.accumulator;
        let state_count = self.weights.len();
        let column_count = columns.len();
        let stride = VALUES_PER_LINE * *stride_in_lines;
        let (root_weights, packed) =
            bytemuck::cast_slice_mut::<CacheLine, f64>(packed).split_at_mut(stride);
        for (root_weight, weight) in root_weights.iter_mut().zip(self.weights) {
            *root_weight = (weight * self.weight_scale).sqrt();
        }
        let padded_count = state_count.next_multiple_of(VALUES_PER_LINE);
        for ((packed_column, column), &average) in
            packed.chunks_mut(stride).zip(*columns).zip(*averages)
        {
            let values = &column.values[self.first_state..][..state_count];
            let ScaledColumn { centre, scale, .. } = *column;
            for ((element, value), root_weight) in
                packed_column.iter_mut().zip(values).zip(&*root_weights)
            {
                *element = ((value - centre) * scale - average) * root_weight;
            }
            packed_column[state_count..padded_count].fill(0.0);
        }

        let vector_count = padded_count / S::F64_LANES;
        // A tile that extends past the matrix repeats the last column, and discards those sums.
        let get_vectors = |column: usize| {
            let (vectors, _) = S::as_simd_f64s(&packed[column.min(column_count - 1) * stride..]);
            &vectors[..vector_count]
        };
        for first_row in (0..column_count).step_by(TILE_ROWS) {
            let left_operands: [_; TILE_ROWS] =
                std::array::from_fn(|offset| get_vectors(first_row + offset));
            for first_column in (0..column_count.min(first_row + TILE_ROWS)).step_by(TILE_COLUMNS) {
                let right_operands: [_; TILE_COLUMNS] =
                    std::array::from_fn(|offset| get_vectors(first_column + offset));
                let mut tile = [[simd.splat_f64s(0.0); TILE_COLUMNS]; TILE_ROWS];
                for index in 0..vector_count {
                    for (tile_row, left) in tile.iter_mut().zip(left_operands) {
                        for (sum, right) in tile_row.iter_mut().zip(right_operands) {
                            *sum = simd.mul_add_e_f64s(left[index], right[index], *sum);
                        }
                    }
                }
                for (row, tile_row) in (first_row..column_count).zip(tile) {
                    for (column, sum) in (first_column..column_count).zip(tile_row) {
                        sums[(row, column)] += simd.reduce_sum_f64s(sum);
                    }
                }
            }
        }
    }
}
