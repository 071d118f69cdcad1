//! Pair counts without the samples. They can be summed over the parts of a recording.

use maxent_core::{BinarySamples, Variable, check_length};

use crate::counts::matrix::CountMatrix;
use crate::error::IsingError;
use crate::statistics::bit_flip::BitFlip;

/// Counts, for every pair of variables, the samples in which both are active.
///
/// Returns a symmetric matrix in row-major order, whose diagonal counts the single variables.
pub fn count_pairs(samples: &BinarySamples) -> Vec<u32> {
    CountMatrix::new(samples).counts
}

/// Validated pair counts, which are sufficient statistics for exact pairwise fits.
///
/// Pass them to [`Moments::from_pair_counts`](crate::Moments::from_pair_counts).
#[derive(Debug)]
pub struct PairCountStatistics {
    /// The counts of the flipped variables.
    pub(crate) matrix: CountMatrix,
    pub(crate) bit_flip: BitFlip,
    pub(crate) sample_count: usize,
}

impl PairCountStatistics {
    /// Validates the `counts` of `sample_count` samples, in the layout of [`count_pairs`].
    ///
    /// # Errors
    ///
    /// Fails if `counts` is not a square, symmetric matrix, or implies a negative count for a state
    /// of a pair.
    pub fn new(counts: &[u32], sample_count: usize) -> Result<Self, IsingError> {
        let variable_count = counts.len().isqrt();
        check_length("counts", variable_count * variable_count, counts.len())?;
        let get_count = |row: Variable, column: Variable| counts[row * variable_count + column];
        let active_counts =
            (0..variable_count).map(|variable| get_count(variable, variable) as usize);
        let bit_flip = BitFlip::new(active_counts, sample_count);
        let mut flipped_counts = Vec::with_capacity(counts.len());
        for row in 0..variable_count {
            for column in 0..variable_count {
                let row_count = i64::from(get_count(row, row));
                let column_count = i64::from(get_count(column, column));
                let pair_count = i64::from(get_count(row, column));
                // A set bit of the index means that the variable is silent.
                let state_counts = [
                    pair_count,
                    column_count - pair_count,
                    row_count - pair_count,
                    sample_count as i64 - row_count - column_count + pair_count,
                ];
                let pair = [row, column];
                if state_counts.iter().any(|&count| count < 0)
                    || get_count(row, column) != get_count(column, row)
                {
                    return Err(IsingError::InconsistentPairCounts { pair, sample_count });
                }
                flipped_counts.push(state_counts[bit_flip.get_flip_mask(pair)] as u32);
            }
        }
        let matrix = CountMatrix { variable_count, counts: flipped_counts };
        Ok(Self { matrix, bit_flip, sample_count })
    }
}
