//! The Pearson correlations of binary data, computed one row at a time without an N × N matrix.

use maxent_core::simd::{self, Arch};
use maxent_core::{CorrelationRows, Variable};

use crate::counts::rows::CountRows;
use crate::counts::tile::{TILE_WIDTH, TileCounts};
use crate::statistics::moments::Moments;

/// The ridge is this factor times √(N/T), clamped to the range below.
const RIDGE_FACTOR: f32 = 0.6;
const MIN_RIDGE: f32 = 1e-3;
const MAX_RIDGE: f32 = 1.5;

/// The correlations of the data behind a [`Moments`], shrunk toward 0 by its smoothing.
pub struct PairCorrelations {
    counts: CountRows,
    /// The unsmoothed means of the flipped variables.
    means: Vec<f32>,
    /// The inverse standard deviations: negative for a flipped variable, and 0 for a constant one.
    scales: Vec<f32>,
    sample_count: f32,
    shrinkage: f32,
}

impl PairCorrelations {
    /// Prepares to compute rows of correlations from the samples or pair counts of `moments`.
    pub fn new(moments: &Moments) -> Self {
        let sample_count = moments.sample_count() as f64;
        let means: Vec<f32> = (moments.marginals().iter())
            .map(|marginal| (f64::from(marginal.active_count) / sample_count) as f32)
            .collect();
        let compute_scale = |(variable, mean): (Variable, &f32)| {
            let standard_deviation = (mean * (1.0 - mean)).sqrt();
            let sign = if moments.bit_flip.is_flipped(variable) { -1.0 } else { 1.0 };
            if standard_deviation == 0.0 { 0.0 } else { sign / standard_deviation }
        };
        let scales = means.iter().enumerate().map(compute_scale).collect();
        Self {
            counts: moments.data.build_count_rows(),
            means,
            scales,
            sample_count: sample_count as f32,
            shrinkage: (sample_count / moments.statistics.total_weight()) as f32,
        }
    }
}

impl CorrelationRows for PairCorrelations {
    fn get_varying_mask(&self) -> Vec<bool> {
        self.scales.iter().map(|&scale| scale != 0.0).collect()
    }

    fn fill_correlations(&self, variable: Variable, row: &mut [f32]) {
        let mean = self.means[variable];
        let scale = self.scales[variable] * self.shrinkage;
        let sample_weight = 1.0 / self.sample_count;
        let mut scratch = TileCounts::ZERO;
        let tile_statistics = self.means.chunks(TILE_WIDTH).zip(self.scales.chunks(TILE_WIDTH));
        for (tile_index, (correlations, (means, scales))) in
            row.chunks_mut(TILE_WIDTH).zip(tile_statistics).enumerate()
        {
            let counts = self.counts.get_tile_counts(variable, tile_index, &mut scratch);
            simd::run_kernel(
                Arch::new(),
                #[inline(always)]
                || {
                    for ((correlation, &count), (column_mean, column_scale)) in
                        correlations.iter_mut().zip(counts).zip(means.iter().zip(scales))
                    {
                        *correlation = (count as i32 as f32 * sample_weight - mean * column_mean)
                            * (scale * column_scale);
                    }
                },
            );
        }
        row[variable] = 1.0;
    }

    /// A few coincidences can produce a large correlation. The ridge favours many moderate
    /// predictors over one spurious one, and scales with the noise in the eigenvalues, √(N/T).
    fn ridge(&self) -> f32 {
        (RIDGE_FACTOR * (self.means.len() as f32 / self.sample_count).sqrt())
            .clamp(MIN_RIDGE, MAX_RIDGE)
    }
}
