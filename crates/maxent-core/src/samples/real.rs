//! Real-valued samples.

use std::ops::Range;

use rayon::prelude::*;

use crate::network::Variable;
use crate::statistics::SummaryStatistics;

/// A real sample matrix: for each variable, a row of its values.
///
/// As with a slice, a method panics if an index is out of bounds.
#[derive(Clone, Debug, PartialEq)]
pub struct RealSamples {
    variable_count: usize,
    sample_count: usize,
    values: Vec<f64>,
}

impl RealSamples {
    /// Creates samples with the values `get_value(variable, sample)`.
    pub fn from_fn(
        variable_count: usize,
        sample_count: usize,
        get_value: impl Fn(Variable, usize) -> f64 + Sync,
    ) -> Self {
        // Filling several variables together reuses the cache lines of a sample-major source.
        const GROUP_SIZE: usize = 8;
        let mut values = vec![0.0; variable_count * sample_count];
        let groups = values.par_chunks_mut(GROUP_SIZE * sample_count.max(1));
        groups.enumerate().for_each(|(group, rows)| {
            for sample in 0..sample_count {
                for (offset, row) in rows.chunks_mut(sample_count).enumerate() {
                    row[sample] = get_value(GROUP_SIZE * group + offset, sample);
                }
            }
        });
        Self { variable_count, sample_count, values }
    }

    /// Creates samples by calling `fill_row(variable, row)` in parallel on zero-initialised rows.
    pub fn from_rows(
        variable_count: usize,
        sample_count: usize,
        fill_row: impl Fn(Variable, &mut [f64]) + Sync,
    ) -> Self {
        let mut values = vec![0.0; variable_count * sample_count];
        values
            .par_chunks_mut(sample_count.max(1))
            .enumerate()
            .for_each(|(variable, row)| fill_row(variable, row));
        Self { variable_count, sample_count, values }
    }

    /// Creates samples from `values` in variable-major order. The list is truncated or padded with
    /// 0 to `variable_count * sample_count` values.
    pub fn from_vec(variable_count: usize, sample_count: usize, mut values: Vec<f64>) -> Self {
        values.resize(variable_count * sample_count, 0.0);
        values.shrink_to_fit();
        Self { variable_count, sample_count, values }
    }

    /// Returns the number of variables.
    pub fn variables(&self) -> usize {
        self.variable_count
    }

    /// Returns the number of samples.
    pub fn samples(&self) -> usize {
        self.sample_count
    }

    /// Returns the values of `variable`.
    #[inline]
    pub fn row(&self, variable: Variable) -> &[f64] {
        &self.values[variable * self.sample_count..][..self.sample_count]
    }

    /// Computes the mean and the population standard deviation of `variable`.
    pub fn compute_statistics(&self, variable: Variable) -> SummaryStatistics {
        SummaryStatistics::from_values(self.row(variable))
    }

    /// Returns the submatrix of `variables` and of the sample `ranges`, concatenated in order.
    #[must_use]
    pub fn select(&self, variables: &[Variable], ranges: &[Range<usize>]) -> Self {
        let sample_count = ranges.iter().map(Range::len).sum();
        Self::from_rows(variables.len(), sample_count, |index, row| {
            let source = self.row(variables[index]);
            let mut target_start = 0;
            for range in ranges.iter().filter(|range| !range.is_empty()) {
                row[target_start..][..range.len()].copy_from_slice(&source[range.clone()]);
                target_start += range.len();
            }
        })
    }
}
