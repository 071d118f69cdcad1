//! The mean and standard deviation of a slice.

/// The number of independent accumulators in a sum, so that the additions can be pipelined.
const LANE_COUNT: usize = 8;

/// The mean and standard deviation of a list of values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SummaryStatistics {
    /// The arithmetic mean.
    pub mean: f64,
    /// The population standard deviation, whose divisor is the number of values.
    pub standard_deviation: f64,
}

impl SummaryStatistics {
    /// Computes the statistics of `values`. Both are NaN if `values` is empty.
    pub fn from_values(values: &[f64]) -> Self {
        // Summing offsets from the first value makes the mean of a constant variable exact.
        let origin = values.first().copied().unwrap_or(0.0);
        let value_count = values.len() as f64;
        let mean = origin + sum_terms(values, |value| value - origin) / value_count;
        let variance = sum_terms(values, |value| (value - mean).powi(2)) / value_count;
        Self { mean, standard_deviation: variance.sqrt() }
    }
}

/// Returns Σ `compute_term(value)`.
fn sum_terms(values: &[f64], compute_term: impl Fn(f64) -> f64) -> f64 {
    let (chunks, remainder) = values.as_chunks::<LANE_COUNT>();
    let mut sums = [0.0; LANE_COUNT];
    for chunk in chunks {
        for lane in 0..LANE_COUNT {
            sums[lane] += compute_term(chunk[lane]);
        }
    }
    sums.into_iter().chain(remainder.iter().map(|&value| compute_term(value))).sum()
}
