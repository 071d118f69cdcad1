//! Exponential tilting: the update of class probabilities when one feature is added.

use maxent_core::simd::Arch;
use maxent_core::vector::{dot, exp};
use pulp::{Simd, WithSimd};

use crate::sparse::SparseVector;

/// The approximate number of scores in a chunk, chosen to fit the L1 cache.
const CHUNK_SCORE_COUNT: usize = 1024;
/// The change of a score is clamped to this magnitude.
const MAX_SCORE_CHANGE: f64 = 200.0;
/// The number of `f64` lanes in the widest SIMD vector.
const MAX_LANE_COUNT: usize = 8;

/// The multipliers of one feature, with buffers for the tilted probabilities of a chunk of rows.
pub(crate) struct Tilt<'a> {
    multipliers: &'a [f64],
    /// e^multiplier: the factors for a feature value of 1.
    indicator_factors: Vec<f64>,
    probabilities: Vec<f64>,
    partition_ratios: Vec<f64>,
}

/// One row after tilting.
pub(crate) struct TiltedRow<'a> {
    /// The row's partition function Z after tilting, divided by Z before.
    pub partition_ratio: f64,
    pub probabilities: &'a [f64],
}

impl<'a> Tilt<'a> {
    /// Creates the tilt by `multipliers`, which has one element per score of a row.
    pub fn new(multipliers: &'a [f64]) -> Self {
        let indicator_factors = multipliers
            .iter()
            .map(|multiplier| multiplier.clamp(-MAX_SCORE_CHANGE, MAX_SCORE_CHANGE).exp())
            .collect();
        Self {
            multipliers,
            indicator_factors,
            probabilities: Vec::new(),
            partition_ratios: Vec::new(),
        }
    }

    /// Returns the number of rows to pass to [`Self::tilt_chunk`] at a time.
    pub fn chunk_row_count(&self) -> usize {
        CHUNK_SCORE_COUNT.div_ceil(self.multipliers.len())
    }

    /// Tilts the rows in `chunk`. `base_probabilities` holds the probabilities of all rows.
    pub fn tilt_chunk(&mut self, chunk: SparseVector, base_probabilities: &[f64]) {
        Arch::new().dispatch(TiltKernel { tilt: self, chunk, base_probabilities });
    }

    /// Iterates over the rows of the last chunk.
    #[inline(always)]
    pub fn iter_rows(&self) -> impl Iterator<Item = TiltedRow<'_>> {
        self.partition_ratios
            .iter()
            .zip(self.probabilities.chunks_exact(self.multipliers.len()))
            .map(|(&partition_ratio, probabilities)| TiltedRow { partition_ratio, probabilities })
    }
}

/// The SIMD kernel of [`Tilt::tilt_chunk`].
struct TiltKernel<'a, 'tilt> {
    tilt: &'a mut Tilt<'tilt>,
    chunk: SparseVector<'a>,
    base_probabilities: &'a [f64],
}

impl WithSimd for TiltKernel<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { tilt, chunk, base_probabilities } = self;
        let SparseVector { indices: rows, values } = chunk;
        let Tilt { multipliers, indicator_factors, probabilities: buffer, partition_ratios } = tilt;
        let stride = multipliers.len();
        buffer.resize((rows.len() * stride).next_multiple_of(MAX_LANE_COUNT), 0.0);
        partition_ratios.resize(rows.len(), 0.0);

        // Fill the buffer with e^(multiplier·value).
        if !chunk.is_indicator() {
            if let &[multiplier] = *multipliers {
                for (exponent, value) in buffer.iter_mut().zip(values) {
                    *exponent = multiplier * value;
                }
            } else {
                for (exponents, value) in buffer.chunks_exact_mut(stride).zip(values) {
                    for (exponent, multiplier) in exponents.iter_mut().zip(*multipliers) {
                        *exponent = multiplier * value;
                    }
                }
            }
            let lower_bound = simd.splat_f64s(-MAX_SCORE_CHANGE);
            let upper_bound = simd.splat_f64s(MAX_SCORE_CHANGE);
            for vector in S::as_mut_simd_f64s(buffer).0 {
                let clamped = simd.min_f64s(simd.max_f64s(*vector, lower_bound), upper_bound);
                *vector = exp(simd, clamped);
            }
        } else if let [factor] = indicator_factors[..] {
            buffer.fill(factor);
        } else {
            for factors in buffer.chunks_exact_mut(stride) {
                factors.copy_from_slice(indicator_factors);
            }
        }

        // Multiply by the base probabilities, and normalise.
        if stride == 1 {
            // A separate gather lets the second loop vectorise.
            for (ratio, &row) in partition_ratios.iter_mut().zip(rows) {
                *ratio = base_probabilities[row as usize];
            }
            for (element, ratio) in buffer.iter_mut().zip(partition_ratios) {
                let base_probability = *ratio;
                let tilted = base_probability * *element;
                *ratio = 1.0 - base_probability + tilted;
                *element = tilted / *ratio;
            }
            return;
        }
        for ((factors, ratio), &row) in
            buffer.chunks_exact_mut(stride).zip(partition_ratios).zip(rows)
        {
            let probabilities = &base_probabilities[row as usize * stride..][..stride];
            *ratio = dot(probabilities, factors);
            let inverse_ratio = ratio.recip();
            for (factor, probability) in factors.iter_mut().zip(probabilities) {
                *factor *= probability * inverse_ratio;
            }
        }
    }
}
