//! The SIMD kernel that applies the softmax to a tile of rows and compares it with the data.

use maxent_core::vector::exp;
use pulp::{Simd, WithSimd};

use crate::table::Table;

/// The number of rows in a tile.
pub(crate) const TILE_HEIGHT: usize = 16;

/// What the kernel stores in each cell, given its probability p in the data and q in the model.
#[derive(Clone, Copy)]
pub(crate) enum TileOutput {
    /// q − p, for the gradient.
    Residual,
    /// (q + p) / 2, for the Hessian. Where q is far below p, q alone would give an excessive step.
    Mean,
}

/// Replaces the logits in `tile` by `output`, and returns the summed divergence of its rows.
pub(crate) struct SoftmaxKernel<'a> {
    pub table: &'a Table<'a>,
    /// The index in `table` of the tile's first row.
    pub first_row: usize,
    /// The number of rows that are not padding.
    pub row_count: usize,
    pub output: TileOutput,
    /// [`TILE_HEIGHT`] consecutive values per state.
    pub tile: &'a mut [f64],
}

impl WithSimd for SoftmaxKernel<'_> {
    type Output = f64;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> f64 {
        let Self { table, first_row, row_count, output, tile } = self;
        let columns = tile.as_chunks_mut::<TILE_HEIGHT>().0;

        let mut max_logits = [f64::NEG_INFINITY; TILE_HEIGHT];
        let mut observed_logit_sums = [0.0; TILE_HEIGHT];
        for (logits, state_counts) in columns.iter().zip(&table.counts) {
            let counts = load_padded(&state_counts[first_row..]);
            for row in 0..TILE_HEIGHT {
                max_logits[row] =
                    if logits[row] > max_logits[row] { logits[row] } else { max_logits[row] };
                observed_logit_sums[row] += logits[row] * counts[row];
            }
        }

        let mut weight_sums = [0.0; TILE_HEIGHT];
        for logits in columns.iter_mut() {
            let vectors =
                S::as_mut_simd_f64s(logits).0.iter_mut().zip(S::as_simd_f64s(&max_logits).0);
            for ((cell, &max_logit), sum) in vectors.zip(S::as_mut_simd_f64s(&mut weight_sums).0) {
                *cell = exp(simd, simd.sub_f64s(*cell, max_logit));
                *sum = simd.add_f64s(*sum, *cell);
            }
        }

        let row_scales = load_padded(&table.row_scales[first_row..]);
        let [model_coefficient, data_coefficient] = match output {
            TileOutput::Residual => [1.0, -1.0],
            TileOutput::Mean => [0.5, 0.5],
        };
        let weight_scales = weight_sums.map(|sum| model_coefficient / sum);
        let count_scales = row_scales.map(|scale| data_coefficient * scale);
        for (weights, state_counts) in columns.iter_mut().zip(&table.counts) {
            let counts = load_padded(&state_counts[first_row..]);
            for row in 0..TILE_HEIGHT {
                weights[row] = weights[row] * weight_scales[row] + counts[row] * count_scales[row];
            }
        }

        let entropies = &table.entropies_nats()[first_row..];
        let compute_divergence = |row: usize| {
            let ln_z = max_logits[row] + weight_sums[row].ln();
            ln_z - entropies[row] - observed_logit_sums[row] * row_scales[row]
        };
        (0..row_count).map(compute_divergence).sum()
    }
}

/// Returns the first [`TILE_HEIGHT`] of `values`, padded with zeros.
#[inline(always)]
fn load_padded(values: &[f64]) -> [f64; TILE_HEIGHT] {
    if let Some(&chunk) = values.first_chunk() {
        return chunk;
    }
    let mut padded = [0.0; TILE_HEIGHT];
    padded[..values.len()].copy_from_slice(values);
    padded
}
