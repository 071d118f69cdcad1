//! Binary samples, packed at one bit per value.

use std::ops::Range;

use rayon::prelude::*;

use crate::bits::{self, CacheLine};
use crate::network::Variable;
use crate::simd;

/// A binary sample matrix: for each variable, a row of bits that are set where it is active.
///
/// As with a slice, a method panics if a variable index is out of bounds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BinarySamples {
    variable_count: usize,
    sample_count: usize,
    /// The rows, each padded with 0 bits to a multiple of 64.
    words: Vec<u64>,
}

impl BinarySamples {
    /// Creates samples that are active where `is_active(variable, sample)` is true.
    pub fn from_fn(
        variable_count: usize,
        sample_count: usize,
        is_active: impl Fn(Variable, usize) -> bool + Sync,
    ) -> Self {
        Self::from_rows(variable_count, sample_count, |variable, row| {
            for sample in 0..sample_count {
                row[sample / 64] |= u64::from(is_active(variable, sample)) << (sample % 64);
            }
        })
    }

    /// Creates samples by calling `fill_row(variable, words)` in parallel on zero-initialised rows.
    /// Bits past the last sample are cleared afterwards.
    pub fn from_rows(
        variable_count: usize,
        sample_count: usize,
        fill_row: impl Fn(Variable, &mut [u64]) + Sync,
    ) -> Self {
        let stride = sample_count.div_ceil(64);
        let mut words = vec![0; variable_count * stride];
        words.par_chunks_mut(stride.max(1)).enumerate().for_each(|(variable, row)| {
            fill_row(variable, row);
            row[stride - 1] &= bits::make_low_mask(sample_count - 64 * (stride - 1));
        });
        Self { variable_count, sample_count, words }
    }

    /// Creates samples from the unpadded bit string `source`, in which a value has the bit index
    /// `sample * variable_count + variable`.
    pub fn from_sample_major(variable_count: usize, sample_count: usize, source: &[u64]) -> Self {
        /// The number of samples that one transposition converts, for 64 variables.
        const BLOCK_SIZE: usize = 512;
        let stride = sample_count.div_ceil(64);
        let mut words = vec![0; variable_count * stride];
        let arch = simd::Arch::new();
        words.par_chunks_mut(64 * stride.max(1)).enumerate().for_each(|(group, rows)| {
            let mut block = [0; BLOCK_SIZE];
            let mut lines = [CacheLine::default(); 64];
            for first_sample in (0..sample_count).step_by(BLOCK_SIZE) {
                let block_length = (sample_count - first_sample).min(BLOCK_SIZE);
                let (block_words, padding) = block.split_at_mut(block_length);
                for (sample, word) in (first_sample..).zip(block_words) {
                    *word = bits::read_word(source, sample * variable_count + 64 * group);
                }
                padding.fill(0);
                bits::transpose_words(arch, &block, &mut lines);
                for (row, line) in rows.chunks_mut(stride).zip(&lines) {
                    for (target, word) in row[first_sample / 64..].iter_mut().zip(line.0) {
                        *target = word;
                    }
                }
            }
        });
        Self { variable_count, sample_count, words }
    }

    /// Returns the number of variables.
    pub fn variables(&self) -> usize {
        self.variable_count
    }

    /// Returns the number of samples.
    pub fn samples(&self) -> usize {
        self.sample_count
    }

    /// Returns the bits of `variable`. Bits past the last sample are 0.
    #[inline(always)]
    pub fn row(&self, variable: Variable) -> &[u64] {
        let stride = self.sample_count.div_ceil(64);
        &self.words[variable * stride..][..stride]
    }

    /// Returns whether `variable` is active in `sample`.
    #[inline]
    pub fn is_active(&self, variable: Variable, sample: usize) -> bool {
        bits::get_bit(self.row(variable), sample)
    }

    /// Counts the samples in which all of `variables` are active.
    pub fn count_active<const ORDER: usize>(&self, variables: [Variable; ORDER]) -> usize {
        simd::run_with_popcount(
            #[inline(always)]
            || {
                let rows = variables.map(|variable| self.row(variable));
                (0..self.sample_count.div_ceil(64))
                    .map(|index| rows.iter().fold(u64::MAX, |mask, row| mask & row[index]))
                    .map(|word| word.count_ones() as usize)
                    .sum::<usize>()
                    .min(self.sample_count)
            },
        )
    }

    /// Like [`Self::count_active`], for a list of `variables` whose length is known at run time.
    pub fn count_all_active(&self, variables: &[Variable]) -> usize {
        let mut intersection = vec![u64::MAX; self.sample_count.div_ceil(64)];
        simd::run_with_popcount(
            #[inline(always)]
            || {
                for &variable in variables {
                    for (mask, word) in intersection.iter_mut().zip(self.row(variable)) {
                        *mask &= word;
                    }
                }
                intersection
                    .iter()
                    .map(|word| word.count_ones() as usize)
                    .sum::<usize>()
                    .min(self.sample_count)
            },
        )
    }

    /// Returns the submatrix of `variables` and of the sample `ranges`, concatenated in order.
    #[must_use]
    pub fn select(&self, variables: &[Variable], ranges: &[Range<usize>]) -> Self {
        let sample_count = ranges.iter().map(Range::len).sum();
        Self::from_rows(variables.len(), sample_count, |index, row| {
            let mut target_start = 0;
            for range in ranges {
                bits::copy_bits(self.row(variables[index]), range.clone(), row, target_start);
                target_start += range.len();
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rand::RngExt;

    use super::*;
    use crate::random::create_rng;

    /// Random bits in sample-major order, with their packed form.
    #[derive(Debug)]
    struct Fixture {
        source: Vec<u64>,
        packed: BinarySamples,
    }

    impl Fixture {
        /// Reads one value from the unpacked source.
        fn is_active(&self, variable: Variable, sample: usize) -> bool {
            bits::get_bit(&self.source, sample * self.packed.variables() + variable)
        }
    }

    prop_compose! {
        fn generate_fixture()(
            variable_count in 1..140_usize, sample_count in 1..1100_usize, seed: u64,
        ) -> Fixture {
            let mut rng = create_rng(seed, 0);
            let source: Vec<u64> =
                (0..=variable_count * sample_count / 64).map(|_| rng.random()).collect();
            let packed = BinarySamples::from_sample_major(variable_count, sample_count, &source);
            Fixture { source, packed }
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(40))]

        #[test]
        fn from_sample_major_matches_from_fn(fixture in generate_fixture()) {
            let expected = BinarySamples::from_fn(
                fixture.packed.variables(),
                fixture.packed.samples(),
                |variable, sample| fixture.is_active(variable, sample),
            );
            prop_assert_eq!(fixture.packed, expected);
        }

        #[test]
        fn active_counts_match_reference(fixture in generate_fixture()) {
            let last_variable = fixture.packed.variables() - 1;
            let expected = (0..fixture.packed.samples())
                .filter(|&sample| fixture.is_active(0, sample))
                .filter(|&sample| fixture.is_active(last_variable, sample))
                .count();
            prop_assert_eq!(fixture.packed.count_active([0, last_variable]), expected);
            prop_assert_eq!(fixture.packed.count_all_active(&[0, last_variable]), expected);
        }

        #[test]
        fn select_matches_reference(fixture in generate_fixture()) {
            let variables = [fixture.packed.variables() - 1, 0];
            let sample_count = fixture.packed.samples();
            let offset = sample_count / 3;
            let expected = BinarySamples::from_fn(2, sample_count, |index, sample| {
                fixture.is_active(variables[index], (sample + offset) % sample_count)
            });
            let actual = fixture.packed.select(&variables, &[offset..sample_count, 0..offset]);
            prop_assert_eq!(actual, expected);
        }
    }
}
